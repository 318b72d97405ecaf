"""A schedule would send to production's targets from another environment.

The other environment keeps the schedule's `deliver`, or it says nothing about the schedule and so keeps its `alert`. A
`file` target with a relative path does not count, because it lands in that environment's own state folder. If the
target is right, as when `${SLACK_URL}` differs between the environments, repeat it for that environment or silence the
warning.
"""

from typing import Any

from runner.language.schedule import Schedule
from runner.language.validation import Problem
from runner.lint.context import Context, Problems

STAGE = "warning"
APPLIES_TO = Schedule
_PRODUCTION = ("production", "prod", "live")


def check(schedule: Schedule, context: Context) -> Problems:
    """Where no environment is named as production, that is what runs with none."""
    names = context.repo.environments
    if context.repo.environment or not names or schedule.environments.keys() - set(names):
        return
    said = {name: schedule.environments.get(name) or {} for name in names}
    production = [said[name] for name in names if name.lower() in _PRODUCTION] or [{}]
    others = [name for name in names if name.lower() not in _PRODUCTION and said[name].get("enabled", schedule.enabled)]
    for key in ("deliver", "alert"):
        own = _places(schedule.data.get(key, []))
        if not any(
            place in own for fields in production for place in _places(fields.get(key, schedule.data.get(key, [])))
        ):
            continue
        # Whoever has redirected the answers and kept the alerts most likely wants them.
        if keeping := [name for name in others if (key not in said[name] if key == "deliver" else not said[name])]:
            others = [name for name in others if name not in keeping]
            message = f"In {' and '.join(keeping)}, this sends to production's targets."
            hint = f"Give it `environments: {{{keeping[0]}: {{{key}: [...]}}}}`, or `enabled: false` there."
            yield Problem((key,), message, hint, on_key=True)


def _places(targets: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A relative file is left out, as it lands in the environment's own state folder."""
    return [
        {key: value for key, value in target.items() if key not in ("name", "title", "output", "when")}
        for target in targets
        if target.get("file", "/").startswith(("/", "~"))
    ]
