PYTHON ?= python3
BIN := .venv/bin

# The checker starts many interpreters. Without stored bytecode, each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: verify test lint docs certificates soundness

verify: .venv/installed
	$(BIN)/hsgd verify

test: .venv/installed
	$(BIN)/pytest -n auto

# Finds the paper's proofs anew and stores them; IDS="cone two-point.radius" chooses by prefix.
certificates: .venv/installed
	$(BIN)/python -m proofs_checks.lemmas
	$(BIN)/python -m proofs_checks.paper --anew $(IDS)

# Writes the pages of docs/ that restate the ledger and the list of tactics.
docs: .venv/installed
	$(BIN)/python -m proofs_checks.paper.reports.manual docs
	$(BIN)/python -m proofs_checks.search.tactics.catalogue docs/tactics.md

# Gives 10,000 random claims to both the prover and the counterexample search, on all cores.
soundness: .venv/installed
	$(BIN)/python -m benchmarks.soundness

lint: .venv/installed
	$(BIN)/pip install --quiet --editable ".[lint]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@
