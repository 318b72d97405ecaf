# The tools come from .venv, so the hooks use the versions that CI does: make install && .venv/bin/pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^(runner/|pyproject\.toml$)
        pass_filenames: false
      - id: import-linter
        name: import-linter
        entry: .venv/bin/lint-imports --no-logo
        language: system
        files: ^(runner/|pyproject\.toml$)
        pass_filenames: false
      - id: cronograph-lint
        name: cronograph lint
        entry: .venv/bin/cronograph lint --strict
        language: system
        always_run: true # deleting a file can break a graph, and a deletion matches no pattern
        pass_filenames: false
