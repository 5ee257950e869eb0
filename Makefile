# Every target sets up what it needs under .venv/: with micromamba, mamba or conda if one is on
# the PATH, otherwise with venv and pip.
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
ENV := $(CURDIR)/.venv/dev
PYTHON := $(ENV)/bin/python

.PHONY: demo test lint docs check-package benchmark

demo: $(ENV)/.ready
	@$(PYTHON) docs/examples/quickstart.py

test: $(ENV)/.ready
	$(PYTHON) -m pytest -q -n auto

lint: $(ENV)/.ready
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy

docs: $(ENV)/.ready
	NO_MKDOCS_2_WARNING=1 $(PYTHON) -m mkdocs build --strict

check-package: $(ENV)/.ready
	scripts/check_package.sh "$(PYTHON)"

$(ENV)/.ready: environment.yml pyproject.toml
	rm -rf "$(ENV)"
ifdef CONDA
	"$(CONDA)" env create --yes --quiet --prefix "$(ENV)" --file environment.yml
	$(PYTHON) -m pip install --quiet --no-deps --no-build-isolation --editable .
else
	python3 -m venv "$(ENV)"
	$(PYTHON) -m pip install --quiet --editable ".[dev]"
endif
	touch "$@"

include fixtures/r.mk

# Beside R if its environment can be built. ARGS="--help" lists the options.
benchmark: $(if $(CONDA),$(R_ENV),$(ENV))/.ready
	$(if $(CONDA),$(WITH_R) python,$(PYTHON)) -m scripts.benchmark $(ARGS)
