VERSION := $(shell cat .python-version)
BIN := .venv/bin
LOWEST := .venv-lowest

# Succeeds for a Python of that version which can make a venv with pip in it.
FITS := -c 'import ensurepip, sys; sys.exit(not sys.version.startswith("$(VERSION)."))' 2>/dev/null
CANDIDATES = $(if $(PYTHON),"$(PYTHON)",python$(VERSION) python3 python \
	"$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/$(VERSION)*/bin/python \
	"$$(uv python find --system $(VERSION) 2>/dev/null)")
FIND = for each in $(CANDIDATES); do "$$each" $(FITS) && echo "$$each" && break; done
FOUND = $(or $(shell $(FIND)),$(error $(NO_PYTHON)))

define NO_PYTHON
Python $(VERSION) was not found$(if $(PYTHON), at $(PYTHON)), and PettingZoo runs on no later one. Get it with one of:
    uv python install $(VERSION)
    pyenv install $(VERSION)
    brew install python@$(VERSION)
    apt install python$(VERSION)-venv
or from https://www.python.org/downloads/. If it is not on your PATH, add PYTHON=/path/to/python
endef

.PHONY: install train test format soak golden lowest

install: .venv/installed

# A .venv of another Python, or one whose Python is gone, is made anew.
ifeq ($(shell test -x $(BIN)/pip && $(BIN)/python $(FITS) && echo fits),)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	"$(FOUND)" -m venv --clear .venv

# rts_gym/__init__.py has the version.
.venv/installed: .venv/pyvenv.cfg pyproject.toml constraints.txt rts_gym/__init__.py
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[train,cluster,video,dev]"
	touch $@

train: install
	$(BIN)/python train.py $(ARGS)

test: install
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --quiet --numprocesses 2

# Ten million random steps with bounds checks. ARGS="--soak-seed 1" plays others.
soak: install
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --quiet --capture no tests/reliability/soak.py \
		--soak-steps 10000000 $(ARGS)

# After a deliberate change to the games. Read the diff.
golden: install
	$(BIN)/pytest --quiet --regenerate -k golden tests/game tests/reliability

# The tests, and a long masked training, at the lowest versions that pyproject.toml allows.
lowest:
	"$(FOUND)" -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --constraint constraints.txt uv hatchling hypothesis pytest
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --upgrade --resolution lowest-direct \
		--editable ".[train,cluster,video]"
	$(LOWEST)/bin/pytest --quiet --masked-steps 100000 $(ARGS)

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
