# SPDX-License-Identifier: Apache-2.0
"""The testbench of `nc_bnn`."""

from dataclasses import replace
from pathlib import Path

from neurocores.bnn import BnnBuild
from neurocores.rtl import RTL_DIR
from neurocores_tb.bnn import tests
from neurocores_tb.bnn.bench import BnnBench
from neurocores_tb.bnn.plan import PLAN
from neurocores_tb.bnn.probes import WEIGHTS_STAGE, probes
from neurocores_tb.env import Configuration, Wave, WaveGroup
from neurocores_tb.shell import CoreToplevel
from neurocores_tb.shell.bus import BUS_STAGE

_CONTROL = WaveGroup(
    "control",
    tuple(map(Wave, ("held", "begun", "u_layers.index_q", "start", "take", "ended", "done"))),
)

_TINY = BnnBuild(layers=1, input_words=1, map_words=1, rows=2, outputs=1, lanes=1)
_NARROW = BnnBuild(counter_w=5, layers=3)
_ODD = BnnBuild(layers=5, input_words=70, map_words=45, rows=41, outputs=67, lanes=5, sum_w=32)
_CNV = BnnBuild(layers=9, input_words=1024, map_words=1096, rows=512, lanes=64)

NC_BNN = CoreToplevel(
    name="nc_bnn",
    summary="BNN: a convolutional network whose weights and activations have one bit",
    folder=Path(__file__).parent,
    rtl_dir=RTL_DIR,
    sources=("bnn/nc_bnn.core",),
    build=BnnBuild(),
    # INPUT_WORDS is a power of two, so that a byte too many lands on the first word of a sample.
    small=(
        replace(_NARROW, data_w=24, input_words=32, map_words=15, rows=31, outputs=7, lanes=3),
        replace(_NARROW, data_w=40, input_words=16, map_words=7, rows=15, outputs=7, lanes=5),
    ),
    matrix=(
        Configuration(replace(_TINY, data_w=8, counter_w=4)),
        Configuration(replace(_ODD, data_w=40), large=True),
        Configuration(replace(_CNV, data_w=32), large=True, test="Preloaded|Channels|FinnSpeed"),
    ),
    bench=BnnBench,
    tests=(
        tests.ByHand,
        tests.Inputs,
        tests.Windows,
        tests.Pooling,
        tests.Channels,
        tests.Sizes,
        tests.NeuronCounts,
        tests.LargeImages,
        tests.FullBuffer,
        tests.Thresholds,
        tests.Extremes,
        tests.Winners,
        tests.TwoNetworks,
        tests.SlowSource,
        tests.FinnSpeed,
        tests.ResetSweep,
        tests.NoModel,
        tests.BadTable,
        tests.IgnoredBits,
        tests.OversizedLayer,
    ),
    plan=PLAN,
    probes=probes,
    stage_files={BUS_STAGE: "bnn/nc_bnn_regs.sv", WEIGHTS_STAGE: "bnn/nc_bnn_array.sv"},
    waves=(_CONTROL.under("u_engine"),),
)

TOPLEVELS = (NC_BNN,)
