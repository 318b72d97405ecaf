from runner.base.errors import RunError
from runner.base.steps import Outcome
from runner.engine.feedback import attempt_number, send_back
from runner.engine.run import Paused, Visit
from runner.engine.screen import blocked_entities
from runner.kinds.nodes.approval import Approval


def run(node: Approval, visit: Visit) -> Outcome:
    approvals = visit.run.services.approvals
    if (answer := approvals.answer(visit.key)) is None:
        question = {"message": visit.render(node.message), "candidate": visit.value, "verdict": visit.verdict}
        # Whoever stores the answer must keep these out of its note and edit.
        screened = {"blocked": [blocked_entities(guard) for guard in visit.guards]} if visit.guards else {}
        visit.store(question, lambda stored: approvals.ask(visit.key, visit.path, stored | screened, node.expires))
        raise Paused
    if answer.approved:
        return Outcome(port="approved", value=answer.edit[0] if answer.edit else visit.value, decisions=["approved"])
    if visit.loops_back("rejected") and attempt_number(visit) >= node.max_rounds:
        visit.last_decision = "exhausted"
        raise RunError("exhausted", f"It was rejected in all {node.max_rounds} rounds.", "See `max_rounds`.")
    return send_back(visit, "rejected", answer.note or "It was rejected, with no note.")
