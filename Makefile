PYTHON ?= python3
# Under root, the peers run as nobody, who can't reach an interpreter in root's home.
BENCH_PYTHON ?= $(if $(filter 0,$(shell id -u)),/usr/bin/python3,$(PYTHON))
# Tests of servers mostly wait, so they use more workers than a small machine has cores.
WORKERS ?= 4
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: play test quick lint servers bench soak picture

play: .venv/.play  ## open the prompt
	@$(BIN)/talemill

test: .venv/.dev .venv-synapse/.ready servers  ## run every test, against real servers
	$(BIN)/pytest -q -n $(WORKERS)

quick: .venv/.dev  ## run every test that needs no server
	$(BIN)/pytest -q -n auto --dist worksteal -m "not server"

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

servers:
	@sh tests/servers/install.sh

bench: .venv-bench/.ready .venv-peers/.ready .venv-synapse/.ready servers  ## measure talemill beside its peers
	.venv-bench/bin/python -m tests.bench $(ONLY)

soak: .venv/.dev .venv-synapse/.ready servers  ## 100,000 commands, through restarts and kills
	$(BIN)/python -m tests.soak $(COMMANDS)

picture: .venv/.dev  ## replay the README's picture and transcript
	$(BIN)/python docs/make_picture.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "talemill needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.play: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable '.[dev,matrix]'
	@touch $@ .venv/.play

# Synapse and the peers each get an environment of their own, so that their pins are not ours.
.venv-synapse/.ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(INSTALL) matrix-synapse
	@touch $@

.venv-bench/.ready: pyproject.toml
	$(BENCH_PYTHON) -m venv $(@D)
	$(@D)/bin/python $(INSTALL) --editable '.[dev,matrix]'
	@touch $@

.venv-peers/.ready:
	$(BENCH_PYTHON) -m venv $(@D)
	$(@D)/bin/python $(INSTALL) litecli sopel limnoria
	@touch $@
