"""LangGraph's checkpoints, kept in the run's journal.

LangGraph's own savers keep every checkpoint, each as large as the graph, and cannot refuse a worker that has been
fenced out. This one keeps only the latest. It needs no pending writes: a step that finished is read back by its key.
"""

from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from runner.ledger.journal import StepJournal

_STRICT = JsonPlusSerializer(allowed_msgpack_modules=None)  # plain data only: loading one never builds an object


class JournalSaver(BaseCheckpointSaver[int]):
    def __init__(self, journal: StepJournal, scope: str) -> None:
        super().__init__(serde=_STRICT)
        self._journal, self._scope = journal, scope

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if (data := self._journal.checkpoint(self._scope)) is None:
            return None
        checkpoint, metadata = self.serde.loads_typed(("msgpack", data))
        return CheckpointTuple(_naming(config, checkpoint), checkpoint, metadata, None, [])

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        # A node's channel is emptied once the node has run, so the versions of all nodes that have run can go.
        versions = {name: checkpoint["channel_versions"][name] for name in checkpoint["channel_values"]}
        pending = {**checkpoint, "channel_versions": versions, "versions_seen": {}}
        self._journal.save_checkpoint(self._scope, self.serde.dumps_typed([pending, metadata])[1])
        return _naming(config, checkpoint)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        pass


def _naming(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    thread = config["configurable"]["thread_id"]
    return {"configurable": {"thread_id": thread, "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}}
