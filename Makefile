PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PACKAGES := envs agents evaluation training configs

.PHONY: install demo test quick lint types docs peers soak leaderboard

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "meeplegym needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

demo: $(INSTALLED)
	$(BIN)/python examples/demo.py

# Under PYTHONDONTWRITEBYTECODE, dozens of processes would parse the package afresh, and each worker every test.
test: $(INSTALLED)
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist worksteal

quick:
	$(PYTHON) .ci/quick.py -n auto --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy and import-linter cannot follow the package-dir table, so they read links that are shaped like the installed package.
types: $(INSTALLED)
	rm -rf .typecheck && mkdir -p .typecheck/meeplegym
	cd .typecheck/meeplegym && ln -s ../../app/* $(addprefix ../../,$(PACKAGES)) .
	cd .typecheck && ../$(BIN)/mypy --config-file ../pyproject.toml --cache-dir ../.mypy_cache -p meeplegym
	cd .typecheck && PYTHONPATH=. ../$(BIN)/lint-imports --config ../pyproject.toml --no-cache --no-logo

docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

leaderboard: $(INSTALLED)
	$(BIN)/python benchmarks/leaderboard.py

soak: $(INSTALLED)
	$(BIN)/python benchmarks/soak.py
	MEEPLEGYM_PACKS=40 $(BIN)/pytest -q -n auto tests/envs/content
	MEEPLEGYM_EDITS=1000 $(BIN)/pytest -q -n auto tests/formats/test_edited_positions.py
	GENERATED_LIBRARIES=100 $(BIN)/pytest -q -n auto tests/envs/compiler/test_differential.py

peers: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[bench]'
	$(BIN)/python benchmarks/peers.py
