"""Writes the files that are generated from the declarations. A test fails when the committed ones differ."""

from pathlib import Path

from runner.spec.schemas import FILES, schema_text

ROOT = Path(__file__).parent.parent


def generated() -> dict[Path, str]:
    return {ROOT / "schemas" / f"{name}.json": schema_text(name) for name in FILES}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
