"""A loopback server that answers as OpenAI's Chat Completions and Anthropic's Messages do."""

import contextlib
import json
import threading
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_USUAL_USAGE = (1000, 500)


@dataclass
class Answer:
    text: str = "A reply."
    tool: str | None = None
    args: dict = field(default_factory=dict)
    status: int = 200
    error: str = "refused by the test server"
    error_fields: dict = field(default_factory=dict)
    """Beside the error's message, such as its `type` and `code`."""
    headers: dict = field(default_factory=dict)
    stop: str | None = None
    """In the provider's own words."""
    usage: tuple | None = _USUAL_USAGE
    """Unless it is given, the output stays within the request's limit."""
    cached: int = 0
    wait: float = 0
    hold: bool = False
    """Give no answer, and note in the server's `hung_up` when the client closes the connection."""
    midway: object = None
    """Called after the first piece of a streamed reply has been sent."""


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = lambda prompt: Answer()
        """Given the request's messages as JSON text; may return an Answer or plain text."""
        self.requests, self.prompts, self.headers = [], [], []
        self.hung_up = []
        self.closing = threading.Event()

    def handle_error(self, request, address):
        pass  # clients are killed on purpose


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = json.dumps([request.get("system", ""), request["messages"]], ensure_ascii=False)
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        self.server.prompts.append(prompt)
        answer = self.server.answer(prompt)
        answer = Answer(answer) if isinstance(answer, str) else answer
        if answer.usage is _USUAL_USAGE:
            limit = request.get("max_tokens") or request.get("max_completion_tokens") or answer.usage[1]
            answer = replace(answer, usage=(answer.usage[0], min(answer.usage[1], limit)))
        if answer.hold:
            with contextlib.suppress(ConnectionError):
                self.rfile.read()
            self.server.hung_up.append(prompt)
            return None
        self.server.closing.wait(answer.wait)
        if answer.status == 200 and request.get("stream"):
            return self._stream(request, answer)
        if answer.status != 200:
            body = {"type": "error", "error": {"type": "error", "message": answer.error, **answer.error_fields}}
        else:
            body = (_anthropic if "/messages" in self.path else _openai)(answer, f"call-{len(self.server.prompts)}")
        data = json.dumps({"id": "reply", "model": request["model"], **body}).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, request, answer):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        pieces = [answer.text[start : start + 4] for start in range(0, len(answer.text), 4)]
        events = (_anthropic_events if "/messages" in self.path else _openai_events)(request, answer, pieces)
        for number, event in enumerate(events):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            if number == (2 if name else 0) and answer.midway:
                answer.midway()


def _openai_events(request, answer, pieces):
    whole = _openai(answer, "call-streamed")
    (choice,) = whole["choices"]
    chunk = {"id": "reply", "model": request["model"], "object": "chat.completion.chunk", "created": 1}
    calls = [{"tool_calls": [{"index": 0, **call}]} for call in choice["message"].get("tool_calls", ())]
    for delta in calls or [{"content": piece} for piece in pieces]:
        yield chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if request.get("stream_options", {}).get("include_usage"):
        yield chunk | {"choices": [], "usage": whole.get("usage")}


def _anthropic_events(request, answer, pieces):
    whole = _anthropic(answer, "call-streamed")
    start = whole | {"id": "reply", "model": request["model"], "content": [], "stop_reason": None}
    yield {"type": "message_start", "message": start}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for piece in pieces:
        yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": piece}}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}
    yield {"type": "message_stop"}


def _openai(answer, call_id):
    message = {"role": "assistant", "content": None if answer.tool else answer.text}
    if answer.tool:
        function = {"name": answer.tool, "arguments": json.dumps(answer.args)}
        message["tool_calls"] = [{"id": call_id, "type": "function", "function": function}]
    stop = answer.stop or ("tool_calls" if answer.tool else "stop")
    body = {
        "object": "chat.completion",
        "created": 1,
        "choices": [{"index": 0, "finish_reason": stop, "message": message}],
    }
    if answer.usage:
        body["usage"] = {
            "prompt_tokens": answer.usage[0],
            "completion_tokens": answer.usage[1],
            "total_tokens": sum(answer.usage),
            "prompt_tokens_details": {"cached_tokens": answer.cached},
        }
    return body


def _anthropic(answer, call_id):
    call = {"type": "tool_use", "id": call_id, "name": answer.tool, "input": answer.args}
    return {
        "type": "message",
        "role": "assistant",
        "content": [call if answer.tool else {"type": "text", "text": answer.text}],
        "stop_reason": answer.stop or ("tool_use" if answer.tool else "end_turn"),
        "usage": {
            "input_tokens": answer.usage[0] - answer.cached,
            "cache_read_input_tokens": answer.cached,
            "output_tokens": answer.usage[1],
        },
    }


@contextlib.contextmanager
def serve_model():
    server = ModelServer()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
