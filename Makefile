PYTHON ?= python3
BIN := .venv/bin
QUICK := $(BIN)/pytest --quiet -m "not slow"

.PHONY: demo quick quick-front quick-back test lint

demo: .venv/installed
	$(BIN)/wrenchgraph demo

# One half for each of two cores.
quick: .venv/installed
	@$(MAKE) --no-print-directory --jobs 2 quick-front quick-back

quick-front:
	$(QUICK) tests/wrenchgraph

quick-back:
	$(QUICK) --ignore tests/wrenchgraph

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
