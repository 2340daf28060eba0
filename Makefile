PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint

serve: .venv/.serving
	$(BIN)/lafz serve

test: .venv/.developing
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.developing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[training,ray,dev]'
	touch $@ .venv/.serving
