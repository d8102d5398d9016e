PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv-lowest

.PHONY: install train test format soak golden lowest

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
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
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --constraint constraints.txt uv hatchling hypothesis pytest
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --upgrade --resolution lowest-direct \
		--editable ".[train,cluster,video]"
	$(LOWEST)/bin/pytest --quiet --masked-steps 100000 $(ARGS)

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
