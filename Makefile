PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(shell find service -name '*.[ch]')
BUILD := pyproject.toml hatch_build.py $(KERNELS)
NPM_PACKAGES := react@18.3.1 react-dom@18.3.1 @microsoft/jest-sarif@1.0.0-beta.0

.PHONY: serve test lint

serve: .venv/.serving
	$(BIN)/lafz serve

test: .venv/.developing .venv/npm
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(KERNELS)
	$(BIN)/mypy
	$(BIN)/lint-imports

# React for the tests of lafz.js, and the schema of SARIF. Without npm, those tests are skipped.
.venv/npm: | $(BIN)/pip
	-cd .venv && for package in $$(npm pack --silent $(NPM_PACKAGES)); do \
	  mkdir -p npm && tar -xzf $$package -C npm --strip-components 1 && rm $$package; done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.developing: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[training,ray,dev]'
	touch $@ .venv/.serving
