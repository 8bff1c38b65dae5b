PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Where torch comes from; the README says how a Linux laptop avoids the CUDA build.
TORCH_INDEX ?=

# Not every shell expands the ~ of PDFS=~/papers.
home = $(patsubst ~/%,$(HOME)/%,$(1))

.PHONY: setup run test stress

setup: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "telin needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(if $(TORCH_INDEX),$(BIN)/python -m pip install torch torchvision --index-url "$(TORCH_INDEX)")
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@

# The samples and a user's own papers never share a workspace.
run: setup
	$(BIN)/telin run $(if $(PDFS),"$(call home,$(PDFS))" --out out/papers,data/samples/pdfs --out out/sample) $(if $(TAXONOMY),--taxonomy "$(call home,$(TAXONOMY))")

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

# Damaged PDFs and killed runs: minutes of work, so not among the tests.
stress: setup
	$(BIN)/python -m tests.stress
