PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint studio install constraints docs

run: install  ## Open a chat
	@$(BIN)/wakeful chat

test: .venv/dev  ## Run the tests
	$(BIN)/pytest -n 2 -rfEs

lint: .venv/dev  ## Check style, types and the floors
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

studio: .venv/dev  ## Serve the graphs to LangGraph Studio
	LANGGRAPH_CLI_NO_ANALYTICS=1 $(BIN)/langgraph dev

docs: .venv/dev  ## Fill the generated parts of the docs
	$(BIN)/python docs/generate.py

install: .venv/installed

constraints: $(BIN)/uv  ## Pin the dependencies again, after a change to pyproject.toml
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Wakeful needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable .
	@touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
