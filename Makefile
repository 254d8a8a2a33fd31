PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve site test lint bench fuzz

serve: $(VENV)/.base
	$(BIN)/mkdocs serve $(ARGS)

site: $(VENV)/.base
	$(BIN)/mkdocs build --strict

test: $(VENV)/.dev
	$(BIN)/pytest -n auto $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python tests/bench/run.py $(CORPUS) $(ARGS)

fuzz: $(VENV)/.dev
	$(BIN)/pip install --quiet atheris
	$(BIN)/python tests/fuzz/parsers.py -max_total_time=600 $(ARGS)

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.base
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test,lint,peers]'
	touch $@
