# Each target sets up what it needs, in .venv and node_modules. For example: make run ARGS="--data my.csv"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint space rehearsal

run: $(VENV)/has-app
	$(BIN)/python app.py $(ARGS)

test: lint $(VENV)/has-test-tools
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/has-dev node_modules/has-linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	node_modules/.bin/eslint --max-warnings 0 demo san_core

space: $(VENV)/has-app
	$(BIN)/python -m scripts.upload_space $(NAME) $(if $(filter-out 0,$(STATIC)),--static) $(if $(MODEL),--model "$(MODEL)")

rehearsal: $(VENV)/has-dev
	$(BIN)/python -m scripts.rehearse_space $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: name one, as in make run PYTHON=python3.12.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-app: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

$(VENV)/has-dev: $(VENV)/has-app requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

$(VENV)/has-test-tools: $(VENV)/has-dev scripts/install_test_tools.sh
	sh scripts/install_test_tools.sh $(BIN)/python
	touch $@

node_modules/has-linter: package-lock.json scripts/install_linter.sh
	sh scripts/install_linter.sh
	touch $@
