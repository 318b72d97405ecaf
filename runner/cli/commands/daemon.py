import logging
import os
import signal
import threading
from pathlib import Path
from typing import Any

import click

from runner.core.times import parse_duration


def _seconds(text: str) -> int:
    if not (seconds := parse_duration(text)):
        raise ValueError("it must be at least 1s")
    return seconds


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 65536):
        raise ValueError("it must be a port, or HOST:PORT")
    return host or "127.0.0.1", int(port)


def _web_url(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ValueError("it must start with http:// or https://")
    return text.rstrip("/")


@click.command("daemon", context_settings={"show_default": True})
@click.option("--repo", "url", metavar="URL", help="Follow this remote. It may hold ${NAME}. Default: this repository.")
@click.option("--ref", metavar="REF", default="HEAD", help="A branch, tag or commit.")
@click.option(
    "--path", metavar="DIR", default="", show_default=False, help="The folder in the remote that holds workflows/."
)
@click.option("--poll", type=_seconds, metavar="DURATION", default="30s", help="How often to look for a commit.")
@click.option("--signed", is_flag=True, help="Apply only commits that `git verify-commit` accepts.")
@click.option(
    "--allowed-signers",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="An SSH allowed-signers file. Implies --signed.",
)
@click.option(
    "--concurrency", type=click.IntRange(1, 1000), default=8, help="The most runs that this daemon works on at once."
)
@click.option(
    "--drain", type=_seconds, metavar="DURATION", default="60s", help="How long runs get to finish after SIGTERM."
)
@click.option(
    "--worker-timeout",
    type=_seconds,
    metavar="DURATION",
    default="30s",
    help="On PostgreSQL, how long a daemon may be silent before another takes over its runs.",
)
@click.option(
    "--listen", type=_address, metavar="[HOST:]PORT", help="Serve the pages and the API. Default host: 127.0.0.1."
)
@click.option("--public-url", type=_web_url, metavar="URL", help="Where people reach the pages, for links in messages.")
@click.option("--once", is_flag=True, help="Run what is due, send what waits, and exit: 1 if anything failed.")
def command(**flags: Any) -> None:
    """Run the committed schedules. It logs JSON lines to standard error.

    A new commit is applied only if it has a cronograph.yaml or a workflow, and passes lint and its tests. The tests get
    none of the daemon's secrets. A commit whose dependencies are not installed is applied once they are. The file .env
    is read again before each run and delivery. On SQLite, a state folder takes only one daemon.

    --signed uses the GPG keyring and git settings of the daemon's user, and checks only the newest commit. After you
    add a key, restart the daemon to have a rejected commit checked again.

    --once runs each schedule's newest slot, if that is younger than its catch_up, and the schedules that come after it.
    Older slots are skipped. It waits up to 30 seconds for a retry, a message or a batch, and leaves the rest for the
    next start. It stays for a batch only if the next start is likely to be too late. Its last log line lists the
    failures.

    On PostgreSQL, the first daemon to check a commit applies it for all. Give each the same --repo, --ref and
    --concurrency. A daemon that starts on an empty database takes it for a new one, so restore a backup first. In the
    same way, --once with no ledger takes itself for the first start.
    """
    if flags["once"] and flags["listen"]:
        raise click.UsageError("--once exits when its work is done, so it cannot --listen. Leave one of them out.")
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):  # before the slow imports
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    from runner.cli.options import root
    from runner.core import events
    from runner.core.disk import no_room_hint
    from runner.core.errors import CronographError
    from runner.daemon.logs import log_as_json
    from runner.tracing.collector import flush_traces

    log_as_json()
    code = 0
    try:
        from runner.daemon.main import Config, serve
        from runner.daemon.once import serve_once
        from runner.ledger.state import State

        # It claims the ledger with its first commit, which says whether there is such an environment.
        state, config = State(root(needed=False, anywhere=bool(flags["url"])), claims=False), Config(**flags)
        if config.once:
            code = 0 if serve_once(state, config, stop) else 1
        else:
            serve(state, config, stop)
    except CronographError as error:
        events.error("daemon.refused", error=str(error))
        code = error.exit_code
    except Exception as error:  # noqa: BLE001 - the usual boundary would not write JSON
        events.error(
            "daemon.crashed", error=f"{error} {no_room_hint(error)}".rstrip(), traceback=not isinstance(error, OSError)
        )
        code = 1
    flush_traces()
    logging.shutdown()
    os._exit(code)  # a run that outlasted the drain would hold the process, and it resumes at the next start
