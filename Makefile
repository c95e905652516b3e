PYTHON ?= python3
DATA ?= $(or $(COMEALPS_DATA),../shared/data)
BIN := .venv/bin
# Two processes share the cores, so an idle thread must not spin.
PYTEST := OMP_WAIT_POLICY=passive $(BIN)/pytest --numprocesses 2 --dist loadfile

# TORCH_BUILD=cpu takes torch from PyTorch's own index, which need not have our pins of its dependencies.
TORCH_FLAGS := $(if $(TORCH_BUILD),--no-deps --index-url https://download.pytorch.org/whl/$(TORCH_BUILD))

.PHONY: install demo lint test-quick test release

install: .venv/installed

# torch goes first and alone, so that the rest finds the chosen build installed and fetches no other.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt $(TORCH_FLAGS) torch==2.13.0
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,paper,ray]"
	touch $@

demo: install
	$(BIN)/comealps demo --preset fast

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

test-quick: install
	$(PYTEST) -m "not model"

# A run of their own, so that no quick test can lean on a model that another has loaded.
test: lint test-quick
	$(PYTEST) -m model

release: install
	$(BIN)/python -m scripts.release.build --data-dir $(DATA)
	$(BIN)/python -m scripts.release.sample --data-dir $(DATA)
	COMEALPS_DATA=$(DATA) $(BIN)/pytest tests/release
