PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
# mypy and makemigrations load the settings, which must not touch a real installation.
SCRATCH := JUDGE_REGISTRY_HOME=.venv/scratch DATABASE_URL=
# The tests and benchmarks start many processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo run test test-all lint bench pins

demo: $(READY)
	@$(BIN)/judge-registry serve --demo $(ARGS)

run: $(READY)
	@$(BIN)/judge-registry serve $(ARGS)

test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 6 --dist loadfile --no-loadscope-reorder $(ARGS)

# With the slow tests, which need Redis, nginx and, for some, DATABASE_URL.
test-all: $(READY)
	$(MAKE) test ARGS="-m '' $(ARGS)"

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run

bench: $(READY)
	$(BIN)/python -m bench $(ONLY)

# Needs uv. Run it after a change to the dependencies in pyproject.toml.
pins:
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.15 \
		--no-annotate --custom-compile-command "make pins" --output-file requirements/dev.txt $(ARGS)

$(READY): pyproject.toml requirements/dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed: set PYTHON.")'
	@echo "Installing the pinned packages into .venv"
	@$(PYTHON) -m venv --clear .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --requirement requirements/dev.txt
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	@touch $@
