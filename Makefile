PYTHON ?= python3
VENV := .venv/bin/python
IS_NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 15) and "Gleanery needs Python 3.15 or newer: make PYTHON=python3.15")

.PHONY: run setup test test-wheel test-browser test-cluster test-faults lint bench messages requirements

run: setup
	$(VENV) manage.py serve

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c '$(IS_NEW_ENOUGH)'
	@echo 'Installing into .venv, which takes a minute or two the first time.'
	$(VENV) -c '$(IS_NEW_ENOUGH)' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(VENV) -m pip install --quiet -r requirements.txt -e .
	$(VENV) -m compileall -q config jobs letters news inbox search crawler records
	touch $@

# An extra of pyproject.toml, at the versions that requirements.txt pins.
.venv/installed-%: .venv/installed
	$(VENV) -m pip install --quiet -r requirements.txt -e '.[$*]'
	touch $@

test: .venv/installed-dev
	$(VENV) -m pytest -n auto

test-wheel: .venv/installed-dev
	$(VENV) -m pytest -m wheel

test-browser: .venv/installed-dev
	$(VENV) -m pytest -n 2 -m browser

test-cluster: .venv/installed-dev
	$(VENV) -m tests.cluster -n 2 --dist loadfile --ignore tests/cluster/test_faults.py

test-faults: .venv/installed-dev
	$(VENV) -m pytest -m cluster tests/cluster/test_faults.py

lint: .venv/installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

bench: .venv/installed-bench
	$(VENV) -m benchmarks

messages: .venv/installed-dev
	$(VENV) -m tests.support.catalogue

requirements: .venv/installed-dev
	.venv/bin/uv pip compile --quiet --upgrade --universal --python-version 3.15 --no-annotate --custom-compile-command 'make requirements' pyproject.toml -o requirements.txt
