PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: report test lab refresh bench bench-tables lint

report: $(READY)
	$(BIN)/course-report build $(OPTIONS)

test: $(READY)
	$(BIN)/python -m pytest $(OPTIONS)

lab: $(READY)
	$(BIN)/jupyter lab $(OPTIONS)

refresh: $(READY)
	$(BIN)/course-report refresh $(OPTIONS)

bench: $(READY)
	$(BIN)/python tests/benchmarks/run.py $(OPTIONS)

bench-tables: $(READY)
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python tests/benchmarks/real_tables.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test,lint]"
	touch $@
