PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-model lint install

run: install
	$(BIN)/giftgenius

test: .venv/dev-installed
	$(BIN)/pytest -n 2

# Whole conversations against the server in OPENAI_BASE_URL and GIFTGENIUS_MODEL.
test-model: install
	$(BIN)/giftgenius eval --suite requests

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/dev-installed: .venv/installed
	$(BIN)/pip install --editable '.[dev]'
	touch $@
