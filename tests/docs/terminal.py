"""Runs a page's commands in a shell, and holds what they print against what the page shows."""

import os
import re
import subprocess
from pathlib import Path

from tests.support.project import COMMAND

# What differs from one run to the next. Amounts, counts and words must be as shown.
_VARYING = {
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) )?\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*Z?(?: CES?T)?)?": "<time>",
    r"\b[0-9a-f]{7,40}\b": "<id>",
    r"(?<![\w$.])(?:\d+m )?\d+(?:\.\d+)? ?m?s\b": "<duration>",
    r"[ \t]+": " ",
}


def _steady(text):
    for pattern, stand_in in _VARYING.items():
        text = re.sub(pattern, stand_in, text)
    return "".join(f"{line.strip()}\n" for line in text.strip().splitlines())


def fits(shown, printed):
    """A line of `...` stands for any lines, and `...` within a line for any text in it."""
    parts = (
        "(?:.*\n)*" if line == "...\n" else ".*".join(map(re.escape, line.split("...")))
        for line in _steady(shown).splitlines(keepends=True)
    )
    return bool(re.fullmatch("".join(parts), _steady(printed)))


class Terminal:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.environment = os.environ | {"PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}", **variables}

    def run(self, command):
        """The exit code, and both streams. A `cd` lasts."""
        script = f'{command}\ncode=$?; printf "\\0%s" "$PWD"; exit $code'
        done = subprocess.run(
            ["sh", "-c", script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        printed, _, folder = done.stdout.rpartition("\0")
        self.folder = Path(folder)
        return done.returncode, printed

    def expect(self, command, shown):
        """Only a command under which the page shows a finding may fail."""
        code, printed = self.run(command)
        assert fits(shown, printed), f"$ {command}\n{printed}"
        assert code == bool(re.search(r"(?m)^\S+:\d+:\d+: (?!warning)", shown)), f"$ {command}\n{printed}"
