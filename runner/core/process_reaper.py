"""Runs a program, and ends its whole process group as soon as the program or Cronograph has ended.

It is a process of its own, because a program that is stuck cannot notice that its parent was killed. It is run as a
script, imports nothing of Cronograph's, and says how the program ended in a last line on standard error.
"""

import os
import signal
import sys
from collections.abc import Sequence

_POLL_SECONDS = 0.2


def kept(command: Sequence[str]) -> list[str]:
    """What to start instead of `command`, in a new session. The program must be named by its path."""
    return [sys.executable, "-I", "-S", __file__, str(os.getpid()), *command]


def _keep(parent: int, command: list[str]) -> str:
    def check_parent(*_: object) -> None:
        if os.getppid() != parent:
            _end_group()

    # A service manager signals every process at once, and a daemon that drains still needs this one.
    signal.signal(signal.SIGTERM, check_parent)
    signal.signal(signal.SIGALRM, check_parent)
    signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS, _POLL_SECONDS)
    try:
        program = os.posix_spawn(command[0], command, os.environ, setsigdef=[signal.SIGPIPE])
    except OSError as error:
        return f"could not be run: {error.strerror}"
    code = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
    return f"exited with code {code}" if code >= 0 else f"was killed by signal {-code} ({signal.strsignal(-code)})"


def _end_group() -> None:
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    try:
        print(f"\n{_keep(int(sys.argv[1]), sys.argv[2:])}", file=sys.stderr, flush=True)
    finally:
        _end_group()
