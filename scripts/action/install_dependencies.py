"""Installs the `dependencies` of the repo in the given folder into this environment. That runs code of its choice."""

import subprocess
import sys
from pathlib import Path

from runner.core.installation import with_own_bounds
from runner.language.repo import Repo
from runner.runs.dependencies import declared

if requirements := declared(Repo(Path(sys.argv[1]).resolve())):
    pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    sys.exit(subprocess.run([*pip, "--", *with_own_bounds(requirements)], check=False).returncode)
