PYTHON ?= python3
BIN := .venv/bin

# TORCH_BUILD=cpu takes torch from PyTorch's own index, which need not have our pins of its dependencies.
TORCH_FLAGS := $(if $(TORCH_BUILD),--no-deps --index-url https://download.pytorch.org/whl/$(TORCH_BUILD))

.PHONY: install demo test lint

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

# Two processes share the cores, so an idle thread must not spin.
test: lint
	OMP_WAIT_POLICY=passive $(BIN)/pytest --numprocesses 2 --dist loadfile
