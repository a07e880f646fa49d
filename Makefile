BIN := .venv/bin
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable

# Every branch of these must be covered.
CORES := $(addprefix services/,assay_orchestrator/fold.py assay_orchestrator/steps.py assay_orchestrator/progress.py \
	assay_gate/decision.py)

.PHONY: demo test test-deploy lint protos check-protos check-coverage chaos bench constraints

demo: .venv/ready
	$(BIN)/assay demo

test: .venv/ready
	scripts/install_servers.sh
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest -n 3 --dist worksteal
	$(BIN)/coverage combine --quiet

test-deploy: .venv/ready
	scripts/install_servers.sh deploy
	$(BIN)/pytest -m deploy tests/deploy

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

protos: .venv/ready
	$(BIN)/python scripts/generate_protos.py

check-protos: .venv/ready
	scripts/install_servers.sh
	PATH="$$PATH$$(printf ':%s' .tools/*/bin)" buf lint
	$(BIN)/python scripts/generate_protos.py --check

check-coverage:
	$(BIN)/coverage report --fail-under 95
	$(BIN)/coverage report --fail-under 100 $(CORES)

chaos: .venv/ready
	scripts/install_servers.sh
	$(BIN)/python -m tests.chaos.storm --kills 1000

bench: .venv/ready
	scripts/install_servers.sh
	$(INSTALL) '.[dev,bench]'
	$(BIN)/python -m tests.bench

constraints: .venv/ready
	$(BIN)/uv pip compile --quiet --upgrade --all-extras --universal --python-version $(PYTHON_VERSION) \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt

$(BIN)/uv: .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv

.venv/ready: pyproject.toml constraints.txt $(BIN)/uv
	$(INSTALL) '.[dev]'
	touch $@
