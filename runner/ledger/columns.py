"""Column types. All free text passes through these two, so this is where secrets are kept out of stored state."""

import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from runner.base.secrets import may_hold_a_secret, redact

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Instant(sa.TypeDecorator[datetime]):
    """Microseconds since the epoch, because SQLite drops a time's offset."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


class Prose(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else _UNSTORABLE.sub("\ufffd", redact(value))


class Json(sa.TypeDecorator[Any]):
    """As text on both databases: PostgreSQL's own type reorders keys and refuses some strings."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        if value is None:
            return None
        if may_hold_a_secret(text := _as_json(value)):
            text = _as_json(redact(value))
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else json.loads(value)
