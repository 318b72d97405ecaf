"""What is known of English headlines. Other languages are compared by their spelling alone."""

import re
from collections import defaultdict


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _forms(word: str) -> set[str]:
    """A word that ends in `~` also stands for its regular forms. Some of these are no words, which does no harm."""
    if not word.endswith("~"):
        return {word}
    word = word[:-1]
    roots = [word.removesuffix("e"), *([word + word[-1]] if re.search("[^aeiou][aeiou][bdglmnpt]$", word) else [])]
    endings = {word[:-1] + "ies", word[:-1] + "ied"} if word.endswith("y") else {word + "es"}
    return {word, word + "s", *endings, *(root + ending for root in roots for ending in ("ed", "ing"))}


def _groups(text: str) -> dict[str, str]:
    lines = [line.split() for line in text.strip().splitlines()]
    return {form: line[0].rstrip("~") for line in lines for word in line for form in _forms(word)}


def _sides(text: str) -> dict[str, list[tuple[int, int]]]:
    sides = defaultdict(list)
    for question, line in enumerate(text.strip().splitlines()):
        for side, words in enumerate(line.split("|")):
            for form in {form for word in words.split() for form in _forms(word)}:
                sides[form].append((question, side))
    return dict(sides)


FILLER = _words(
    """
    a about across after against ahead amid an and are as at be been before being breaking but by can could during
    exclusive finally following for from get gets had has have he her here him his how in into is it its just may more
    near new now of off officially on our out over report reported reportedly reports s said say says set she some than
    that the their they this to under up via was we were what why will with would you your
    """
)

# Several words that mean one. They are replaced before a title is split.
PHRASES = {
    "released": r"(?:is|now) (?:out|here)(?! of)",
    "resigns": r"(?:step(?:s|ped|ping)?|stand(?:s|ing)?) (?:down|aside)",
    "dies": r"pass(?:es|ed) away",
    "killed": r"(?:shot|shoots?) dead",
    "urges": r"call(?:s|ed|ing)? (?:for|on)",
    "cancels": r"call(?:s|ed)? off",
    "rejects": r"(?:turn|vote)(?:s|e?d)? down|rule[sd]? out",
    "overturns": r"(?:strikes?|struck) down",
    "closes": r"shut(?:s|ting)? down",
    "layoffs": r"(?:lays?|laid|laying) off",
    "not": r"yet to",
    "gay": r"same[- ]sex",
    "PM": r"prime minister",
    "USA": r"(?-i:US)|united states",
    "UK": r"united kingdom",
    "UN": r"united nations",
    "EU": r"european union",
    "North Korea": r"n\.? ?koreans?|n\.? ?korea",
    "South Korea": r"s\.? ?koreans?|s\.? ?korea",
}

