"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_SIGNS = "=+\\-@＝＋－＠"
_MONTH = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_STARTS_A_FORMULA = re.compile(rf"""[\t\r\n']|[\s"]*[{_SIGNS}#]""")
_NUMBER_OR_DATE = re.compile(rf"(?i)\s*(true|false)\s*|(?=.*\d)([\d\s.,:/%$€£¥()+-]|(?<=[\d.])[etz]|[ap]m|{_MONTH})+")
# In much of Europe a spreadsheet starts a new cell at a semicolon.
_FORMULA_INSIDE = re.compile(rf"""(?<=[;\t\r\n])(?=[ "]*[{_SIGNS}])""")


def text_cell(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would take it for a formula, a number or a date."""
    mark = "'" if _STARTS_A_FORMULA.match(text) or _NUMBER_OR_DATE.fullmatch(text) else ""
    return mark + _FORMULA_INSIDE.sub("'", text)


def number_cell(number: float | None) -> str:
    """Never with an exponent."""
    return "" if number is None else f"{number:.12f}".rstrip("0").removesuffix(".")


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()
