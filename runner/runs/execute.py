"""Claims a run and carries it to its end, from the start or from where it was left."""

import contextlib
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from runner.content.values import Value
from runner.core.deadline import Deadline
from runner.core.disk import no_room_hint
from runner.core.errors import RunError
from runner.engine.withholding import Withholder, blocking_guards
from runner.language.inputs import complete_inputs
from runner.language.references import hide_secrets_of
from runner.language.replies import Reply
from runner.language.repo import Repo
from runner.ledger import meter, runs
from runner.ledger.database import LedgerError
from runner.ledger.journal import StepJournal
from runner.ledger.logged import logged_write
from runner.ledger.state import State
from runner.records.progress import Progress
from runner.runs.admission import limits_of
from runner.runs.batches import submitting, waiting
from runner.runs.claim_watch import watching
from runner.runs.conclude import conclude
from runner.runs.learning import learn_facts
from runner.runs.services import services_for
from runner.runs.stopping import trace_attempt
from runner.security.secrets import load_environment, redact_error
from runner.tracing.collector import never_failing
from runner.tracing.run_trace import RunTrace

if TYPE_CHECKING:
    from runner.engine.context import Run


@dataclass(frozen=True)
class Options:
    model: str | None = None
    script: Mapping[str, Sequence[Reply]] | None = None
    progress: Progress = field(default_factory=Progress)
    cancelled: threading.Event = field(default_factory=threading.Event)
    inputs: dict[str, Value] | None = None
    """As they were given. The stored ones lack what a guard may block."""
    worker: str | None = None
    job: str | None = None
    """For the daemon: the job that the run must still belong to."""
    stand_in: "Callable[[Run], Run] | None" = None
    """Lets a test or an eval replace parts of what the engine is handed."""
    answered: Callable[[], None] = lambda: None
    """Called if the run has ended and its facts are still to be found, so that deliveries need not wait."""


def execute(state: State, repo: Repo, run_id: str, options: Options) -> None:
    """Does nothing if the run has ended. After a LedgerError or a full disk, it can be called again."""
    from runner.engine import execution
    from runner.engine.context import Run
    from runner.engine.script import Script

    load_environment(state.root)
    with logged_write(state.database) as connection:
        if (run := runs.claim(connection, run_id, options.worker, options.job)) is None:
            return
        meter.abandon_calls(connection, run_id)
        if run.deliver_within and waiting.still_waits(connection, run):
            return
        batching = submitting.batching_for(connection, run) if options.script is None else None
    workflow = repo.workflow(run.workflow)
    schedule = repo.schedule(run.schedule) if run.schedule else None
    hide_secrets_of(repo, run.workflow, run.schedule)
    zone = schedule.zone(repo.settings) if schedule else repo.settings.zone
    slot = (run.due or run.started).astimezone(zone)
    facts = {"id": run.id, "date": f"{slot:%Y-%m-%d}", "time": f"{slot:%H:%M}"}
    facts |= {"schedule": run.schedule or "", "commit": run.commit or ""}
    stored, given = StepJournal(state.database, run).inputs()
    given = {name: stored.get(name, value) for name, value in given.items()}  # less may be withheld by now
    inputs = options.inputs or (complete_inputs(workflow, schedule.fixed_inputs | given) if schedule else stored)
    deadline = Deadline(cancelled=options.cancelled)
    engine_run = Run(
        repo=repo,
        services=services_for(state, repo, run, options.progress, deadline.stopwatch),
        facts=facts,
        slot=slot,
        thread=run.thread,
        outside_inputs=frozenset(run.outside_inputs or ()),
        model=run.model,
        batching=batching,
        trace=_trace_of(run, repo),
        script=None if options.script is None else Script(options.script),
    )
    if options.stand_in:
        engine_run = options.stand_in(engine_run)
    answered = ended_well = False
    with contextlib.suppress(runs.Fenced), watching(state.database, run, options.cancelled):
        limits = limits_of(repo, workflow, schedule)
        deadline = deadline.within(schedule.timeout if schedule else None, "The run")
        try:
            ending = execution.execute(engine_run, workflow, inputs, limits, deadline)
            if ending.waiting and batching and batching.deferred:
                deferred = list(batching.deferred.values())
                submitting.submit(state.database, repo, run, engine_run.services.meter, deferred)
                with logged_write(state.database) as connection:
                    runs.fence(connection, run)
                    waiting.park(connection, run)
                return
        except (runs.Fenced, LedgerError):
            raise
        except Exception as error:
            if no_room_hint(error):
                raise
            message = f"Cronograph failed unexpectedly: {type(error).__name__}: {redact_error(str(error))}"
            ending = execution.Ending({}, RunError("internal", message, "Please report this."))
        conclude(state, repo, run, ending, facts)
        answered, ended_well = bool(ending.outputs), not (ending.waiting or ending.error)
    if answered:
        learn_facts(state.database, run, engine_run, limits, options.answered)
    if ended_well and engine_run.trace.is_on:  # only now, since finding facts adds to its cost
        with never_failing(), state.database.read() as connection:
            trace_attempt(connection, run.id)


def _trace_of(run: runs.RunRow, repo: Repo) -> RunTrace:
    trace = RunTrace(run)
    if trace.with_text:  # a span cannot be written again once its guard has judged, so it never holds such text
        guards = blocking_guards(repo, repo.workflow(run.workflow))
        trace.withhold = lambda value: Withholder().clean(value, guards)
    return trace