# The first word of a line stands for the rest.
ALIKE = _groups(
    """
    release~ launch~ announce~ unveil~ introduce~ available ships shipped arrives debuts
    buy~ bought acquire~ acquisition takeover purchase~
    die dies died dying dead death deaths kill~ killings slain
    injure~ injury injuries wound~ hurt
    approve~ approval okays oks ok ratify~ endorse~
    resign~ resignation quit~
    win~ won victory triumph~
    close~ closure shut~
    flaw~ vulnerability vulnerabilities bug bugs
    fix~ patch~
    find~ found discover~ discovery
    raise~ hike~ boost~
    rise~ rose risen climb~ jump~ soar~ surge~ increase~
    fall~ fell drop~ tumble~ plunge~ slump~ decline~ slip~
    cut~ lower~ slash~ reduce~
    arrest~ detain~ nab~
    free~ freed
    blast~ explosion~ explode~
    bomb~ bombings bomber~
    quake~ earthquake~ tremor~
    fire fires blaze wildfire~ bushfire~
    hit~ strike~ struck rock~ jolt~ shake~ batter~ airstrike~
    attack~ assault~
    clash~ violence unrest riot~
    protest~ protester~ protestor~ demonstrator~ demonstration~
    troops soldier~ army military forces
    police cop cops policeman policemen
    militant~ insurgent~ fighters gunmen gunman
    kidnap~ abduct~
    steal~ stole stolen theft snatch~
    seize~ capture~
    jail~ prison imprison~
    probe~ investigate~ investigation~ inquiry
    urge~ demand~
    vow~ pledge~ promise~
    praise~ hail~
    condemn~ slam~ criticise~ criticize~ denounce~
    pick~ choose~ chose chosen name~ appoint~ tap~ nominate~ select~
    begin~ began start~
    halt~ stop~ suspend~
    ban~ bar bars barred prohibit~ outlaw~
    oust~ sack~
    leave~ exit~
    create~ establish~
    deal~ pact agreement~ accord
    talks negotiation~
    ceasefire truce
    election~ vote~ poll polls
    chief~ leader~ boss
    government~ govt gov
    lawmaker~ mp mps senator~
    author~ writer~ novelist
    plane~ jet jets aircraft airliner
    boat~ ship vessel
    stock stocks shares
    jobless unemployment
    strong powerful
    republican~ gop
    former ex
    film~ movie~
    car cars vehicle~
    home homes house houses
    crash~ collide~ collision accident~
    sink~ sank capsize~
    rescue~ save~
    claim~ allege~ allegation~
    warn~ warning~
    seek~ sought ask~ request~
    visit~ trip tour~
    beat~ defeat~
    fight~ fought battle~
    child children kid kids
    woman women
    man men
    big biggest largest large huge massive
    billion bn bln bil
    million mn mln mil
    percent % pct pc
    not no none never without unable cannot wont isnt arent doesnt dont didnt cant wasnt hasnt havent wouldnt \
        couldnt shouldnt
    deny~ denial
    cancel~ scrap~ abandon~
    delay~ postpone~
    fail~ failure
    reject~ refuse~
    overturn~ reverses reversed revoke~
    rc candidate
    """
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
ALIKE |= {word: str(number) for number, word in enumerate(f"{_NUMBERS} eighteen nineteen".split(), 1)}
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ALIKE |= {word: f"{number}0" for number, word in enumerate(_TENS.split(), 2)}

# A line is a question, and `|` parts its answers. Titles that answer one question differently are two stories.
SIDES = _sides(
    """
    approve~ approval pass~ accept~ adopt~ allow~ permit~ grant~ back backs backed support~ endorse~ agree~ sign~ \
        uphold~ upheld legalise~ legalize~ ratify~ clears | reject~ refuse~ block~ ban~ bars veto~ oppose~ deny~ \
        forbid~ outlaw~ prohibit~ dismiss~ repeal~ overturn~ quash~
    rise~ rose up higher high highs gain~ climb~ jump~ soar~ surge~ rally rallies increase~ raise~ hike~ grow~ grew \
        boost~ expand~ upgrade~ strengthen~ improve~ widen~ double~ | fall~ fell down lower~ low lows drop~ decline~ \
        slip~ slide~ sink~ sank tumble~ plunge~ plummet~ slump~ dip~ decrease~ cut~ reduce~ shrink~ shrank slash~ \
        downgrade~ weaken~ worsen~ narrows halve~ | flat steady unchanged mixed
    win~ won victory beat~ | lose~ lost loss | draw drew
    beat~ exceed~ tops meets | miss misses missed
    profit~ surplus | loss losses deficit
    open opens opened reopen~ | close~ closure shut~
    start~ begin~ began resume~ restart~ launch~ extend~ renew~ continue~ | end~ stop~ halt~ suspend~ \
        pause~ discontinue~
    impose~ tighten~ reinstate~ | lift~ ease~ relax~ loosen~
    convict~ guilty sentenced | acquit~ cleared innocent
    arrest~ detain~ jailed kidnap~ | freed frees released releases escape~
    arrest~ detain~ | charged indicted | convicted sentenced
    admitted hospitalised hospitalized taken | discharged released leaves
    hire~ appoint~ join~ enter~ stay~ remain~ keep~ | fires fired sack~ layoffs resign~ quit~ leave~ exit~ oust~
    buy~ bought acquire~ | sell~ sold sale
    add~ enable~ include~ introduce~ restore~ gains | remove~ drop~ disable~ exclude~ delete~ deprecate~ loses
    praise~ welcome~ hail~ defend~ love~ | condemn~ criticise~ criticize~ slam~ denounce~ hate~
    confirm~ admit~ prove~ | deny~ dispute~ disprove~ debunk~
    succeed~ success successful | fail~ failure
    alive survive~ rescued | dead dies died
    advance~ | retreat~ withdraw~ withdrew
    arrive~ | depart~
    import~ | export~
    help~ protect~ prevent~ benefit~ | harm~ hurts cause~ damage~
    good better best safe | bad worse worst dangerous
    more most | less least fewer
    faster fast accelerate~ speeds | slower slow~
    cheaper cheap | dearer expensive costlier pricier
    strong stronger strongest | weak weaker weakest
    bigger larger biggest largest longer longest | smaller smallest shorter shortest
    hot hotter hottest warm warmer warmest heatwave | cold colder coldest cool cooler
    wet wettest | dry driest
    early earlier | late later
    before | after
    above | below
    for | against
    online | offline
    true real | false fake
    positive optimistic | negative pessimistic
    majority | minority
    man men male boy boys | woman women female girl girls
    north northern | south southern | east eastern | west western
    thousand | million mn mln | billion bn bln | trillion
    dozens | hundreds | thousands | millions | billions
    first 1st | second 2nd | third 3rd | fourth 4th | fifth 5th | sixth 6th | seventh 7th | eighth 8th | ninth 9th
    ii | iii | iv | vi | vii | viii | ix
    morning | midday | afternoon | evening
    spring | summer | autumn | winter
    quake earthquake | flood~ | wildfire~ blaze | flu virus ebola cholera | landslide~ mudslide~ | avalanche
    plane jet airliner | train | bus coach | boat ferry ship | helicopter chopper
    alabama | alaska | arizona | arkansas | california calif | colorado | connecticut | delaware | florida | hawaii | \
        idaho | illinois | indiana | iowa | kansas | kentucky | louisiana | maine | maryland | massachusetts | \
        michigan | minnesota | mississippi | missouri | montana | nebraska | nevada | ohio | oklahoma | oregon | \
        pennsylvania | tennessee | texas | utah | vermont | virginia | wisconsin | wyoming
    monday | tuesday | wednesday | thursday | friday | saturday | sunday
    january jan | february feb | march | april apr | may | june jun | july jul | august aug | september sep sept | \
        october oct | november nov | december dec
    """
)
NEGATING_PREFIXES = ("un", "dis", "non", "in", "im", "il", "ir", "anti", "de")

# One of these in only one of two titles makes them two stories, whatever else they share.
DECISIVE = _words("not deny cancel delay fail reject overturn alpha beta rc preview part mini pro max plus ultra lite")

# A title of only these and numbers could head anyone's page.
GENERIC = _words(
    """
    release changelog notes version update updates untitled news newsletter daily weekly monthly digest roundup issue
    episode links week today hello world welcome home readme
    """
)

# Common words of other languages that use the Latin alphabet.
FOREIGN = _words(
    """
    der das den dem des und im mit von vom zum zur bei auf aus nach fur uber ist wird ein eine nicht sich
    le la les du de et en au aux un une sur dans pour par avec est pas qui el los las del y con por para una que se
    il di della dei nel alla che per sul da dos em na ao com um uma nao het een van voor op bij naar niet
    och og av af til till att pa med som er w z nie od po ve ile icin bir yang dan untuk
    """
)
