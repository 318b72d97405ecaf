"""One scheduled run whose calls went through a batch."""

import contextlib
import os

from runner.runs.batches.tending import tend_due
from tests.support.batches import serve_batches


@contextlib.contextmanager
def after_a_batched_run(rig, workflow):
    """The provider's stand-in stays up until the block ends."""
    with serve_batches() as server:
        server.now, os.environ["KEY"] = lambda: rig.moment, "sk-a-key-for-batches"
        alias = {"model": "anthropic:claude-haiku-4-5", "batch": True, "base_url": server.url, "api_key": "${KEY}"}
        rig.project.write("cronograph.yaml", {"timezone": "UTC", "models": {"default": alias}})
        rig.project.workflow(workflow)
        rig.schedule(cron="0 4 * * *", deliver_by="3h")
        rig.deploy()
        rig.reach("04:00")
        server.finish()
        rig.start("04:30")
        tend_due(rig.state)
        rig.work()
        yield
