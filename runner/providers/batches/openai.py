"""OpenAI's Batch API: a file of requests goes up, and a file of replies and one of errors come back."""

import functools
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import openai
from langchain_openai import ChatOpenAI

from runner.models.clients import Access
from runner.providers.batches.shared import CLIENT_OPTIONS, read_as_live, telling_refusals
from runner.providers.chat_completions import with_client
from runner.records.batches import Found, NotSubmitted, Route, Search

_ENDED = ("completed", "failed", "expired", "cancelled")
_LABEL = "cronograph_batch"


class FileBatches:
    def __init__(self, access: Access) -> None:
        client = with_client(dict(access.options), trust_env=True)["http_client"]
        self._sdk = openai.Client(
            base_url=access.base_url, api_key=access.api_key, http_client=client, **CLIENT_OPTIONS
        )

    def submit(self, name: str, route: Route, bodies: Mapping[str, dict[str, Any]]) -> str:
        url: Any = "/v1/responses" if _is_responses(route) else "/v1/chat/completions"
        requests = ({"custom_id": entry, "method": "POST", "url": url, "body": body} for entry, body in bodies.items())
        lines = "".join(json.dumps(request, ensure_ascii=False) + "\n" for request in requests)
        try:
            file_id = self._sdk.files.create(file=(f"{name}.jsonl", lines.encode()), purpose="batch").id
        except Exception as error:  # a file alone is never billed
            raise NotSubmitted(str(error)) from error
        with telling_refusals():
            return self._sdk.batches.create(
                input_file_id=file_id, endpoint=url, completion_window="24h", metadata={_LABEL: name}
            ).id

    def find(self, search: Search) -> Found:
        earliest = search.earliest.timestamp()
        recent = itertools.takewhile(lambda batch: batch.created_at >= earliest, self._sdk.batches.list(limit=100))
        return Found(next((batch.id for batch in recent if (batch.metadata or {}).get(_LABEL) == search.name), None))

    def state(self, batch_id: str) -> Literal["working", "cancelling", "ended"]:
        status = self._sdk.batches.retrieve(batch_id).status
        return "ended" if status in _ENDED else "cancelling" if status in ("cancelling", "finalizing") else "working"

    def cancel(self, batch_id: str) -> None:
        self._sdk.batches.cancel(batch_id)

    def results(self, batch_id: str) -> Iterator[tuple[str, dict[str, Any] | str]]:
        batch = self._sdk.batches.retrieve(batch_id)
        for error in (batch.errors.data or [])[:1] if batch.errors else ():
            yield "", error.message or error.code or batch.status
        for file_id in filter(None, (batch.output_file_id, batch.error_file_id)):
            for line in filter(bytes.strip, self._sdk.files.content(file_id).content.split(b"\n")):
                entry = json.loads(line)
                response = entry.get("response") or {}
                if response.get("status_code") == 200:
                    yield entry["custom_id"], response["body"]
                else:
                    why = entry.get("error") or (response.get("body") or {}).get("error") or {}
                    yield entry["custom_id"], str(why.get("message", "failed"))

    def messages(self, model: str, route: Route, bodies: Iterable[dict[str, Any]]) -> Iterator[Any]:
        chat = functools.partial(ChatOpenAI, model=model, use_responses_api=_is_responses(route), openai_proxy=None)
        return read_as_live(chat, bodies)


def _is_responses(route: Route) -> bool:
    return route.path.endswith("/responses")
