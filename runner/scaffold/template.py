"""The files in `templates/`. A blank is `<<name>>`, since Jinja, GitHub and the shell all claim `{` or `$`."""

import re
from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")


def template(name: str, /, **values: str) -> str:
    return re.sub(r"<<(\w+)>>", lambda blank: values[blank[1]], (TEMPLATES / name).read_text(encoding="utf-8"))
