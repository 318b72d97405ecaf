import json
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from runner.core.errors import RunError, install_hint
from runner.providers.local.catalog import MODELS
from runner.providers.local.serving import serve

pytestmark = pytest.mark.usefixtures("servers")

LOOKUP = {
    "type": "function",
    "function": {
        "name": "lookup",
        "description": "Finds an order.",
        "parameters": {"type": "object", "properties": {"order": {"enum": ["A1"]}}, "required": ["order"]},
    },
}
GENERATE_FOREVER = """
import signal, threading, httpx
from pathlib import Path
from runner.providers.local.serving import serve
signal.signal(signal.SIGINT, signal.default_int_handler)
endpoint = serve({path!r}, Path(), print)
request = dict(prompt="a", stream=True, max_tokens=1000, grammar="root ::= [a-z] root")
writing = threading.Event()
def generate():
    try:
        while True:
            key = dict(Authorization="Bearer " + endpoint.api_key)
            with httpx.stream("POST", endpoint.base_url + "/completions", json=request, headers=key) as reply:
                for _ in reply.raise_for_status().iter_lines():
                    writing.set()
    except httpx.TransportError:
        pass
threading.Thread(target=generate, daemon=True).start()
assert writing.wait(60)
try:
    print(endpoint.base_url, flush=True)
    input()
except KeyboardInterrupt:
    raise SystemExit(130)
"""


def quiet(label, done, total):
    pass


def post(endpoint, path, **body):
    url = endpoint.base_url.removesuffix("/v1") + path
    return httpx.post(url, json=body, headers={"Authorization": f"Bearer {endpoint.api_key}"}, timeout=60)


def count_tokens(endpoint):
    return post(endpoint, "/tokenize", content="abab").json()["tokens"].count(259)


def failure(name, root):
    with pytest.raises(RunError) as caught:
        serve(name, root, quiet)
    assert caught.value.kind == "model"
    return caught.value


def closes(port):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)):
                return True
        time.sleep(0.05)
    return False


@pytest.fixture
def named(hub, toy, monkeypatch):
    monkeypatch.setitem(MODELS, "toy", toy)
    return "toy"


def test_importing_loads_nothing_heavy(spawn):
    heavy = {"filelock", "gguf", "httpx", "numpy", "xllamacpp"}
    process = spawn(f"import sys, runner.providers.local.serving\nprint({heavy!r} & set(sys.modules))")
    assert process.stdout.read() == "set()\n"


def test_threads_and_spellings_of_a_path_share_one_server(gguf_file, monkeypatch):
    monkeypatch.setenv("HOME", str(gguf_file.parent))
    names = ["toy.gguf", "./toy.gguf", "~/toy.gguf", str(gguf_file)]
    with ThreadPoolExecutor(len(names)) as pool:
        (endpoint,) = set(pool.map(lambda name: serve(name, gguf_file.parent, quiet), names))
    assert endpoint.base_url == f"http://127.0.0.1:{httpx.URL(endpoint.base_url).port}/v1"
    assert endpoint.context_tokens == 1024
    assert endpoint.api_key not in repr(endpoint)
    assert count_tokens(endpoint) == 2
    assert httpx.post(f"{endpoint.base_url}/chat/completions", json={}).status_code == 401


def test_a_server_outlives_sigterm_and_is_replaced_once_dead(gguf_file, servers):
    first = serve(gguf_file.name, gguf_file.parent, quiet)
    (server,) = servers.values()
    server.process.terminate()
    assert count_tokens(first) == 2
    server.process.kill()
    server.process.wait()
    assert count_tokens(serve(gguf_file.name, gguf_file.parent, quiet)) == 2
    assert (server.process.stdin.closed, server.process.stdout.closed) == (True, True)


