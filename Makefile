PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint play bench docs fuzz

demo: .venv/installed
	@$(BIN)/gas demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

lint: .venv/installed-dev
	$(BIN)/ruff .
	$(BIN)/black --check -q .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python docs/reference/refresh.py

fuzz: .venv/installed-dev
	GAS_FUZZ_RUNS=2000 $(BIN)/pytest -q -n 2 tests/fuzz tests/model tests/properties
	GAS_FUZZ_RUNS=400 $(BIN)/pytest -q -n 2 tests/differential

play: .venv/installed-dev
	$(BIN)/python examples/pygame_arena.py

# The peer brings Django and Twisted with it, so it has an environment of its own.
bench: .venv-bench/installed
	.venv-bench/bin/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e ".[dev]"
	@touch $@

.venv-bench/installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q -e ".[net]" "evennia==2.0.1"
	@touch $@
