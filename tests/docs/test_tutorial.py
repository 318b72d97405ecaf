"""Follows docs/tutorial.md from `git init` on. The feed, the model and the mail server are on loopback."""

import json
import os
import signal
import subprocess
import time

import pytest

from tests.docs.manual import apply, blocks, commands, read
from tests.docs.terminal import Terminal, fits
from tests.support.mail import serve_mail
from tests.support.models import Answer
from tests.support.news import feed, story
from tests.support.web import serve

STORIES = {
    "ferry": ("Ferry times change", "From May the first ferry leaves at six."),
    "library": ("Library reopens", "The town library opens again on 9 March."),
    "market": ("Market moves indoors", "The Saturday market is in the hall until spring."),
}
MORE = " The town office asks everyone to plan for the change, and says that it will answer questions at its desk."
# What these print depends on how far the daemon has come.
CATCHING_UP = ("cronograph runs list", "cronograph schedules list")


def summary(prompt):
    return Answer(next(text for title, text in STORIES.values() if title in prompt), usage=(150, 20))


def listing_models(handler):
    """`doctor` asks the provider for its models."""

    class Listing(handler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"data": [{"id": "claude-haiku-4-5"}]}')

    return Listing


def soon(shown, look):
    give_up = time.monotonic() + 120
    while not fits(shown, printed := look()):
        assert time.monotonic() < give_up, printed
        time.sleep(0.5)


def without_skipped(listing):
    """On a busy machine a run outlasts its ten seconds, and the next slot is skipped."""
    return "".join(line for line in listing.splitlines(keepends=True) if " skipped " not in line)


def as_text(mail):
    return f"Subject: {mail.message['Subject']}\n\n{mail.body('plain')}"


@pytest.fixture
def mail():
    with serve_mail() as server:
        yield server


@pytest.fixture
def terminal(tmp_path, model, mail):
    """The environment wins over the page's .env."""
    model.answer, model.RequestHandlerClass = summary, listing_models(model.RequestHandlerClass)
    stories = [
        story(title, f"https://news.example.com/{name}", text=text + MORE) for name, (title, text) in STORIES.items()
    ]
    with serve({"/feed": feed("News", *stories)}) as site:
        yield Terminal(tmp_path, FEED_URL=f"{site.url}/feed", MAIL_URL=mail.url(), XDG_CACHE_HOME=str(tmp_path / "c"))


@pytest.fixture
def start(terminal, tmp_path):
    """Starts a command in the second terminal."""
    started = []

    def start(command):
        with (tmp_path / "daemon.log").open("w") as log:
            options = {"cwd": terminal.folder, "env": terminal.environment, "start_new_session": True}
            started.append(subprocess.Popen(command.split(), stdout=log, stderr=log, **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_the_tutorial_goes_as_written(terminal, start, model, mail, tmp_path):
    install, *steps = blocks(read("docs/tutorial.md"))
    assert install.text.startswith("git clone")
    log, daemon, mails = tmp_path / "daemon.log", None, 0
    for block in steps:
        if block.path:
            apply(block, terminal.folder)
        elif block.text.startswith("Subject: "):
            soon(block.text, lambda place=mails: as_text(mail.mails[place]) if mail.mails[place:] else "")
            mails += 1
        else:
            assert block.language == "console", f"nothing checks the block on line {block.line}"
            for command, shown in commands(block):
                if command.startswith("cronograph daemon"):
                    daemon = start(command)
                    soon(shown, log.read_text)
                elif command.startswith(CATCHING_UP):
                    soon(shown, lambda command=command: without_skipped(terminal.run(command)[1]))
                else:
                    terminal.expect(command, shown)
    daemon.send_signal(signal.SIGINT)
    assert daemon.wait(120) == 0
    assert (len(mail.mails), mails, len(model.requests)) == (2, 2, 5)
    [delivered] = [run for run in json.loads(terminal.run("cronograph runs list --json")[1]) if run["deliveries"]]
    merged = terminal.run("git rev-parse ':/^Try it every'")[1].strip()
    assert (delivered["trigger"], delivered["commit"], delivered["dirty"]) == ("schedule", merged, False)


@pytest.mark.parametrize(
    ("shown", "printed", "fit"),
    [
        ("Run 3f9a1c2b7d40 took 2s on 2027-01-04", "Run 0123456789ab took  14s on 2030-06-01\n", True),
        ("a\n...\nd ... f", "a\nb\nc\nd e f", True),
        ("cost $0.00075", "cost $0.00076", False),
        ("3 model calls", "2 model calls", False),
        ("a", "a\nb", False),
        ("", "Error", False),
    ],
)
def test_only_ids_and_times_may_differ_from_what_a_page_shows(shown, printed, fit):
    assert fits(shown, printed) == fit
