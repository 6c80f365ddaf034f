PYTHON ?= python3
BIN := .venv/bin

# The user's values travel as arguments only. Make would expand an exported one, and cocotb and
# Verilator's own make give some of these names another meaning.
unexport TOPLEVEL SIM SEED TEST UNTIL PARAMS VECTORS WAVES PDB CORE GATE PYTEST_ARGS MAKEFLAGS MFLAGS MAKELEVEL
MAKEOVERRIDES :=

# These take a variable's name, so that `value` can read its text unexpanded.
quoted = '$(subst ','\'',$(value $1))'
option = $(if $(value $2),$1 $(call quoted,$2))
switch = $(if $(filter-out 0,$(value $2)),$1)

# cocotb's own variables reach the command through its environment, with their text unexpanded.
COCOTB := COCOTB_RANDOM_SEED RANDOM_SEED COCOTB_TEST_FILTER COCOTB_TESTCASE TESTCASE \
    COCOTB_LOG_LEVEL COCOTB_PDB_ON_EXCEPTION EXTRA_ARGS
unexport $(COCOTB)
cocotb = $(foreach name,$(COCOTB),$(if $(value $(name)),$(name)=$(call quoted,$(name))))

.SILENT:
.PHONY: help setup sim waves check test bench signoff lint clean

help:
	echo 'make sim TOPLEVEL=nc_resnn    run a testbench, setting up what it lacks'
	echo '     [SIM=icarus|verilator|ghdl] [SEED=7|random] [TEST=regex] [UNTIL=test]'
	echo '     [PARAMS="NAME=VALUE ..."] [VECTORS=dir] [WAVES=1] [PDB=1]'
	echo '     [COCOTB_LOG_LEVEL=DEBUG] [EXTRA_ARGS=...]'
	echo 'make waves TOPLEVEL=nc_resnn  open the last run in GTKWave'
	echo 'make check [PYTEST_ARGS=...]  run the quick tests, of every core'
	echo 'make test [PYTEST_ARGS=...]   run the whole regression'
	echo 'make bench [CORE=lvq]         measure speed and area, into build/bench'
	echo 'make signoff [CORE=lvq]       show that the tests would catch a bug, into build/signoff'
	echo '     [GATE=mutation] [SEED=7]'
	echo 'make lint                     check the Python and the HDL'
	echo 'make setup                    install the command as $(BIN)/neurocores'
	echo 'make clean                    remove build/ and the test and lint caches'

setup:
	command -v "$(PYTHON)" >/dev/null || { \
	    echo 'error: $(PYTHON) not found. Install Python 3.11 or later, or set PYTHON=.' >&2; exit 2; }
	"$(PYTHON)" scripts/bootstrap.py

sim: setup
	$(cocotb) $(BIN)/neurocores sim $(call quoted,TOPLEVEL) $(call switch,--pdb,PDB) \
	    $(call option,--sim,SIM) $(call option,--seed,SEED) $(call option,--test,TEST) $(call option,--until,UNTIL) \
	    $(call option,--params,PARAMS) $(call option,--vectors,VECTORS) $(call switch,--waves,WAVES)

waves: setup
	$(BIN)/neurocores waves $(call quoted,TOPLEVEL)

check test: setup
	# Hundreds of processes import these, and PYTHONDONTWRITEBYTECODE would have each compile them.
	$(BIN)/python -m compileall -q models tb scripts
	$(cocotb) $(BIN)/pytest -n auto $(if $(filter check,$@),-m quick) --junitxml=build/junit.xml $(value PYTEST_ARGS)

bench: setup
	$(cocotb) $(BIN)/neurocores bench $(if $(value CORE),$(call quoted,CORE))

signoff: setup
	$(cocotb) $(BIN)/neurocores signoff $(call option,--gate,GATE) $(call option,--seed,SEED) \
	    $(if $(value CORE),$(call quoted,CORE))

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/neurocores lint
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

clean:
	rm -rf build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
