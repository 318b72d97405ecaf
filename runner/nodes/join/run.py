from runner.engine.context import Arrival, Visit
from runner.engine.gathering import gathered, results_of, sections
from runner.language.templates import render_text
from runner.nodes.join.spec import Join
from runner.records.steps import Outcome


def run(node: Join, visit: Visit) -> Outcome:
    results = [result for arrival in _in_order(visit) for result in results_of(visit, arrival)]
    if node.title is None:
        return Outcome(value=gathered(results, of_one_map=_only_a_map(visit), as_list=node.makes_list()))
    values = [result.value for result in results]
    title = render_text(node.title, visit.variables(values[0] if len(values) == 1 else values, node.title))
    return Outcome(value=f"# {' '.join(title.split())}\n\n{sections(results)}")


def _in_order(visit: Visit) -> list[Arrival]:
    """Edge order, with one fan-out's tasks together where the first of its edges is."""
    graph = visit.scope.workflow.graph
    places: dict[str, int] = {}
    order = {}
    for place, edge in enumerate(graph.entering[visit.name]):
        dispatcher = graph.dispatcher(edge.source)
        order[edge] = places.setdefault(dispatcher, place) if dispatcher else place
    return sorted(visit.arrivals, key=lambda arrival: (order[arrival.edge], (arrival.step.origin or ("", 0))[1]))


def _only_a_map(visit: Visit) -> bool:
    workflow = visit.scope.workflow
    first, *others = workflow.graph.feeds_by_source(visit.name)
    return not others and workflow.nodes[workflow.graph.dispatcher(first.source) or first.source].splits_value
