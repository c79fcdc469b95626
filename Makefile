PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint play survive skirmish web bench docs fuzz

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

survive: .venv/installed-dev
	$(BIN)/python -m examples.survivor

skirmish: .venv/installed-dev
	$(BIN)/python examples/pygame_skirmish.py

web: .venv/installed-dev examples/browser_game/node_modules
	$(BIN)/python -m examples.browser_game

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e ".[dev]"
	@touch $@

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund --silent
	@touch $@
