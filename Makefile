PYTHON ?= python3
# The release that the project is tested with. TORCH=torch takes the newest instead, and
# TORCH_INDEX=URL another build; .venv remembers both. See docs/install.md.
PINNED_TORCH := torch==2.13.0
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
NEEDS_VENV := $(filter unfit,$(shell $(BIN)/python scripts/check_python.py 2>&1 || echo unfit))

.PHONY: train play test lint notebooks site benchmark always

train: .venv/has-package
	$(BIN)/python train.py $(ARGS)

play: .venv/has-package
	$(BIN)/doudizhu play $(ARGS)

test: .venv/has-test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/has-dev node_modules/has-packages
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/deptry .
	npm run --silent lint

notebooks: .venv/has-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m pytest --nbmake notebooks $(ARGS)

# PLAYER=FILE.onnx takes your own export in the place of deeprocket.
site: .venv/has-onnx node_modules/has-packages
	$(if $(PLAYER),,$(BIN)/doudizhu export deeprocket --out dist/deeprocket.onnx --force)
	$(BIN)/python scripts/build_site.py "$(or $(PLAYER),dist/deeprocket.onnx)" dist/site

BENCHMARKS := $(filter-out measuring,$(basename $(notdir $(wildcard benchmarks/*.py))))

benchmark: $(BENCHMARKS:%=benchmark-%)

benchmark-export: node_modules/has-packages

benchmark-%: .venv/has-dev
	$(BIN)/python benchmarks/$*.py

# Only a virtual environment whose Python is missing or unsupported is ever cleared.
.venv/has-torch: always
ifneq ($(NEEDS_VENV),)
	@$(PYTHON) scripts/check_python.py
	$(PYTHON) -m venv $(and $(wildcard .venv/pyvenv.cfg),$(wildcard $(BIN)),--clear) .venv
endif
	@$(BIN)/python scripts/install_torch.py $@ "$(PINNED_TORCH)"

.venv/has-package: pyproject.toml .venv/has-torch
	$(INSTALL) -e .
	@echo installed > $@

.venv/has-%: .venv/has-package
	$(INSTALL) -e ".[$*]"
	@echo installed > $@

node_modules/has-packages: package.json
	npm install --include=dev --no-package-lock --ignore-scripts --no-audit --no-fund
	@echo installed > $@
