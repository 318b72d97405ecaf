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

A new state folder can be read only by its owner, and git ignores it. A folder that already exists keeps its
permissions. Nothing in it is encrypted, and whoever can see a run can read its prompts, unless `keep_messages` is off.

The folder and the ledger hold the files that daemons run. Whoever can write to either can run code on every daemon, and
`--signed` does not prevent that.
"""

from pathlib import Path

from runner.core.environment import variable
from runner.security.secrets import load_environment


def find_home(root: Path, named: Path | None = None) -> Path:
    """It loads the root's `.env`, which may name the folder."""
    load_environment(root)
    return (named or Path(variable("CRONOGRAPH_HOME") or root / ".cronograph")).expanduser().absolute()
