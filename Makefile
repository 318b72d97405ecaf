PYTHON ?= python3
BIN := .venv/bin

.PHONY: brief test quick check bench install generated docs constraints

brief: install ## Write a morning brief now
	@$(BIN)/cronograph schedules trigger morning-brief

test: install ## Run the tests
	$(BIN)/pytest -q -n auto

quick: check ## Run the checks, and the tests that need no server, browser or model
	$(BIN)/pytest -q -n auto --quick -r fE

check: install ## Lint the code and the graphs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/cronograph lint --strict

bench: install ## Measure speed beside other tools, on Linux
	@$(BIN)/python -m benchmarks.speed

install: .venv/installed ## Only set up .venv

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Cronograph needs Python 3.11 or later. Name one: make PYTHON=python3.13")'
	@echo "Setting up .venv. The first time takes a minute or two." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[dev]"
	@touch $@

generated: install ## Rewrite schemas/, the reference and the list of what is promised
	$(BIN)/python -m scripts.generate

docs: .venv/docs-installed ## Build the manual as a site, in site/
	$(BIN)/zensical build --clean --strict
	@echo "To read and search it, run: $(BIN)/zensical serve"

.venv/docs-installed: .venv/installed
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[docs]"
	@touch $@

constraints: .venv/docs-installed ## Pin the versions that are in .venv
	$(BIN)/pip list --format freeze --exclude cronograph --exclude pip --exclude setuptools > constraints.txt
