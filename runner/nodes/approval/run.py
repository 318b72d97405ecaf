from runner.core.errors import RunError
from runner.engine.context import Paused, Visit
from runner.engine.feedback import attempt_number, send_back
from runner.nodes.approval.spec import Approval
from runner.records.steps import Outcome


def run(node: Approval, visit: Visit) -> Outcome:
    approvals = visit.run.services.approvals
    if (answer := approvals.answer(visit.key)) is None:
        question = {"message": visit.render(node.message), "candidate": visit.value, "verdict": visit.verdict}
        # Whoever stores the answer must keep these out of its note and edit.
        withheld = {"blocked": [guard.blocked_entities() for guard in visit.guards]} if visit.guards else {}
        visit.store(question, lambda stored: approvals.ask(visit.key, visit.path, stored | withheld, node.expires))
        raise Paused
    if answer.approved:
        return Outcome(port="approved", value=answer.edit[0] if answer.edit else visit.value, decisions=["approved"])
    if visit.loops_back("rejected") and attempt_number(visit) >= node.max_rounds:
        visit.last_decision = "exhausted"
        raise RunError("exhausted", f"It was rejected in all {node.max_rounds} rounds.", "See `max_rounds`.")
    return send_back(visit, "rejected", answer.note or "It was rejected, with no note.")