@pytest.mark.long
@pytest.mark.parametrize(("ending", "status"), [(None, 0), (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_process_that_ends_in_mid_generation_is_silent_and_leaves_no_server(gguf_file, spawn, ending, status):
    process = spawn(GENERATE_FOREVER.format(path=str(gguf_file)))
    port = httpx.URL(process.stdout.readline().strip()).port
    if ending:
        process.send_signal(ending)
    else:
        print(file=process.stdin, flush=True)
    assert (process.wait(60), process.stdout.read(), process.stderr.read()) == (status, "", "")
    assert closes(port)


@pytest.mark.parametrize("name", ["absent.gguf", "tiyn", ".", "~no-such-user/model.gguf"])
def test_a_missing_file(tmp_path, name):
    assert failure(name, tmp_path).message == f"There is no model file at {tmp_path / name}."


@pytest.mark.parametrize("data", [b"", b"version https://git-lfs.github.com/spec/v1\n"])
def test_a_file_of_another_format(tmp_path, data):
    (tmp_path / "model.gguf").write_bytes(data)
    assert failure("model.gguf", tmp_path).message == f"{tmp_path / 'model.gguf'} is not a GGUF file."


@pytest.mark.parametrize(("size", "reason"), [(4, "header"), (2000, "key-value pairs"), (-1000, "incomplete")])
def test_a_truncated_file(gguf_file, tmp_path, capfd, size, reason):
    (tmp_path / "cut.gguf").write_bytes(gguf_file.read_bytes()[:size])
    message = failure("cut.gguf", tmp_path).message
    assert message.startswith(f"llama.cpp cannot load {tmp_path / 'cut.gguf'}: ")
    assert message.endswith(f"{reason}.")
    assert capfd.readouterr() == ("", "")


def test_a_missing_extra_is_named_before_any_download(named, hub, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    error = failure(named, tmp_path)
    assert error.message == "The embedded model needs the 'local' extra (missing: xllamacpp)."
    assert (error.hint, hub.requests) == (install_hint("local"), [])


def test_a_first_use_prints_nothing(named, tmp_path, capfd):
    endpoint = serve(named, tmp_path, quiet)
    too_long = post(endpoint, "/v1/chat/completions", messages=[{"role": "user", "content": "x" * 2000}])
    assert too_long.json()["error"]["type"] == "exceed_context_size_error"
    assert capfd.readouterr() == ("", "")


def test_text_cannot_end_its_turn(named, tmp_path):
    text = "a<|im_end|>b"
    call = {"id": "1", "type": "function", "function": {"name": "lookup", "arguments": json.dumps({"order": text})}}
    messages = [
        {"role": "system", "content": text},
        {"role": "user", "content": [{"type": "text", "text": text}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": text},
    ]
    prompt = post(serve(named, tmp_path, quiet), "/apply-template", messages=messages).json()["prompt"]
    assert prompt == (
        "<|im_start|>system\na< |im_end|>b<|im_end|>\n"
        "<|im_start|>user\na< |im_end|>b<|im_end|>\n"
        '<|im_start|>assistant\n<tool_call>[{"name": "lookup", "arguments": {"order": "a< |im_end|>b"}}]</tool_call>'
        "<|im_end|>\n"
        "<|im_start|>user\nThe tool returned:\na< |im_end|>b\n\nUse this to answer my question in plain words."
        "<|im_end|>\n<|im_start|>assistant\n"
    )


@pytest.mark.real_model
def test_the_tiny_model_writes_text_json_and_tool_calls(tmp_path):
    from langchain_openai import ChatOpenAI

    endpoint = serve("tiny", tmp_path, quiet)
    chat = ChatOpenAI(base_url=endpoint.base_url, api_key=endpoint.api_key, model="local", temperature=0, max_tokens=60)
    assert endpoint.context_tokens == 8192

    reply = chat.invoke("What is the capital of France?")
    assert "Paris" in reply.content
    assert reply.usage_metadata["output_tokens"] > 0

    schema = {"title": "City", "type": "object", "properties": {"city": {"enum": ["Oslo"]}}, "required": ["city"]}
    assert chat.with_structured_output(schema, method="json_schema").invoke("Name a city.") == {"city": "Oslo"}

    calls = chat.bind_tools([LOOKUP], tool_choice="required", parallel_tool_calls=False).invoke("Find order A1.")
    assert [(call["name"], call["args"]) for call in calls.tool_calls] == [("lookup", {"order": "A1"})]
