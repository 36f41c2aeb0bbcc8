PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, each of which would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-postgres test-model test-live bench train lint install

run: install
	$(BIN)/giftgenius

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist worksteal

# The store, migration, two-process and kill tests, on the server in TEST_POSTGRES_URL.
test-postgres: .venv/dev-installed
	@test -n "$$TEST_POSTGRES_URL" || { echo "Set TEST_POSTGRES_URL to a server where databases may be created."; exit 1; }
	$(BIN)/pytest -n 2 tests/data/test_database.py tests/data/test_catalog.py tests/agent/test_approval.py \
		tests/agent/test_conversations.py tests/agent/test_visitors.py tests/tools/test_checkout.py tests/tools/test_people.py

# Against real services. Each test runs when its setting is given, and otherwise says what it needs.
test-live: .venv/dev-installed
	$(BIN)/pytest tests/live

bench: .venv/dev-installed .venv-frameworks/installed
	$(BIN)/python -m bench $(ONLY)

# Whole conversations against the server in OPENAI_BASE_URL and GIFTGENIUS_MODEL.
test-model: install
	$(BIN)/giftgenius eval --suite requests

# After a change to the sentences in data/talk.
train: .venv/dev-installed
	$(BIN)/python -m agent.models.builtin.learned.train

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

.venv/dev-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	touch .venv/installed $@

.venv-frameworks/installed: bench/frameworks.txt
	$(PYTHON) -m venv .venv-frameworks
	.venv-frameworks/bin/pip install --requirement $<
	touch $@
