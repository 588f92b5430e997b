# Each target sets up what it needs. Only Python 3.11 or later and make must be there already.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
XVFB := xvfb-run --auto-servernum --server-args="-screen 0 2560x1600x24"

# Without bytecode every start is up to three times slower.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run screenshots test lint benchmarks validation pins

# Where Linux has no screen, the app opens on a virtual one.
run: $(READY)
ifeq ($(shell uname)$(DISPLAY)$(WAYLAND_DISPLAY)$(QT_QPA_PLATFORM),Linux)
	installer/system-libraries.sh --xvfb
	@echo "There is no screen here, so the app opens on a virtual one. Ctrl-C ends it."
	$(XVFB) $(BIN)/mixsieve-gui
else
	installer/system-libraries.sh
	$(BIN)/mixsieve-gui
endif

screenshots: $(READY)
	installer/system-libraries.sh --xvfb
	$(XVFB) $(BIN)/python docs/screenshots.py

# Where Chromium cannot be installed, the report's browser tests are skipped; in CI they fail.
test: $(READY)
	installer/system-libraries.sh --xvfb
	-installer/system-libraries.sh chromium
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Both need the public data and R: see docs/development.md. ONLY=name measures one section.
benchmarks: $(READY)
	$(BIN)/python benchmarks/run.py $(ONLY)

validation: $(READY)
	$(BIN)/python benchmarks/validate.py $(ONLY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[gui,dev]'
	touch $@

# Pin whatever is installed now. To move to newer versions, upgrade them in .venv first.
pins:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

include installer/installer.mk
include galaxy_tool/local/galaxy.mk
