"""Anthropic's Message Batches."""

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import anthropic
from langchain_anthropic import ChatAnthropic

from runner.models.clients import Access
from runner.models.connections import http_client
from runner.providers.batches.shared import CLIENT_OPTIONS, read_as_live, telling_refusals
from runner.records.batches import Found, Route, Search


class MessageBatches:
    def __init__(self, access: Access) -> None:
        client = http_client(headers={}, proxy=dict(access.options).get("proxy"), trust_env=True)
        sdk = anthropic.Client(base_url=access.base_url, api_key=access.api_key, http_client=client, **CLIENT_OPTIONS)
        self._batches = sdk.messages.batches

    def submit(self, name: str, route: Route, bodies: Mapping[str, dict[str, Any]]) -> str:
        requests: Any = [{"custom_id": entry, "params": body} for entry, body in bodies.items()]
        headers = {"anthropic-beta": route.betas} if route.betas else None
        with telling_refusals():
            return self._batches.create(requests=requests, extra_headers=headers).id

    def find(self, search: Search) -> Found:
        """A batch has no name of ours, and only its results show its requests' ids. Another's is never touched."""
        undecided = False
        for batch in itertools.takewhile(lambda one: one.created_at >= search.earliest, self._batches.list(limit=100)):
            counts = batch.request_counts
            size = counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired
            if batch.created_at > search.latest or size != search.size or batch.id in search.known:
                continue
            if batch.processing_status != "ended":
                undecided = True
                continue
            with contextlib.closing(self._batches.results(batch.id)) as results:
                if any(result.custom_id.startswith(search.name) for result in itertools.islice(results, 1)):
                    return Found(batch.id)
        return Found(undecided=undecided)

    def state(self, batch_id: str) -> Literal["working", "cancelling", "ended"]:
        status = self._batches.retrieve(batch_id).processing_status
        return "ended" if status == "ended" else "cancelling" if status == "canceling" else "working"

    def cancel(self, batch_id: str) -> None:
        self._batches.cancel(batch_id)

    def results(self, batch_id: str) -> Iterator[tuple[str, dict[str, Any] | str]]:
        for entry in self._batches.results(batch_id):
            result = entry.result
            if result.type == "succeeded":
                yield entry.custom_id, result.message.to_dict(mode="json", warnings=False)
            else:
                yield entry.custom_id, result.error.error.message if result.type == "errored" else result.type

    def messages(self, model: str, route: Route, bodies: Iterable[dict[str, Any]]) -> Iterator[Any]:
        return read_as_live(
            functools.partial(ChatAnthropic, model_name=model, max_tokens_to_sample=1, anthropic_proxy=None), bodies
        )
