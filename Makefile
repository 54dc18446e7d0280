# Every target sets up what it needs. docs/commands.md describes the targets, and these variables,
# which are set on the command line, as in `make generate OUT=dir`.
PYTHON = python3
ONEDNN =
ONEDNN_ROOT =
OUT = generated
BENCH =
ONLY =

# Recipes read these from the environment, so a path may hold spaces and quotes.
export ONEDNN ONEDNN_ROOT OUT ONLY

# Internal.
BIN = .venv/bin
PRESET = presets/onednn/preset.toml
BINDWEED = $(BIN)/python -m bindweed
PYTEST = $(BIN)/python -m pytest
EXAMPLE_LIBRARIES = $(patsubst examples/%/preset.toml,%,$(wildcard examples/*/preset.toml))
# valgrind also sees into a library and its generated kernels, which AddressSanitizer does not.
# CPython reads uninitialised memory on purpose, and tests/dnnl/test_leaks.py looks for leaks.
VALGRIND = command -v valgrind >/dev/null || { echo "make $@ needs valgrind" >&2; exit 1; }; \
	PYTHONMALLOC=malloc OMP_NUM_THREADS=1 valgrind --quiet --error-exitcode=1 --fair-sched=yes \
	--undef-value-errors=no --suppressions=tests/valgrind.supp

MAKEFLAGS += --no-builtin-rules
.SILENT:
.NOTPARALLEL:
.PHONY: generate upgrade test check drift docs bench wheel clean
.PHONY: test-install test-libraries test-memory test-platforms test-site test-versions fuzz

generate: .venv/has-generator
	$(BINDWEED) generate --strict --preset $(PRESET) --out "$$OUT" \
		$${ONEDNN:+--release "$$ONEDNN"} $${ONEDNN_ROOT:+--root "$$ONEDNN_ROOT"}
	PYTHONPATH="$$OUT" $(BIN)/python -P -m dnnl

upgrade: .venv/has-generator .venv/has-test .venv/has-docs
	$(BINDWEED) upgrade "$${ONEDNN:?name a release, as in make upgrade ONEDNN=3.12.1}" \
		--strict --preset $(PRESET) --out "$$OUT" \
		--test "$(PYTEST)" --undo "make upgrade ONEDNN={}"

# The workers share the cores, so oneDNN's idle threads must not spin.
test: generate .venv/has-test .venv/has-docs
	OMP_WAIT_POLICY=passive $(PYTEST) --numprocesses=auto --maxprocesses=4 --dist=loadfile

test-install: generate .venv/has-test
	$(PYTEST) -m "slow or not slow" tests/supply

test-libraries: generate .venv/has-test
	$(PYTEST) -m "slow or not slow" tests/libraries
	$(VALGRIND) $(PYTEST) -m "slow or not slow" \
		$(addprefix tests/libraries/test_,$(addsuffix .py,$(subst -,_,$(EXAMPLE_LIBRARIES))))

test-memory: generate .venv/has-test
	$(VALGRIND) $(PYTEST) \
		$(addprefix tests/dnnl/test_,leaks.py mapping.py sharing_arrays.py viewing_memory.py) \
		$(addprefix tests/hazards/test_,buffer_bounds.py graph_running.py object_lifetimes.py plans.py) \
		tests/runtime

test-platforms: generate .venv/has-test
	$(PYTEST) -m "slow or not slow" tests/platforms $${ONLY:+-k "$$ONLY"}

test-versions: generate .venv/has-test
	$(PYTEST) -m "slow or not slow" tests/versions

fuzz: generate .venv/has-test
	$(PYTEST) -m slow --capture=no tests/fuzz tests/differential tests/workarounds

check: drift generate .venv/has-test .venv/has-check .venv/has-docs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

drift: .venv/has-generator
	$(BIN)/python .ci/drift.py $(PRESET) generated/dnnl

bench: generate .venv/has-test .venv/has-bench
	$(BIN)/python -m benchmarks $(BENCH)

docs: generate .venv/has-docs
	$(BINDWEED) docs generated/dnnl --manual docs --out site

wheel: .venv/has-generator
	$(BIN)/python .ci/manylinux.py dist

test-site: docs .venv/has-test .venv/has-browser
	$(PYTEST) -m slow tests/docs/test_site_in_browser.py

clean:
	rm -rf .venv build dist site
	find generated runtime -name '*.so' -delete

# `.venv/has-NAME` stands for the extra NAME of pyproject.toml.
.venv/has-%: pyproject.toml
	flock Makefile sh .ci/install-extra "$(PYTHON)" $*
