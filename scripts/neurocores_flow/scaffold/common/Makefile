# make sim [SIM=icarus|verilator|ghdl] [SEED=7] [TEST=regex] [UNTIL=test] [PARAMS="NAME=VALUE ..."] [WAVES=1]
# make waves
# make signoff [GATE=mutation] [SEED=7]
NEUROCORES ?= neurocores

# The values travel as arguments only: cocotb and Verilator give some of these names other meanings.
unexport SIM SEED TEST UNTIL PARAMS WAVES GATE MAKEFLAGS MFLAGS MAKELEVEL
MAKEOVERRIDES :=
option = $(if $(value $2),$1 '$(subst ','\'',$(value $2))')

.SILENT:
.PHONY: sim waves signoff clean

sim:
	$(NEUROCORES) sim . $(call option,--sim,SIM) $(call option,--seed,SEED) \
	    $(call option,--test,TEST) $(call option,--until,UNTIL) $(call option,--params,PARAMS) \
	    $(if $(filter-out 0,$(value WAVES)),--waves)

waves:
	$(NEUROCORES) waves .

signoff:
	$(NEUROCORES) signoff . $(call option,--gate,GATE) $(call option,--seed,SEED)

clean:
	rm -rf build
