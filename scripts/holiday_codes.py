"""The list that lint checks `holidays` against, from the library."""

import json

import holidays
from holidays.registry import COUNTRIES


def holiday_codes() -> str:
    names = {
        code: [name, *(alias for alias in aliases if len(alias) <= 3)] for name, code, *aliases in COUNTRIES.values()
    }
    lines = [
        f"{json.dumps(code)}: {json.dumps({'names': names[code], 'subdivisions': parts}, ensure_ascii=False)}"
        for code, parts in sorted(holidays.list_supported_countries(include_aliases=False).items())
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"
