"""Outside text could steer an agent into a leak, a path avoids a guard, or a side effect is not safe.

With `policy: {trust: error}`, this is an error, which cannot be silenced and stops a run. The message shows the path
through the workflow. The rule finds three risks:

- Outside text reaches an agent that can both read private data and send data out, with no approval in between.
- One path to a delivered output passes a guard, and another goes round it. Reading `nodes.NAME` in a template counts as
  a path.
- An `http` request other than a `GET` comes before an approval, or is repeated on each lap of a loop that has no
  approval.

Outside text is what the sources `feed`, `opml`, `page`, `json`, `calendar` and a remote `git` give, and what any source
that a template names gives. It is also the inputs that a webhook fills, an `http` reply, what the tools `web_fetch`,
`web_search` and `youtube_transcript` read, and whatever a node makes of any of these.

An agent can read private data if it has a `sql`, `knowledge` or `mcp` tool, or `web_fetch` with `allow_private`. It
also can if its input comes from the sources `sql`, `files`, `calendar` or `runs`, or from another agent with one of
those tools other than `mcp`.

An agent can send data out if it has an `mcp` tool, or a `web_fetch` that `policy.hosts` does not limit. It also can if
its reply reaches an `http` node with no approval in between.

Paths are followed into mounted workflows. A risk that arises only from a mount's overrides or inputs is reported at the
mount.

A clean result is not a proof. Lint cannot tell what Python code, an MCP server or a plugin does. It does not count a
search query or a schedule's delivery as a way out, and it does not follow text from one run to another.

It does not warn of one MCP server that is both the private data and the way out. The pages that an agent fetches itself
count as outside text, unless every path to that agent passes an approval. Even then, the approver sees only the value,
and not the pages that the agent reads later.
"""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from runner.kinds.effects import Effects
from runner.language.graph import reach
from runner.language.mounts import mount_at
from runner.language.validation import Problem
from runner.language.workflow import Workflow
from runner.lint.context import Context, Problems
from runner.lint.routes import Place, Routes, route

STAGE = "warning"
APPLIES_TO = Workflow
SEES_BODIES = True
_LONGEST_PATH = 12


class Risk(NamedTuple):
    kind: str
    path: str
    """Of the node that it is reported at."""
    message: str
    hint: str


def check(workflow: Workflow, context: Context) -> Problems:
    refuses = bool(context.settings and context.settings.policy.trust == "error")
    if not (refuses or context.reviewing) or not context.flows.of(workflow).has_risks:
        return

    @functools.cache
    def told_by(uses: str) -> set[tuple[str, str]]:
        child = context.workflow(uses)
        return {(risk.kind, risk.path) for risk in _risks(child, context)} if child else set()

    for risk in _risks(workflow, context):
        graph, at = workflow, tuple[str, ...]()
        name, _, inner = risk.path.partition("/")
        while inner and name in graph.bodies:
            graph, at = graph.bodies[name], (*at, "nodes", name, "body")
            name, _, inner = inner.partition("/")
        if not inner or (risk.kind, inner) not in told_by(mount_at(graph, name).uses):
            hint = risk.hint if refuses else f"{risk.hint} To accept it, add `# cronograph: ignore[trust]`."
            yield Problem((*at, "nodes", name), risk.message, hint, on_key=True, severity="error" if refuses else None)


def _risks(workflow: Workflow, context: Context) -> Iterator[Risk]:
    routes = Routes(workflow, context.mounted)
    yield from _leaks(routes, workflow, context)
    yield from _round_guards(routes)
    yield from _side_effects(routes)


