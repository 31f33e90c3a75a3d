PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
BENCHMARKS ?= build items trace check corners html exports text fetch xml serve site growth width readers

.PHONY: help demo test lint drill bench pins

help: ## List these targets
	@grep -E '^[a-z]+:.*##' Makefile | sed -E 's/:.*## /\t/'

demo: .venv/installed samples/preferences.db ## Build samples/ into samples/reqs2ttl-data and ask a question
	$(BIN)/reqs2ttl build --config samples/reqs2ttl.toml --data samples/reqs2ttl-data
	$(BIN)/reqs2ttl query --data samples/reqs2ttl-data --format table 'SELECT ?text { ?r rq:hasId "0002" ; rq:hasContent ?text }'

test: .venv/installed-dev .peers/strictdoc/bin/strictdoc ## Run the tests
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/installed-dev ## Run ruff, mypy and import-linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

drill: .venv/installed-dev ## Run the long fault drills
	$(BIN)/pytest -m drill -rP

bench: .venv/installed-dev ## Measure beside the peers; BENCHMARKS=build runs one
	set -e; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name $(OPTIONS); done

pins: ## Write constraints.txt anew, from the newest versions that pyproject.toml allows
	rm -rf .peers/pins && $(PYTHON) -m venv .peers/pins
	.peers/pins/bin/pip install --quiet --editable '.[dev]'
	.peers/pins/bin/pip freeze --exclude-editable > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev]'
	touch $@

# The tests import our ReqIF with it. Its pins clash with ours, so it has an environment of its own.
.peers/strictdoc/bin/strictdoc:
	$(PYTHON) -m venv .peers/strictdoc
	.peers/strictdoc/bin/pip install --quiet strictdoc==0.33.0

samples/preferences.db: samples/preferences.sql
	rm -f $@
	$(PYTHON) -c "import sqlite3; sqlite3.connect('$@').executescript(open('$<', encoding='utf-8').read())"
