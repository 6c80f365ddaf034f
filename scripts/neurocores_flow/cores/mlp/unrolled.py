# SPDX-License-Identifier: Apache-2.0
"""An MLP built by da4ml, which turns fixed weights into adders and takes a sample per cycle."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from neurocores.errors import CheckError, InputError
from neurocores.fixed import Reals
from neurocores.mlp.model import MlpModel
from neurocores_flow.bench.designs import Design
from neurocores_flow.bench.figures import Figures, Speed
from neurocores_flow.bench.workload import Workload
from neurocores_flow.jobs.store import Entry, Store
from neurocores_flow.sim.builds import build_folder, write_files
from neurocores_flow.synth.job import SynthesisJob
from neurocores_flow.tools import cache_folder

WEIGHT_BITS = 8  # its area grows with them, and the core needs 16 only for learning
MIN_AGREEMENT = 0.97

_TOP = "unrolled"
_ADDERS_PER_STAGE = 2  # as in the cores


@dataclass(frozen=True, kw_only=True)
class Unrolled(Design):
    network: Callable[[], Workload] = field(repr=False)
    size: str

    is_ours = False

    @property
    def label(self) -> str:
        return f"{self.size}, da4ml"

    def check_tools(self) -> None:
        if find_spec("da4ml") is None:
            raise InputError("the MLP is compared with da4ml, which is missing: pip install da4ml")
        super().check_tools()

    def job(self) -> SynthesisJob:
        from da4ml.codegen import RTLModel

        with tempfile.TemporaryDirectory() as name:
            RTLModel(_traced(self.network), _TOP, name, latency_cutoff=_ADDERS_PER_STAGE).write()
            files = {path.name: path.read_text() for path in sorted(Path(name).glob("src/**/*.v"))}
        del files["lookup_table.v"], files[f"{_TOP}_wrapper.v"]  # the design uses neither
        folder = build_folder(cache_folder() / "build", "da4ml", files, [])
        write_files(files, folder)
        return SynthesisJob(_TOP, [folder / name for name in files], part=self.part)

    def run(self, store: Store) -> None:
        store.slot(self._speed).fill(self._emulate)

    def figures(self, store: Store) -> Figures:
        return Figures(store.read(self.area), store.read(self._speed))

    @property
    def _speed(self) -> Entry[Speed]:
        return Entry(f"{self.name} speed", Speed, self)

    def _emulate(self) -> Speed:
        """Check the design with da4ml's emulator. It outputs the sums, without an argmax."""
        network = self.network()
        estimator, rows = network.estimator, network.rows
        features = estimator.model_.value.decode(estimator.scaling_.codes(rows))
        labels = _traced(self.network).predict(features, n_threads=1).argmax(axis=1)
        agreement = float((labels == estimator.predict(rows)).mean())
        if agreement < MIN_AGREEMENT:
            raise CheckError(f"only {agreement:.1%} of its labels are the integer model's")
        accuracy = float((labels == network.classes).mean())
        return Speed(len(rows), cycles=1, limit=1, accuracy=accuracy, agreement=agreement)


@cache
def _traced(network: Callable[[], Workload]) -> Any:
    """Trace a network with ramp activations, keeping the core's fraction bits."""
    from da4ml.trace import FixedVariableArray, HWConfig, comb_trace

    model: MlpModel = network().estimator.model_
    scaling, frac = network().estimator.scaling_, model.value.frac
    step = np.full(model.inputs, 2.0**-frac)
    low, high = scaling.least * step, scaling.most * step
    adders = HWConfig(adder_size=1, carry_size=-1, latency_cutoff=-1)  # a delay of one for each
    values = features = FixedVariableArray.from_lhs(low, high, step, hwconf=adders)
    for index, codes in enumerate(model.layers):
        if index:
            values = values.quantize(k=1, i=0, f=frac, overflow_mode="SAT")
        layer = _narrowed(model.weight.decode(codes))
        values = values @ layer[:, 1:].T + layer[:, 0]
    return comb_trace(features, values)


def _narrowed(layer: Reals) -> Reals:
    step = 2.0 ** (np.ceil(np.log2(abs(layer).max())) + 1 - WEIGHT_BITS)
    return np.asarray(np.round(layer / step) * step)
