"""Child processes, and whether another process still lives."""

import contextlib
import os
import signal
import socket
import subprocess


def end_process(process: "subprocess.Popen[bytes]") -> None:
    """Kill a child that is still running, with its own children. It must have been given a session of its own."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def has_ended(process: str) -> bool:
    """Whether a process that `this_process` named is known to be gone. One on another host never is."""
    host, _, pid = process.rpartition(":")
    if host != socket.gethostname():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
