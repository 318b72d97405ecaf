import shutil
import signal
import socket
from dataclasses import replace

import pytest

from runner.core.errors import RunError
from runner.inference.hub import HubFile
from runner.providers.local.cache import obtain

MIB = 1 << 20
TIDY = ["Toy-0123456789ab.gguf"]
EACH_ONCE = [("config.json", 0), ("model.safetensors", 0), ("tokenizer.json", 0), ("tokenizer_config.json", 0)]
OBTAIN = "import os, signal\nfrom runner.providers.local.cache import obtain\n"


def quiet(label, done, total):
    pass


def contents(hub):
    return sorted(path.name for path in hub.cache.iterdir() if path.suffix != ".lock")


def weight_requests(hub):
    return [start for name, start in hub.requests if name == "model.safetensors"]


def leave_weights(hub, data):
    workspace = hub.cache / "Toy-0123456789ab.partial"
    workspace.mkdir(parents=True)
    (workspace / "model.safetensors").write_bytes(data)


def failure(model):
    with pytest.raises(RunError) as caught:
        obtain(model, quiet)
    assert caught.value.kind == "model"
    assert "CRONOGRAPH_MODEL" in caught.value.hint
    return caught.value.message


def test_a_model_is_prepared_once_and_only_the_result_is_kept(hub, toy, gguf_file):
    first, second = [], []
    path = obtain(toy, lambda *report: first.append(report))
    assert obtain(toy, lambda *report: second.append(report)) == path == hub.cache / TIDY[0]
    assert path.read_bytes() == gguf_file.read_bytes()
    assert (contents(hub), hub.requests, second) == (TIDY, EACH_ONCE, [])
    assert [label for label, done, total in first if done == total] == ["Downloading Toy", "Converting Toy"]
    steps = [(label, done * 100 // total) for label, done, total in first]
    assert len(steps) == len(set(steps))


@pytest.mark.parametrize(("phase", "requests"), [("Downloading", [0, MIB]), ("Converting", [0])])
def test_a_killed_process_leaves_nothing_whole_and_the_next_carries_on(hub, toy, gguf_file, spawn, phase, requests):
    killed = spawn(
        f"{OBTAIN}obtain(toy, lambda label, done, total: "
        f"{phase!r} in label and done >= {MIB} and os.kill(os.getpid(), signal.SIGKILL))"
    )
    assert killed.wait(60) == -signal.SIGKILL
    assert contents(hub) == ["Toy-0123456789ab.partial"]
    assert obtain(toy, quiet).read_bytes() == gguf_file.read_bytes()
    assert (contents(hub), weight_requests(hub)) == (TIDY, requests)


def test_what_a_kill_after_the_rename_leaves_is_removed(hub, toy):
    obtain(toy, quiet)
    leave_weights(hub, b"left over")
    obtain(toy, quiet)
    assert contents(hub) == TIDY


def test_a_second_process_waits_for_the_first(hub, toy, spawn):
    first = spawn(f"{OBTAIN}obtain(toy, lambda label, done, total: 'Converting' in label and not done and input('>'))")
    assert first.stdout.read(1) == ">"
    reports = []

    def let_the_first_finish(*report):
        reports.append(report)
        print(file=first.stdin, flush=True)

    obtain(toy, let_the_first_finish)
    assert (first.wait(60), first.stderr.read()) == (0, "")
    assert reports == [("Waiting for another process to prepare Toy", 0, None)]
    assert (contents(hub), hub.requests) == (TIDY, EACH_ONCE)


def test_a_connection_that_breaks_is_picked_up_again(hub, toy, gguf_file):
    hub.hang_up_after = MIB + 5
    assert obtain(toy, quiet).read_bytes() == gguf_file.read_bytes()
    assert weight_requests(hub) == [0, MIB, 2 * MIB, 3 * MIB]


def test_a_connection_that_gets_no_further_is_given_up(hub, toy):
    hub.hang_up_after = 0
    assert "the connection to 127.0.0.1 failed" in failure(toy)
    assert hub.requests == [("config.json", 0)]


def test_a_hub_that_ignores_ranges_sends_the_file_afresh(hub, toy, gguf_file):
    hub.ranges = False
    leave_weights(hub, hub.files["model.safetensors"][:500])
    assert obtain(toy, quiet).read_bytes() == gguf_file.read_bytes()
    assert weight_requests(hub) == [500]


def test_a_damaged_leftover_is_downloaded_again(hub, toy, gguf_file):
    leave_weights(hub, bytes(500))
    assert obtain(toy, quiet).read_bytes() == gguf_file.read_bytes()
    assert weight_requests(hub) == [500, 0]


def test_other_bytes_than_the_pinned_ones_are_refused(hub, toy):
    hub.files["config.json"] = b"<html>Sign in to use this network</html>"
    assert failure(toy) == "Cannot download the embedded model Toy: config.json does not match its published checksum."
    assert contents(hub) == []


def test_a_refusal_by_the_hub_is_reported(hub, toy):
    hub.status = 403
    assert failure(toy) == "Cannot download the embedded model Toy: the hub answered HTTP 403."


def test_no_network(hub, toy, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert failure(toy).startswith("Cannot download the embedded model Toy: the connection to 127.0.0.1 failed")
    assert contents(hub) == []


@pytest.mark.parametrize(("variable", "value"), [("HF_ENDPOINT", "mirror"), ("HF_HUB_DOWNLOAD_TIMEOUT", "long")])
def test_a_bad_variable_is_named(hub, toy, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    assert variable in failure(toy)


def test_too_little_disk_is_refused_before_any_download(hub, toy, tmp_path):
    size = 10**15
    assert shutil.disk_usage(tmp_path).free < size
    message = failure(replace(toy, files=(HubFile("model.safetensors", size, ""),)))
    assert message.startswith(f"The embedded model Toy needs 1,540,000.00 GB free in {hub.cache}, which has ")
    assert (contents(hub), hub.requests) == ([], [])


def test_a_cache_folder_that_cannot_be_made(hub, toy, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert failure(toy) == f"Cannot store the embedded model in {hub.cache}: Not a directory."
