"""A loopback provider that keeps its own bill, and charges all that one can: a token a byte, and all of the output.

It speaks OpenAI's Chat Completions and Anthropic's Messages, counts tokens as both do, and takes batches.
"""

import contextlib
import json
import os
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.batches import BatchServer
from tests.support.models import Answer, _anthropic, _openai
from tests.support.web import Request

PRICES = {"cheap": (1, 4), "dear": (10, 30), "spare": (3, 5), "claude-haiku-4-5": (1, 5)}
"""By model, USD for a million tokens in and out."""
BILLED_FAULTS = ("lost", "broken", "garbled", 504)
FREE_FAULTS = (429, 500, 401)
SCRIPTS = {
    "english": "The council approved a new ferry timetable on Tuesday. ",
    "densest": " word",
    "chinese": "市议会周二通过了新的渡轮时刻表，冬季航班将减少。",
    "russian": "Городской совет утвердил расписание. ",
    "finnish": "Kaupunginvaltuusto hyväksyi lauttojen aikataulun. ",
    "amharic": "ምክር ቤቱ አዲስ የጀልባ መርሐግብር አጸደቀ። ",
    "emoji": "🚢🌊👩‍👩‍👧",
    "blanks": "a" + " " * 40,
}


def alias(name, provider="openai", **fields):
    return {"model": f"{provider}:{name}", "price": dict(zip(("input", "output"), PRICES[name], strict=True)), **fields}


def _size(value):
    """Of all that a model reads: strings, and JSON where it is shown as JSON."""
    if isinstance(value, list):
        return sum(map(_size, value))
    if isinstance(value, dict):
        shown = [value[key] for key in ("parameters", "input_schema", "schema", "input") if key in value]
        texts = ("content", "text", "output", "function", "json_schema", "tool_calls", "name", "description")
        return _size(
            [json.dumps(part, ensure_ascii=False) for part in shown] + [*map(value.get, (*texts, "arguments"))]
        )
    return len(value.encode()) if value else 0


class _Batches(BatchServer):
    def __init__(self, provider):
        super().__init__()
        self.provider, self.url = provider, provider.url

    def _ask(self, body, *, batched):
        fault = self.provider.fault(body)
        if fault not in (None, "broken"):
            return Answer(status=500)
        return self.provider.answered(body, self.provider.charge(body, 0.5), fault)


class BillingServer(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bytes_a_token = 1
        self.answer = lambda request: "A reply."
        """Text, or an Answer."""
        self.fault = lambda request: None
        self.count = lambda tokens: (200, {"input_tokens": tokens})
        self.bill, self.counted = [], []
        self.batches = _Batches(self)

    def handle_error(self, request, address):
        pass  # clients hang up on purpose

    def input_tokens(self, request):
        messages = request.get("messages") or request["input"]
        size = _size([messages, *map(request.get, ("system", "tools", "response_format"))])
        return size // self.bytes_a_token + 4 * len(messages) + 3

    def charge(self, request, share=1):
        usage = self.input_tokens(request), request.get("max_tokens") or request["max_completion_tokens"]
        price = PRICES[request["model"]]
        cached = _size(request["system"]) if "cache_control" in str(request.get("system")) else 0  # always a write
        self.bill.append(share * ((usage[0] + cached / 4) * price[0] + usage[1] * price[1]) / 1e6)
        return usage

    def answered(self, request, usage, broken):
        answer = self.answer(request)
        answer = Answer(answer) if isinstance(answer, str) else answer
        return replace(answer, usage=usage, stop="error" if broken else None)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        server, sent = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if "/batches" in self.path or "/files" in self.path:
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply = server.batches.handle(Request(self.command, self.path, headers, sent))
            return self.send(reply.status, reply.body)
        request = json.loads(sent)
        if self.path in ("/v1/messages/count_tokens", "/v1/responses/input_tokens"):
            server.counted.append(request)
            return self.send(*server.count(server.input_tokens(request)))
        fault = server.fault(request)
        usage = None if fault in FREE_FAULTS else server.charge(request)
        if isinstance(fault, int):
            self.send(fault, {"type": "error", "error": {"type": "error", "message": "refused by the test server"}})
        elif fault == "garbled":
            self.send(200, {})
        elif fault == "silent":
            with contextlib.suppress(ConnectionError):
                self.rfile.read()
        elif fault != "lost":
            spell = _anthropic if "/messages" in self.path else _openai
            body = spell(server.answered(request, usage, fault), f"call-{len(server.bill)}")
            self.send(200, {"id": "reply", "model": request["model"], **body})

    do_GET = do_POST

    def send(self, status, body):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


@contextlib.contextmanager
def serve_billing():
    """`openai:` and `anthropic:` models are sent to it."""
    server = BillingServer()
    os.environ.update(OPENAI_BASE_URL=f"{server.url}/v1", OPENAI_API_KEY="openai-test-key")
    os.environ.update(ANTHROPIC_BASE_URL=server.url, ANTHROPIC_API_KEY="anthropic-test-key")
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
