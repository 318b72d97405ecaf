"""What is known of English headlines. Other languages are compared by their spelling alone."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> dict[str, str]:
    return {word: line.split()[0] for line in text.strip().splitlines() for word in line.split()}


FILLER = _words(
    """
    a about after against ahead amid an and are as at be been being breaking but by can could exclusive finally for from
    get gets has have here his how her in into is it its just may more new now of officially on our out over s said say
    says set than that the their this to under up via was we were what why will with would you your
    """
)

# The first word of a line stands for the rest.
ALIKE = _groups(
    """
    release releases released releasing launch launches launched launching announce announces announced announcing
    release unveil unveils unveiled introduce introduces introduced introducing available ships shipped arrives debuts
    buy buys bought buying acquire acquires acquired acquiring acquisition takeover
    die dies died dead death
    approve approves approved approval okays oks
    resign resigns resigned resignation quit quits
    win wins won
    close closes closed closure shut shuts shutting
    flaw flaws vulnerability vulnerabilities bug bugs
    fix fixes fixed patch patches patched
    find finds found discover discovers discovered discovery
    raise raises raised hike hikes hiked
    cut cuts lower lowers lowered
    billion bn
    percent % pct
    not no never without cannot wont isnt arent doesnt dont didnt cant
    deny denies denied denial
    cancel cancels cancelled canceled scraps scrapped abandons abandoned
    delay delays delayed postpone postpones postponed
    fail fails failed failure
    reject rejects rejected
    overturn overturns overturned reverses reversed withdraws withdrawn revokes revoked
    rc candidate
    """
)
ALIKE |= {word: str(number) for number, word in enumerate("two three four five six seven eight nine ten".split(), 2)}  # noqa: SIM905

# One of these in only one of two titles makes them two stories, whatever else they share.
DECISIVE = _words("not deny cancel delay fail reject overturn alpha beta rc preview part mini pro max plus ultra lite")

# A title of only these and numbers could head anyone's page.
GENERIC = _words(
    """
    release changelog notes version update updates untitled news newsletter daily weekly monthly digest roundup issue
    episode links week today hello world welcome home readme
    """
)
