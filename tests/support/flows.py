"""Short ways to write workflows and replies in a test."""

PASS = {"verdict": "pass"}


def revise(note="Again."):
    return {"verdict": "revise", "feedback": note}


def node(kind, **fields):
    return {"type": kind, **fields}


def flow(edges, top=None, **nodes):
    """`edges` are split at commas. `q` is the input, a name with `out` first is an output, and the rest are agents."""
    chains = [chain.strip() for chain in edges.split(",")]
    names = dict.fromkeys(end.strip().split(".")[0] for chain in chains for end in chain.split("->"))
    usual = {name: node("input" if name == "q" else "output" if name.startswith("out") else "agent") for name in names}
    return {**(top or {}), "nodes": usual | nodes, "edges": chains}


def sent(request):
    """The messages of a Chat Completions request, as (role, text)."""
    return [(message["role"], message["content"]) for message in request["messages"]]


def ending(record):
    """The status, with the answer or with the error's node and kind."""
    error = record["error"]
    return (record["status"], error["node"], error["kind"]) if error else (record["status"], record["answer"])


def warned(record):
    return [warning["node"] for warning in record["warnings"]]
