# make sim [SIM=icarus|verilator|ghdl] [SEED=7|random] [TEST=regex] [UNTIL=test]
#     [PARAMS="NAME=VALUE ..."] [WAVES=1] [PDB=1] [COCOTB_LOG_LEVEL=DEBUG] [EXTRA_ARGS=...]
# make waves
# make signoff [GATE=mutation] [SEED=7]
NEUROCORES ?= neurocores

# The values travel as arguments only: cocotb and Verilator give some of these names other meanings.
unexport SIM SEED TEST UNTIL PARAMS WAVES PDB GATE MAKEFLAGS MFLAGS MAKELEVEL
MAKEOVERRIDES :=
quoted = '$(subst ','\'',$(value $1))'
option = $(if $(value $2),$1 $(call quoted,$2))
switch = $(if $(filter-out 0,$(value $2)),$1)

# cocotb's own variables reach the command through its environment, with their text unexpanded.
COCOTB := COCOTB_RANDOM_SEED RANDOM_SEED COCOTB_TEST_FILTER COCOTB_TESTCASE TESTCASE \
    COCOTB_LOG_LEVEL COCOTB_PDB_ON_EXCEPTION EXTRA_ARGS
unexport $(COCOTB)
cocotb = $(foreach name,$(COCOTB),$(if $(value $(name)),$(name)=$(call quoted,$(name))))

.SILENT:
.PHONY: sim waves signoff clean

sim:
	$(cocotb) $(NEUROCORES) sim . $(call option,--sim,SIM) $(call option,--seed,SEED) \
	    $(call option,--test,TEST) $(call option,--until,UNTIL) $(call option,--params,PARAMS) \
	    $(call switch,--waves,WAVES) $(call switch,--pdb,PDB)

waves:
	$(NEUROCORES) waves .

signoff:
	$(cocotb) $(NEUROCORES) signoff . $(call option,--gate,GATE) $(call option,--seed,SEED)

clean:
	rm -rf build
