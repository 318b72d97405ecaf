"""A loopback server with Anthropic's Message Batches and OpenAI's Files and Batch APIs, beside their live calls.

It follows their documents: the limits, the rules for `custom_id`, results in any order, OpenAI's file of errors, a
cancel that takes time and leaves partial results, and expiry. A batch moves only when `finish` is called.
"""

import contextlib
import email
import json
import random
import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from tests.support.models import Answer, _anthropic, _openai
from tests.support.web import Reply, serve

_LIMITS = {"anthropic": (100_000, 256_000_000), "openai": (50_000, 200_000_000)}
_PAGE = 2  # fewer than are asked for, so that a search must turn pages


class Invalid(Exception):
    pass


@dataclass
class Batch:
    id: str
    provider: str
    requests: dict
    """By `custom_id`, the body."""
    created: datetime
    metadata: dict | None = None
    state: str = "working"
    """Or `cancelling`, and then `completed`, `cancelled`, `expired` or `failed`."""
    answers: dict = field(default_factory=dict)
    error: str = ""

    @property
    def ended(self):
        return self.state not in ("working", "cancelling")


class BatchServer:
    def __init__(self):
        self.url = None
        self.now = lambda: datetime.now(UTC)
        self.answer = lambda prompt: Answer()
        """As the model server's. It is asked for entries and for live calls alike."""
        self.batches, self.live, self.billed = [], [], []
        """`billed` has the usage of each answer, and whether it was in a batch."""
        self.on_create = self.on_cancel = lambda batch: None
        """Called before the reply is sent, which either may replace with a Reply of its own."""
        self.intercept = lambda request: None
        self._files, self._lock = {}, threading.RLock()

    def finish(self, batch=None, answered=None, state=None):
        """Answers the first `answered` requests, or all. The rest are cancelled, or expire."""
        with self._lock:
            batch = batch or self.batches[-1]
            for entry in list(batch.requests)[:answered]:
                batch.answers[entry] = self._ask(batch.requests[entry], batched=True)
            whole = len(batch.answers) == len(batch.requests)
            batch.state = state or ("cancelled" if batch.state == "cancelling" else "completed" if whole else "expired")

    def add(self, provider, requests, size=0, metadata=None):
        """`requests` are pairs of a `custom_id` and a body."""
        most, largest = _LIMITS[provider]
        batch = Batch(f"batch_{len(self.batches)}", provider, dict(requests), self.now(), metadata)
        faults = {
            "too many requests, or none": not 0 < len(requests) <= most or size > largest,
            "custom_id is not unique": len(batch.requests) < len(requests),
            "streaming is not supported": any(body.get("stream") for _, body in requests),
        }
        if provider == "anthropic":
            faults["custom_id is malformed"] = not all(re.fullmatch(r"[\w-]{1,64}", one, re.A) for one, _ in requests)
        else:
            faults["the file has several models"] = len({body["model"] for _, body in requests}) > 1
        if fault := next((fault for fault, holds in faults.items() if holds), None):
            if provider == "anthropic":
                raise Invalid(fault)
            batch.state, batch.error = "failed", fault  # OpenAI validates after it has accepted
        self.batches.append(batch)
        return batch

    def _ask(self, body, *, batched):
        answer = self.answer(
            json.dumps([body.get("system", ""), body.get("messages") or body["input"]], ensure_ascii=False)
        )
        answer = Answer(answer) if isinstance(answer, str) else answer
        if answer.status == 200:
            self.billed.append((answer.usage, batched))
        return answer

    def handle(self, request):
        if reply := self.intercept(request):
            return reply
        if not (request.headers.get("x-api-key") or request.headers.get("authorization")):
            return _json(_error("no key"), 401)
        try:
            return self._route(request, urlsplit(request.path))
        except Invalid as fault:
            return _json(_error(str(fault)), 400)

    def _route(self, request, url):
        provider = "anthropic" if url.path.startswith("/v1/messages") else "openai"
        match request.method, url.path.removeprefix("/v1/").removeprefix("messages/").split("/"):
            case "POST", ["messages"] | ["chat", "completions"]:
                self.live.append(body := json.loads(request.body))
                answer = self._ask(body, batched=False)
                threading.Event().wait(answer.wait)
                return _json(_body(provider, body, answer), answer.status)
            case "POST", ["files"]:
                return self._upload(request)
            case "GET", ["files", name, "content"]:
                batch_id, _, kind = name.rpartition("-")
                return _lines(_openai_results(self._batch(batch_id), errors=kind == "errors"))
            case "POST", ["batches"]:
                batch = self._create(provider, json.loads(request.body), len(request.body))
                shown = self._shown(batch)
                return self.on_create(batch) or _json(shown)
            case "GET", ["batches"]:
                return self._page(provider, parse_qs(url.query))
            case "GET", ["batches", name]:
                return _json(self._shown(self._batch(name)))
            case "GET", ["batches", name, "results"] if self._batch(name).ended:
                return _lines(_anthropic_results(self._batch(name)))
            case "POST", ["batches", name, "cancel"]:
                with self._lock:
                    if (batch := self._batch(name)).ended:
                        raise Invalid("it has ended")
                    batch.state = "cancelling"
                    shown = self._shown(batch)
                return self.on_cancel(batch) or _json(shown)
        return _json(_error("not found"), 404)

    def _batch(self, name):
        return next(batch for batch in self.batches if batch.id == name)

    def _upload(self, request):
        form = email.message_from_bytes(f"content-type: {request.headers['content-type']}\n\n".encode() + request.body)
        parts = {
            p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in form.get_payload()
        }
        if parts["purpose"] != b"batch":
            raise Invalid("the purpose must be batch")
        self._files[name := f"file-{len(self._files)}"] = parts["file"]
        return _json({"id": name, "object": "file", "purpose": "batch"})

    def _create(self, provider, body, size):
        if provider == "anthropic":
            return self.add(provider, [(one["custom_id"], one["params"]) for one in body["requests"]], size)
        file = self._files[body["input_file_id"]]
        lines = [json.loads(line) for line in file.splitlines()]
        if body["completion_window"] != "24h" or {(one["method"], one["url"]) for one in lines} != {
            ("POST", body["endpoint"])
        }:
            raise Invalid("the window or the endpoint is wrong")
        if any(("input" in one["body"]) != (one["url"] == "/v1/responses") for one in lines):
            raise Invalid("a body is not of its endpoint")
        return self.add(provider, [(one["custom_id"], one["body"]) for one in lines], len(file), body.get("metadata"))

    def _page(self, provider, query):
        newest = [batch for batch in reversed(self.batches) if batch.provider == provider]
        after = query.get("after_id" if provider == "anthropic" else "after")
        rest = newest[newest.index(self._batch(after[0])) + 1 :] if after else newest
        page = [self._shown(batch) for batch in rest[:_PAGE]]
        ends = {"first_id": page[0]["id"], "last_id": page[-1]["id"]} if page else {}
        return _json({"object": "list", "data": page, "has_more": len(rest) > _PAGE, **ends})

    def _shown(self, batch):
        if batch.provider == "openai":
            files = {
                f"{kind}_file_id": f"{batch.id}-{kind}s"
                if batch.ended and _openai_results(batch, kind == "error")
                else None
                for kind in ("output", "error")
            }
            return files | {
                "id": batch.id,
                "object": "batch",
                "status": "in_progress" if batch.state == "working" else batch.state,
                "created_at": int(batch.created.timestamp()),
                "metadata": batch.metadata,
                "errors": {"data": [{"code": "invalid", "message": batch.error}]} if batch.error else None,
            }
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        kinds = [one["result"]["type"] for one in _anthropic_results(batch)] if batch.ended else []
        for kind in kinds or ["processing"] * len(batch.requests):  # they all count as processing until it ends
            counts[kind] += 1
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": {"working": "in_progress", "cancelling": "canceling"}.get(batch.state, "ended"),
            "created_at": batch.created.isoformat(),
            "expires_at": (batch.created + timedelta(days=1)).isoformat(),
            "request_counts": counts,
            "results_url": f"{self.url}/v1/messages/batches/{batch.id}/results" if batch.ended else None,
        }


