"""Named tokens for the dashboard and the API. The settings give each a role, and the environment its value."""

from collections import Counter
from collections.abc import Mapping

from runner.core.environment import variable
from runner.core.errors import RunError
from runner.kinds.fields import WORDS, Declared, choice, declare
from runner.security.secrets import REFERENCE, expand

ROLES = ("read", "approve", "operate")
"""Each may do all that those before it may."""
SHARED_VARIABLE = "CRONOGRAPH_TOKEN"
SAFE_LENGTH = 20


class Token(Declared):
    """A named token.

    Its value must differ from every other token's. Its role covers all schedules, but does not bind the command line or
    whoever can merge a change to `tokens`. The role `operate` can trigger a schedule with other inputs, and so choose
    any URL or path that the workflow takes from one.

    A new value in `.env` ends the old token and its sign-ins at once. Removing the entry ends them when the daemon
    applies that commit.
    """

    role: str = declare(
        choice(*ROLES),
        "`read` sees everything. `approve` also answers approvals. `operate` also starts and stops runs, and pauses"
        " schedules.",
    )
    token: str = declare(WORDS, f"`${{NAME}}`, a variable with at least {SAFE_LENGTH} characters.", "credential")


def token_values(tokens: Mapping[str, Token]) -> tuple[dict[str, str], dict[str, str]]:
    """By name, the values of those that can be used, and why each of the others cannot."""
    values, faults = {}, {}
    for name, declared in tokens.items():
        try:
            values[name] = expand(declared.token)
        except RunError as error:
            faults[name] = error.message
    uses = Counter([*values.values(), variable(SHARED_VARIABLE).strip()])
    for name, value in values.items():
        if not REFERENCE.fullmatch(tokens[name].token):
            faults[name] = "It must be written as `${NAME}`, with nothing around it."
        elif len(value) < SAFE_LENGTH:
            faults[name] = f"It has fewer than {SAFE_LENGTH} characters."
        elif uses[value] > 1:
            faults[name] = "Another token has the same value."
    return {name: value for name, value in values.items() if name not in faults}, faults
