PYTHON ?= python3
VENV := .venv/bin/python

.PHONY: run setup test test-wheel test-browser test-cluster test-faults lint bench messages requirements

run: setup
	$(VENV) manage.py serve

setup: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Gleanery needs Python 3.11 or newer: make PYTHON=python3.11")'
	@echo 'Installing into .venv, which takes a minute or two the first time.'
	test -x $(VENV) || $(PYTHON) -m venv .venv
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
	.venv/bin/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command 'make requirements' pyproject.toml -o requirements.txt
