PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench screenshots constraints setup

demo: setup
	$(BIN)/relnotes-tui --demo

test: setup
	$(BIN)/pytest -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# make bench FOLDER=path/to/notes ROUNDS=3 ONLY=browsing
bench: setup
	$(BIN)/python -m tests.bench.run $(FOLDER) --rounds $(or $(ROUNDS),5) $(if $(ONLY),--only $(ONLY))

screenshots: setup
	$(BIN)/python -m tests.scenes
	$(BIN)/pytest -q tests/tui/test_snapshots.py --snapshot-update

constraints: setup
	$(BIN)/uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --upgrade -o constraints.txt

# An installed wheel comes compiled; an editable install has to be.
setup: $(VENV)/installed
	@$(BIN)/python -m compileall -q model tui

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
