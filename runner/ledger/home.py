"""Where the state folder is. A plan asks too, so this imports no database library."""

from pathlib import Path

from runner.core.environment import environment
from runner.security.secrets import load_environment


def find_home(root: Path, named: Path | None = None) -> Path:
    """It loads the root's `.env`, which may name the folder."""
    load_environment(root)
    return (named or Path(environment().get("CRONOGRAPH_HOME") or root / ".cronograph")).expanduser().absolute()
