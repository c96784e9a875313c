PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check paper bench

run: .venv/ready
	$(BIN)/python -m prunelab +experiment=pruners $(ARGS)

test: .venv/ready-dev
	$(BIN)/python -m pytest $(ARGS)

check: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

paper: .venv/ready
	$(BIN)/python -m experiments.paper

bench: .venv/ready
	$(BIN)/python -m experiments.bench.speed $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

.venv/ready-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@ .venv/ready
