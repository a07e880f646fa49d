BIN := .venv/bin
PYTHON ?= python3

.PHONY: demo test lint protos chaos bench constraints

demo: .venv/ready
	$(BIN)/assay demo

test: .venv/ready
	scripts/install_servers.sh
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest -n 3 --dist worksteal
	$(BIN)/coverage combine --quiet

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

protos: .venv/ready
	$(BIN)/python scripts/generate_protos.py

constraints: .venv/ready
	$(BIN)/uv pip compile --quiet --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

.venv/ready: pyproject.toml constraints.txt
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/pip install --quiet --constraint constraints.txt uv)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	touch $@
