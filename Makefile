PYTHON ?= python3
VENV ?= .venv
# What `make test` installs beside telin.
EXTRAS ?= dev
# Where torch comes from; CONTRIBUTING.md says how a Linux laptop avoids the CUDA build.
TORCH_INDEX ?=

SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
# Compiling every module takes half of an install's time. Python compiles those that are used, and must keep them.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE
LOWEST := $(VENV)/lowest
PYTEST := -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile
SYSTEMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc
PYTHONS := 3.11 3.12 3.13

# Not every shell expands the ~ of PDFS=~/papers.
home = $(patsubst ~/%,$(HOME)/%,$(1))

# A half-made environment must not count as one.
.DELETE_ON_ERROR:
.PHONY: setup run test quick stress lowest wheels

setup: $(VENV)/.installed-$(EXTRAS)

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "telin needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-$(EXTRAS): pyproject.toml | $(VENV)/pyvenv.cfg
	$(if $(TORCH_INDEX),$(BIN)/python -m pip install torch torchvision --index-url "$(TORCH_INDEX)")
	$(INSTALL) --editable ".[$(EXTRAS)]"
	@touch $@ $(VENV)/.installed

# The samples and a user's own papers never share a workspace.
run: $(VENV)/.installed
	$(BIN)/telin run $(if $(PDFS),"$(call home,$(PDFS))" --out out/papers,data/samples/pdfs --out out/sample) $(if $(TAXONOMY),--taxonomy "$(call home,$(TAXONOMY))")

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python $(PYTEST)

quick: setup
	$(BIN)/python $(PYTEST) -m "not slow"

# Damaged PDFs and killed runs: minutes of work, so not among the tests.
stress: setup
	$(BIN)/python -m tests.stress

# The tests, with the oldest release of each library that pyproject.toml allows.
lowest: setup
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet pyproject.toml --extra train --extra ray --resolution lowest-direct --no-deps > $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt --editable ".[dev,ray]"
	$(LOWEST)/$(SCRIPTS)/python $(PYTEST)

# Whether the default install needs no compiler. pip takes a newer release that has only its source, so the
# releases must be the same with and without that choice.
wheels: setup
	@for system in $(SYSTEMS); do for python in $(PYTHONS); do \
		pins="$(BIN)/uv pip compile --quiet --no-header --no-annotate pyproject.toml"; \
		pins="$$pins --python-platform $$system --python-version $$python"; \
		$$pins --only-binary :all: > $(VENV)/wheels.txt && $$pins | diff $(VENV)/wheels.txt - || exit 1; \
		echo "$$system, Python $$python: resolves"; \
	done; done
