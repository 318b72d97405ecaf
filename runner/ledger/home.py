"""Where the state folder is. A plan asks too, so this imports no database library.

Cronograph keeps its state in `.cronograph/` at the root of the repo, unless `CRONOGRAPH_HOME` names another folder.
Downloaded models are in your user's cache folder instead.

| Path | What it holds |
|---|---|
| `ledger.db` | The SQLite ledger, with the runs, their costs, the seen items, the deliveries and the daemon's queue. |
| `out/` | The files that were delivered to a relative path. |
| `checkouts/` | The files of the commits that the daemon runs. |
| `mirror.git` | A copy of the git remote that the daemon follows. |
| `cache/` | What sources keep between runs, such as a remote repository. |
| `token` | The dashboard's token, if the daemon had to make one. |
"""

from pathlib import Path

from runner.core.environment import environment
from runner.security.secrets import load_environment


def find_home(root: Path, named: Path | None = None) -> Path:
    """It loads the root's `.env`, which may name the folder."""
    load_environment(root)
    return (named or Path(environment().get("CRONOGRAPH_HOME") or root / ".cronograph")).expanduser().absolute()