def _error(message):
    return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}


def _body(provider, request, answer):
    if answer.status != 200:
        return _error(answer.error)
    if "input" in request:
        return _response(answer)
    reply = (_anthropic if provider == "anthropic" else _openai)(answer, f"call-{len(request['messages'])}")
    return {"id": "reply", "model": request["model"], **reply}


def _response(answer):
    """Of OpenAI's Responses API, with half of its output spent on thinking."""
    text = {"type": "output_text", "text": answer.text, "annotations": []}
    message = {"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": [text]}
    usage = {"input_tokens": answer.usage[0], "output_tokens": answer.usage[1], "total_tokens": sum(answer.usage)}
    usage["output_tokens_details"] = {"reasoning_tokens": answer.usage[1] // 2}
    return {"id": "resp", "object": "response", "status": "completed", "output": [message], "usage": usage}


def _anthropic_results(batch):
    def result(entry):
        if not (answer := batch.answers.get(entry)):
            return {"type": "canceled" if batch.state == "cancelled" else "expired"}
        body = _body("anthropic", batch.requests[entry], answer)
        return {"type": "succeeded", "message": body} if answer.status == 200 else {"type": "errored", "error": body}

    return [{"custom_id": entry, "result": result(entry)} for entry in batch.requests]


def _openai_results(batch, errors):
    results = []
    for entry, request in batch.requests.items():
        if (answer := batch.answers.get(entry)) and (answer.status != 200) == errors:
            response = {"status_code": answer.status, "body": _body("openai", request, answer)}
            results.append({"custom_id": entry, "response": response, "error": None})
        elif not answer and errors and batch.state != "failed":
            error = {"code": f"batch_{batch.state}", "message": f"The batch was {batch.state}."}
            results.append({"custom_id": entry, "response": None, "error": error})
    return results


def _json(body, status=200):
    return Reply(json.dumps(body), status, {"Content-Type": "application/json"})


def _lines(results):
    random.Random(0).shuffle(results)
    return Reply("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in results))


@contextlib.contextmanager
def serve_batches():
    server = BatchServer()
    with serve({"*": server.handle}) as site:
        server.url = site.url
        yield server
