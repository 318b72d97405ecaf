"""A loopback stand-in for each hosted provider's wire format. It thinks, can call a tool, and has a prompt cache."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

SIGNATURE = "c2lnbmVkLXRoaW5raW5n"
IN, OUT, THOUGHT, CACHED = 1000, 500, 300, 200


def _anthropic(turn):
    said = {"type": "tool_use", "id": "toolu_1", "name": turn.tool, "input": turn.args}
    thought = {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE}
    usage = {"input_tokens": IN - CACHED, "cache_read_input_tokens": turn.read, "output_tokens": OUT}
    usage |= {"cache_creation_input_tokens": turn.written, "output_tokens_details": {"thinking_tokens": THOUGHT}}
    return {
        **{"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage},
        "content": [thought, said if turn.tool else {"type": "text", "text": turn.text}],
        "stop_reason": "max_tokens" if turn.cut else "tool_use" if turn.tool else "end_turn",
    }


def _completions(turn):
    message = {"role": "assistant", "content": None if turn.tool else turn.text}
    message["reasoning_details"] = [{"type": "reasoning.text", "text": "Hm.", "signature": SIGNATURE, "index": 0}]
    if turn.tool:
        function = {"name": turn.tool, "arguments": json.dumps(turn.args)}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    read = IN - CACHED + turn.read + turn.written
    usage = {"prompt_tokens": read, "completion_tokens": OUT, "total_tokens": read + OUT}
    usage["prompt_tokens_details"] = {"cached_tokens": turn.read, "cache_write_tokens": turn.written}
    usage["completion_tokens_details"] = {"reasoning_tokens": THOUGHT}
    stop = "length" if turn.cut else "tool_calls" if turn.tool else "stop"
    choices = [{"index": 0, "finish_reason": stop, "message": message}]
    return {"id": "c_1", "object": "chat.completion", "created": 1, "model": "m", "choices": choices, "usage": usage}


def _responses(turn):
    call = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": turn.tool}
    text = {"type": "output_text", "text": turn.text, "annotations": []}
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [text]}
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}
    usage = {"input_tokens": IN, "output_tokens": OUT, "total_tokens": IN + OUT}
    usage["input_tokens_details"] = {"cached_tokens": CACHED, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": THOUGHT}
    return {
        **{"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "usage": usage},
        "status": "incomplete" if turn.cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if turn.cut else None,
        "output": [thought, call | {"arguments": json.dumps(turn.args)} if turn.tool else message],
    }


def _gemini(turn):
    part = {"functionCall": {"name": turn.tool, "args": turn.args}} if turn.tool else {"text": turn.text}
    content = {"role": "model", "parts": [part | {"thoughtSignature": SIGNATURE}]}
    usage = {"promptTokenCount": IN, "cachedContentTokenCount": CACHED, "totalTokenCount": IN + OUT}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if turn.cut else "STOP"}],
        "usageMetadata": usage | {"candidatesTokenCount": OUT - THOUGHT, "thoughtsTokenCount": THOUGHT},
        "modelVersion": "gemini-3-flash-preview",
    }


def _converse(turn):
    call = {"toolUse": {"toolUseId": "tooluse_1", "name": turn.tool, "input": turn.args}}
    thought = {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": SIGNATURE}}}
    redacted = {"reasoningContent": {"redactedContent": "/v8A"}}
    usage = {"inputTokens": IN - CACHED, "outputTokens": OUT, "totalTokens": IN + OUT}
    content = [thought, redacted, call if turn.tool else {"text": turn.text}]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": "max_tokens" if turn.cut else "tool_use" if turn.tool else "end_turn",
        "usage": usage | {"cacheReadInputTokens": turn.read, "cacheWriteInputTokens": turn.written},
        "additionalModelResponseFields": {"usage": {"output_tokens_details": {"thinking_tokens": THOUGHT}}},
        "metrics": {"latencyMs": 1},
    }


_FORMATS = {
    "/messages": _anthropic,
    "/chat/completions": _completions,
    "/responses": _responses,
    ":generateContent": _gemini,
    "/converse": _converse,
}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        text, server = self.rfile.read(int(self.headers["Content-Length"])).decode(), self.server
        request = SimpleNamespace(path=self.path, headers=self.headers, body=json.loads(text), text=text, cache=None)
        server.requests.append(request)
        turn = SimpleNamespace(text="A reply.", tool=None, args={}, cut=False, read=CACHED, written=0)
        vars(turn).update({"status": 200, "error": "No.", "body": None} | server.reply(request))
        if server.shared_tokens:
            self._use_cache(request, turn)
        form = next(form for end, form in _FORMATS.items() if self.path.partition("?")[0].endswith(end))
        headers = {"Content-Type": "application/json"}
        if turn.status == 200:
            body = turn.body or form(turn)
        elif form is _converse:
            body = {"message": turn.error}
            headers["x-amzn-ErrorType"] = {403: "AccessDeniedException", 429: "ThrottlingException"}.get(
                turn.status, "ServiceUnavailableException"
            )
        else:
            body = {"error": {"code": turn.status, "message": turn.error, "status": "FAILED"}}
        data = json.dumps(body).encode()
        self.send_response(turn.status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _use_cache(self, request, turn):
        """An entry can be read only once the call that writes it is answered."""
        if "cache_control" not in request.text and "cachePoint" not in request.text:
            return
        if self.server.cache_is_written:
            request.cache, turn.read = "read", self.server.shared_tokens
        else:
            request.cache, turn.read, turn.written = "write", 0, self.server.shared_tokens
            time.sleep(0.2)
            self.server.cache_is_written = True


@contextlib.contextmanager
def serve_providers():
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.url, server.requests, server.reply = f"http://127.0.0.1:{server.server_port}", [], lambda request: {}
    server.shared_tokens, server.cache_is_written = 0, False
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
