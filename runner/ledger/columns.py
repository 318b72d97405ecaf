"""Column types. All free text passes through these, so this is where secrets are kept out of stored state."""

import functools
import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.content.values import map_strings
from runner.core.environment import variable
from runner.security.secret_forms import forms_of
from runner.security.secrets import hide, may_hold_a_secret, redact

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# No stored text has a lone surrogate of its own, so a feed or a model cannot forge this mark.
_MARK = re.compile("\ud800(\\w+):([0-9]+);")
_MARK_IN_JSON = "\\ud800"
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_microseconds(count: int) -> datetime:
    return _EPOCH + count * _MICROSECOND


class Instant(sa.TypeDecorator[datetime]):
    """Microseconds since the epoch, because SQLite drops a time's offset."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else microseconds(value)

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else from_microseconds(value)


class Prose(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else _UNSTORABLE.sub("\ufffd", redact(value))


class Json(sa.TypeDecorator[Any]):
    """As text on both databases: PostgreSQL's own type reorders keys and refuses some strings.

    A secret is stored as a mark that names its variable. It reads as `${NAME}`, or through `restored` as it was.
    `names` are the fields of a mapping that hold ids and names, which are stored as they are.
    """

    impl = sa.Text
    cache_ok = True

    def __init__(self, names: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.names = names

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        if value is None:
            return None
        text = _as_json(value)
        text = text if text.isascii() else _SURROGATE.sub("\ufffd", text)
        return (
            _as_json(self._mark(json.loads(text))).replace("\ud800", _MARK_IN_JSON) if may_hold_a_secret(text) else text
        )

    def _mark(self, value: Any) -> Any:
        mark = functools.partial(redact, spell=lambda secret: f"\ud800{secret.name}:{secret.form};")
        if not isinstance(value, dict):
            return mark(value)
        return {field: inner if field in self.names else mark(inner) for field, inner in value.items()}

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        if value is None:
            return None
        loaded = json.loads(value)
        return map_strings(loaded, lambda text: _MARK.sub(self._unmark, text)) if _MARK_IN_JSON in value else loaded

    def _unmark(self, mark: re.Match[str]) -> str:
        return f"${{{mark[1]}}}"


class Names(Json):
    """For what holds no data of a run, only what a repo's files spell."""

    cache_ok = True

    def _mark(self, value: Any) -> Any:
        return value


class _Restored(Json):
    cache_ok = True

    def _unmark(self, mark: re.Match[str]) -> str:
        """With the variable's value of today. If it is gone, the reference stays."""
        value = variable(mark[1])
        hide(mark[1], value)
        forms = forms_of(mark[1], value)[int(mark[2]) :]
        return (forms and forms[0][0]) or super()._unmark(mark)


def restored(column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """For state that a run goes on from, and never for showing."""
    return sa.type_coerce(column, _Restored())
