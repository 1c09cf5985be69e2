PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed
UV := uv==0.13.15
PEERS := benchmarks/peers
# Without npm, the tests that need its packages skip.
NPM_PACKAGES := $(if $(shell command -v npm),node_modules)

.PHONY: install serve cluster test lint lint-web vendor soak bench check-install constraints docs freeze

install: $(INSTALLED)

# uv is much faster, but only pip heeds a user's own settings for pip.
$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
ifdef CI
	$(BIN)/pip install --quiet $(UV)
	$(BIN)/uv pip install --quiet --python $(VENV) --constraint constraints.txt --editable '.[dev]'
else
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
endif
	touch $@

serve: $(INSTALLED)
	$(BIN)/warlog serve

# The services of docker-compose.yml, without Docker. It needs redis-server and haproxy.
cluster: $(INSTALLED)
	$(BIN)/python -m deploy.cluster $(PORT)

test: $(INSTALLED) $(NPM_PACKAGES)
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

lint: lint-web $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-logo

lint-web: node_modules
	npm run --silent lint

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

# Rebuilds the web client's one file of libraries from the versions in package-lock.json.
vendor: node_modules
	npm run --silent vendor

# The same tests, with every seeded run at full size.
soak: $(INSTALLED) $(NPM_PACKAGES)
	WARLOG_SOAK=1 $(BIN)/pytest --quiet --numprocesses auto --dist worksteal
	WARLOG_SOAK=1 $(MAKE) check-install

bench: $(INSTALLED) $(PEERS)/node_modules
	@$(BIN)/python -m benchmarks $(ONLY)

$(PEERS)/node_modules: $(PEERS)/package-lock.json
	cd $(PEERS) && npm ci --no-audit --no-fund
	touch $@

# Rewrites the rules in docs/players/ from the games' data.
docs: $(INSTALLED)
	$(BIN)/python docs/tables.py

# Records the documented names and the store of a release (docs/compatibility.md).
freeze: $(INSTALLED)
	$(BIN)/python -m tests.compatibility.freeze

check-install: $(INSTALLED) $(BIN)/uv
	PYTHON=$(PYTHON) bash .ci/check-install

# Pins the newest versions that pyproject.toml allows, for each Python that it allows.
constraints: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --extra dev --python-version 3.11.0 \
		--universal --no-header --no-annotate --output-file constraints.txt

$(BIN)/uv: | $(INSTALLED)
	$(BIN)/pip install --quiet $(UV)
