PYTHON ?= python3
DATA ?= $(or $(COMEALPS_DATA),$(wildcard ../shared/data),data)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# Two processes share the cores, so an idle thread must not spin.
PYTEST := OMP_WAIT_POLICY=passive $(BIN)/pytest --numprocesses 2 --dist loadfile

.PHONY: install demo lint test-quick test data models figures release all
.DELETE_ON_ERROR:
.NOTPARALLEL:

# Installing

# On Linux, PyPI's torch brings gigabytes of CUDA. TORCH_BUILD is auto, pypi, or a build of PyTorch's index.
TORCH_BUILD ?= auto
TORCH_INDEX ?= https://download.pytorch.org/whl
NVIDIA_DRIVER = $(wildcard /proc/driver/nvidia/version)$(shell command -v nvidia-smi)
# That index need not have our pins of torch's dependencies.
TORCH_FROM = $(PIP) --no-deps torch --index-url $(TORCH_INDEX)
ifeq ($(TORCH_BUILD),auto)
TORCH = $(if $(NVIDIA_DRIVER)$(filter-out Linux,$(shell uname)),,$(TORCH_FROM)/cpu --retries 1 \
	|| echo "$(TORCH_INDEX)/cpu gave no torch, so it comes from PyPI")
else ifneq ($(TORCH_BUILD),pypi)
TORCH = $(TORCH_FROM)/$(TORCH_BUILD)
endif

install: .venv/installed

# torch goes first and alone, so that the rest finds the chosen build installed and fetches no other.
.venv/installed: EXTRAS := [dev,paper,ray]
.venv/installed .venv/installed-for-demo: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(TORCH)
	$(PIP) --editable ".$(EXTRAS)"
	touch $@

demo: $(or $(wildcard .venv/installed),.venv/installed-for-demo)
	$(BIN)/comealps demo --preset fast

# Testing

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

# From data to release. Each stage reads what the one before left in the package, and never starts that one.

all:
	$(MAKE) data
	$(MAKE) models
	$(MAKE) figures
	$(MAKE) release

script = $(BIN)/python -m scripts.$(1) --data-dir $(DATA)
WEIGHTS := comealps_datasets/models/weights
RECIPES := scripts/recipes
PRESETS := fast default accurate
# A file in here says when a step last succeeded.
DONE := runs/done

$(DONE) runs/figures: | .venv/installed
	mkdir -p $@

data: install
	$(call script,data.fetch) $(CORPORA)

# The recipes name their starts and teachers by commit, but for the ones listed here.
SHIPPED := $(addprefix $(DONE)/,analyser headword-en-large headword-en headword-fast headword-multi)
RELIABILITY := $(PRESETS:%=$(DONE)/reliability-%)

models: $(DONE)/aligner $(SHIPPED) $(RELIABILITY)

$(DONE)/analyser: $(DONE)/aligner
$(DONE)/headword-en-large: $(DONE)/headword-en-gold
$(DONE)/headword-en $(DONE)/headword-fast: $(DONE)/teaching_text
$(addprefix $(DONE)/headword-,en en-large fast): $(RECIPES)/english-texts.toml
$(DONE)/projection: $(DONE)/analyser
$(DONE)/zeros: $(DONE)/projection
$(DONE)/flags: $(DONE)/analyser $(DONE)/headword-fast
$(RELIABILITY): $(addprefix $(DONE)/,headword-en-large headword-en flags zeros)
$(DONE)/silver: $(DONE)/reliability-default
$(DONE)/headword-multi: $(DONE)/silver

$(DONE)/aligner: scripts/train/tune_aligner.py | $(DONE)
	$(call script,train.tune_aligner)
	touch $@

$(DONE)/teaching_text $(DONE)/silver: $(DONE)/%: scripts/train/%.py | $(DONE)
	$(call script,train.$*)
	touch $@

$(SHIPPED) $(DONE)/headword-en-gold: $(DONE)/%: $(RECIPES)/%.toml | $(DONE)
	$(BIN)/comealps train $< --data-dir $(DATA) --output runs/$*
	$(if $(filter $@,$(SHIPPED)),cp $(addprefix runs/$*/,config.json model.safetensors training.json) $(WEIGHTS)/$*)
	touch $@

$(DONE)/projection $(DONE)/zeros $(DONE)/flags: $(DONE)/%: scripts/fit/%.py | $(DONE)
	$(call script,fit.$*)
	touch $@

$(RELIABILITY): $(DONE)/reliability-%: scripts/fit/reliability.py | $(DONE)
	$(call script,fit.reliability) --preset $*
	touch $@

# All that an annotation depends on, but for the corpora.
ANNOTATOR := $(shell find builders $(addprefix comealps_datasets/,corpus languages models pipeline records steps text tools) \
	-type f ! -name '*.pyc' ! -name '*.md')
# Scripts of scripts/measure. The first kind is run for each preset, and with --card if it has figures for the cards.
BY_PRESET := $(foreach name,table1 chinese projection aligner chains,$(PRESETS:%=$(name)-%))
RESOLVERS := headword-en headword-en-large headword-fast headword-multi

figures: $(patsubst %,runs/figures/%.md,$(BY_PRESET) $(RESOLVERS))

$(BY_PRESET:%=runs/figures/%.md): runs/figures/%.md: $(ANNOTATOR) $(wildcard scripts/measure/*.py) | runs/figures
	$(call script,measure.$(subst -, --preset ,$*)) $(if $(filter chains-%,$*),,--card) > $@

$(RESOLVERS:%=runs/figures/%.md): runs/figures/%.md: $(ANNOTATOR) scripts/measure/resolver.py | runs/figures
	$(call script,measure.resolver $*) > $@

release: $(DONE)/release

$(DONE)/release: $(ANNOTATOR) $(wildcard cards/*.* comealps_datasets/dataset/*/*.py scripts/release/*.py) | $(DONE)
	$(call script,release.build)
	$(call script,release.sample)
	COMEALPS_DATA=$(DATA) $(BIN)/pytest tests/release
	touch $@
