"""Who is at the command line."""

import getpass
import os

# On a server or in CI everyone shares one account, and these name the person behind it.
_BEHIND_THE_ACCOUNT = ("GITHUB_TRIGGERING_ACTOR", "GITLAB_USER_LOGIN", "SUDO_USER")


def current_user() -> str:
    """Nothing proves it: whoever can run a command can set these."""
    try:
        return next(filter(None, map(os.environ.get, _BEHIND_THE_ACCOUNT)), None) or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
