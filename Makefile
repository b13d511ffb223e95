PYTHON ?= python3
BIN := .venv/bin
# tests/quick.py groups the tests, so that one process has all that need Neo4j.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup

.PHONY: demo quick test lint

demo: .venv/installed
	$(BIN)/wrenchgraph demo

quick: .venv/installed
	$(PYTEST) --quiet -m "not slow"

test: .venv/installed
	$(PYTEST)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
