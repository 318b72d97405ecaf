"""A made-up checkpoint that is small, yet whole enough for llama.cpp, and a hub on loopback that serves it."""

import hashlib
import json
import pickle
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from gguf.vocab import bytes_to_unicode

from runner.inference.hub import HubFile, HubModel
from runner.providers.local import serving as embedded
from runner.providers.local.convert import convert
from runner.providers.local.server import stop

SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TOKENS = [*SPECIAL, *bytes_to_unicode().values(), "ab"]
SHAPES = {
    "model.embed_tokens.weight": (len(TOKENS), 64),
    "model.layers.0.input_layernorm.weight": (64,),
    "model.layers.0.self_attn.q_proj.weight": (64, 64),
    "model.layers.0.self_attn.k_proj.weight": (32, 64),
    "model.layers.0.self_attn.v_proj.weight": (32, 64),
    "model.layers.0.self_attn.o_proj.weight": (64, 64),
    "model.layers.0.post_attention_layernorm.weight": (64,),
    "model.layers.0.mlp.gate_proj.weight": (8192, 64),
    "model.layers.0.mlp.up_proj.weight": (8192, 64),
    "model.layers.0.mlp.down_proj.weight": (64, 8192),
    "model.norm.weight": (64,),
}
CONFIG = {
    "bos_token_id": 1,
    "eos_token_id": 2,
    "hidden_size": 64,
    "intermediate_size": 8192,
    "max_position_embeddings": 1024,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
    "num_key_value_heads": 1,
    "rms_norm_eps": 1e-5,
    "rope_theta": 10000,
    "vocab_size": len(TOKENS),
}


@pytest.fixture(scope="session")
def weights():
    """Multiples of 1/64, which bfloat16 holds exactly."""
    random = np.random.default_rng(1)
    return {name: (random.integers(-64, 65, shape) / 64).astype("<f4") for name, shape in SHAPES.items()}


@pytest.fixture(scope="session")
def checkpoint(weights, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoint")
    index, data = {"__metadata__": {"format": "pt"}}, b""
    for name, values in weights.items():
        raw = values.view("<u2")[..., 1::2].tobytes()
        index[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    header = json.dumps(index).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    tokenizer = {
        "added_tokens": [{"id": number, "special": True} for number in range(len(SPECIAL))],
        "model": {"vocab": {token: TOKENS.index(token) for token in sorted(TOKENS)}, "merges": ["a b"]},
    }
    template = "{% for message in messages %}{{ message.content }}{% endfor %}"
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": template}))
    return folder


@pytest.fixture(scope="session")
def gguf_file(checkpoint, tmp_path_factory):
    path = tmp_path_factory.mktemp("converted") / "toy.gguf"
    convert(checkpoint, path, lambda done, total: None)
    return path


@pytest.fixture(scope="session")
def toy(checkpoint):
    files = [
        HubFile(path.name, path.stat().st_size, hashlib.sha256(path.read_bytes()).hexdigest())
        for path in sorted(checkpoint.iterdir())
    ]
    return HubModel("example/Toy", "0123456789abcdef", tuple(files))


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        if self.path.startswith("/example/Toy/resolve/0123456789abcdef/"):
            self.send_response(hub.status)
            self.send_header("Location", f"/storage/{name}")
            self.end_headers()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        hub.requests.append((name, start))
        start = start if hub.ranges else 0
        body = hub.files[name][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: hub.hang_up_after])

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(checkpoint, tmp_path, monkeypatch):
    """Also gives the test an empty cache, at `hub.cache`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files = {path.name: path.read_bytes() for path in checkpoint.iterdir()}
        server.requests, server.status, server.ranges, server.hang_up_after = [], 302, True, None
        server.cache = tmp_path / "cache/cronograph/models"
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def servers(monkeypatch):
    """The servers that this test started, which end with it."""
    running = {}
    monkeypatch.setattr(embedded, "_servers", running)
    yield running
    for server in running.values():
        stop(server.process)


@pytest.fixture
def spawn(toy):
    """Runs code in a new process, in which `toy` is defined."""
    processes = []

    def start(code):
        script = f"import pickle\ntoy = pickle.loads({pickle.dumps(toy)!r})\n{code}"
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(subprocess.Popen([sys.executable, "-X", "dev", "-c", script], text=True, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        stop(process)