def _shown(places: list[Place]) -> str:
    paths = [place.path for place in places if place.node or "/" not in place.path]
    if len(paths) > _LONGEST_PATH:
        paths[_LONGEST_PATH // 2 : -_LONGEST_PATH // 2] = ["..."]
    return " -> ".join(paths)


def _has(place: Place, quality: Callable[[Effects], bool]) -> bool:
    return any(map(quality, (place.effects, *place.tools.values())))


def _gives_outside_text(place: Place) -> bool:
    return _has(place, lambda one: one.outside_text)


def _unapproved_sources(place: Place) -> list[Place]:
    return [link.source for link in place.reads if not link.approved and not link.fixed] + place.named_unapproved


def _sources(place: Place) -> list[Place]:
    """Feedback is a note on a value, and not the value."""
    return [link.source for link in place.reads if link.loop != "feedback" and not link.fixed] + place.names


def _leaks(routes: Routes, workflow: Workflow, context: Context) -> Iterator[Risk]:
    hosts = context.settings.policy.hosts if context.settings else None
    any_host = hosts is None or any(not pattern.strip("*.") for pattern in hosts)
    senders = [place for place in routes.places if place.effects.sends]
    leaking = reach(senders, _unapproved_sources)
    hooked = functools.cache(lambda: _webhook_inputs(routes, workflow, context))
    for agent in (place for place in routes.places if place.effects.steerable):
        tools = [name for name, one in agent.tools.items() if one.sends and (any_host or not one.held_by_hosts)]
        if not (tools or agent in leaking) or not (ability := _ability(agent, tools, senders)):
            continue

        def is_outside(place: Place, agent: Place = agent) -> bool:
            return place is not agent and (_gives_outside_text(place) or place in hooked())

        own = [name for name, one in agent.tools.items() if one.outside_text]
        if way := route(agent, _unapproved_sources, is_outside):
            path = (f"the webhook of {hooked()[way[0]]!r} -> " if way[0] in hooked() else "") + _shown(way)
        elif own and routes.start in reach([agent], Place.unapproved):
            path = f"its tool {own[0]!r} -> {agent.path}"
        else:
            continue
        message = f"Outside text reaches {agent.path!r} with no approval ({path}), and it can {ability}."
        hint = "Put an approval between, or keep the private data and the sending in separate agents."
        if tools and all(agent.tools[name].held_by_hosts for name in tools):
            hint = "Set `policy.hosts`, or keep the private data and the sending in separate agents."
        yield Risk("leak", agent.path, message, hint)


def _ability(agent: Place, tools: list[str], senders: list[Place]) -> str:
    """In words, how it both reads private data and sends data out. Empty if it cannot."""
    reading = {name: f"with {name!r}" for name, one in agent.tools.items() if one.private_data}

    def is_private(place: Place) -> bool:
        return place is not agent and _has(place, lambda one: one.private_data and not one.assumed)

    if way := route(agent, _sources, is_private):
        reading[""] = f"from {way[0].path!r}"
    if not reading:
        return ""
    sending = {name: f"with {name!r}" for name in tools}
    ways = (route(sender, _unapproved_sources, lambda place: place is agent) for sender in senders)
    if way := next(filter(None, ways), []):
        sending[""] = f"by {_shown(way)}"
    for reader, read in reading.items():
        for sender, send in sending.items():
            if not (reader and reader == sender and agent.tools[reader].assumed):
                return f"read private data {read} and send data out {send}"
    return ""


def _webhook_inputs(routes: Routes, workflow: Workflow, context: Context) -> dict[Place, str]:
    """Each input that a webhook's payload fills, with the schedule."""
    return {
        routes.inputs[name]: schedule.name
        for schedule in filter(None, map(context.schedule, context.repo.schedule_paths))
        if schedule.workflow == workflow.name and schedule.on and schedule.on.webhook
        for name in schedule.event_inputs
        if name in routes.inputs
    }


def _round_guards(routes: Routes) -> Iterator[Risk]:
    guards = dict.fromkeys(place for place in routes.places if place.node and place.node.filters_data)

    @functools.cache
    def guarded_by(guard: Place) -> set[Place]:
        return {place for place in reach(_sources(guard), _sources) if place.node} - {guard}

    def unguarded(place: Place) -> list[Place]:
        return [] if place in guards else _sources(place)

    for output in routes.outputs if guards else ():
        if not (output.node and output.node.delivers()):
            continue
        feeding, directly = reach([output], _sources), reach([output], unguarded)
        for guard in (guard for guard in guards if guard in feeding):
            if not directly.isdisjoint(guarded := guarded_by(guard)):
                way = route(output, unguarded, guarded.__contains__)
                message = f"{_shown(way)} goes round the guard {guard.path!r}, which another route to it passes."
                hint = "Join the routes before the guard, or give this one a guard too."
                yield Risk("guard", output.path, f"The output {output.path!r} is delivered, and {message}", hint)
                break


def _side_effects(routes: Routes) -> Iterator[Risk]:
    approvals = [place for place in routes.places if place.node and place.node.waits_for_person]
    asked_later = reach(approvals, Place.before)
    for place in (place for place in routes.places if _has(place, lambda one: one.changes)):
        unapproved = reach([place], Place.unapproved)
        ways = (route(approval, Place.before, {place}.__contains__) for approval in approvals)
        if routes.start in unapproved and place in asked_later and (way := next(filter(None, ways), [])):
            message = f"{place.path!r} has its side effect before {way[-1].path!r} is asked ({_shown(way)})."
            yield Risk("early", place.path, message, "A rejection cannot undo it, so wire it after the approval.")
        elif head := next((head for head in place.loop_heads if head in unapproved), None):
            way = route(place, Place.unapproved, {head}.__contains__)
            message = (
                f"{place.path!r} has its side effect on every lap of the loop around {head.path!r} ({_shown(way)})."
            )
            yield Risk("repeated", place.path, message, "Wire it from the port that ends the loop.")
