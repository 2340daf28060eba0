PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(shell find service -name '*.[ch]')
BUILD := pyproject.toml hatch_build.py $(KERNELS)

.PHONY: serve test lint

serve: .venv/.serving
	$(BIN)/lafz serve

test: .venv/.developing
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(KERNELS)
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.developing: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[training,ray,dev]'
	touch $@ .venv/.serving
