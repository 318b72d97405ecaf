"""Writes the files that are generated from the declarations. A test fails when the committed ones differ."""

from pathlib import Path

from runner.calendars.holiday_codes import LIST
from runner.kinds.registry import Registry
from runner.language.schemas import FILES, schema_text
from runner.lint.priced import INDEX
from scripts.holiday_codes import holiday_codes
from scripts.priced_models import priced_models
from scripts.reference import reference_pages
from scripts.surface import surface

ROOT = Path(__file__).parent.parent
PROMISED = ROOT / "tests" / "formats" / "surface.txt"


def generated() -> dict[Path, str]:
    schemas = {ROOT / "schemas" / f"{name}.json": schema_text(name, Registry()) for name in FILES}
    # Lines are only ever added, so that regenerating cannot hide a break.
    promised = sorted(surface().union(PROMISED.read_text("utf-8").splitlines()))
    pages = {ROOT / "docs" / "reference" / f"{name}.md": text for name, text in reference_pages().items()}
    return (
        schemas
        | pages
        | {
            LIST: holiday_codes(),
            INDEX: priced_models(),
            PROMISED: "\n".join(promised) + "\n",
        }
    )


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
