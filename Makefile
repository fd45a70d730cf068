PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-bounds test-examples test-slurm test-kills paper lint bench help

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' Makefile | sed -E 's/:.*## /\t/' | expand -t 14

run: .venv/ready ## Evolve ten controllers, then compare them with the ceiling
	$(BIN)/python -m pipeline agent=neat ai=vector -m seed=0-9
	$(BIN)/python -m analysis

test: .venv/ready ## Run the tests
	$(BIN)/python -m pytest -n 2

test-bounds: .venv/ready ## Play every part again, compiled with bounds checks
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -n 2 tests/test_pinned.py tests/test_cmaes.py

test-examples: .venv/examples ## Run the examples that need PyTorch, pyribs or Optuna, and a notebook
	$(BIN)/python -m pytest -n 2 -m examples

test-slurm: .venv/ready ## Run sweeps on a one-node Slurm; needs root and Slurm's packages
	bash tests/slurm.sh $(BIN)/python

test-kills: .venv/ready ## Kill a sweep at 50 random moments, and compare it with one left alone
	$(BIN)/python tests/kills.py

paper: .venv/ready ## Reproduce the published tables
	$(BIN)/python -m analysis paper

lint: .venv/ready ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/ready .venv-peers/ready ## Time paclab beside its peers; ONLY=peers runs one section
	$(BIN)/python -m benchmarks $(ONLY)

.venv-peers/ready: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	touch $@

.venv/examples: .venv/ready examples/requirements.txt
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --requirement examples/requirements.txt
	touch $@

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
