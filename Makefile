PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export NO_MKDOCS_2_WARNING := 1

# From npm. Neither is part of the product.
BIOME_VERSION := 2.6.11
MERMAID_VERSION := 11.17.2
BIOME := .cache/biome-$(BIOME_VERSION)/node_modules/.bin/biome
MERMAID := .cache/mermaid-$(MERMAID_VERSION).min.js

.PHONY: serve site test lint format mermaid bench compare fuzz

serve: $(VENV)/.base
	$(BIN)/mkdocs serve $(ARGS)

site: $(VENV)/.base
	$(BIN)/mkdocs build --strict

# A file's tests share its builds, so they stay on one worker. In their own order, the slow browser tests come first.
test: $(VENV)/.dev
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(VENV)/.dev $(BIOME)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) check --error-on-warnings

format: $(VENV)/.dev $(BIOME)
	$(BIN)/ruff format .
	$(BIOME) format --write

# The library that Material would fetch for an author's diagram, which one browser test serves in its place.
mermaid: $(MERMAID)

bench: $(VENV)/.dev
	$(BIN)/python tests/bench/run.py $(CORPUS) $(ARGS)

compare: $(VENV)/.dev
	$(BIN)/python tests/compare/run.py $(or $(BASE),HEAD) $(CORPUS) $(ARGS)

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

$(BIOME):
	npm install --silent --no-save --ignore-scripts --prefix .cache/biome-$(BIOME_VERSION) @biomejs/biome@$(BIOME_VERSION)

# The bundle needs none of the package's dependencies.
$(MERMAID):
	mkdir -p .cache
	npm pack --silent --pack-destination .cache mermaid@$(MERMAID_VERSION)
	rm -f .cache/mermaid-*.min.js
	tar -xzOf .cache/mermaid-$(MERMAID_VERSION).tgz package/dist/mermaid.min.js >$@.part
	rm .cache/mermaid-$(MERMAID_VERSION).tgz
	mv $@.part $@
