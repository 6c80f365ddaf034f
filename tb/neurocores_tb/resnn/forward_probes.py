# SPDX-License-Identifier: Apache-2.0
"""The probes of `nc_resnn_forward`, and the integer model's values for them."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from neurocores.fixed import Ints
from neurocores.resnn import ResnnBuild
from neurocores.resnn.compression import pair_neurons
from neurocores.resnn.formats import TIME
from neurocores.resnn.forward import SPECTRUM, TOTAL, ForwardLayer
from neurocores.resnn.narrow_neuron import LEVEL, narrow_states
from neurocores_tb.env import Probe, indexed
from neurocores_tb.env.probes import LabelledValue

_WORD_STAGE = 3  # as in nc_resnn_products
_KERNEL_CYCLES = 7  # as in nc_resnn_pkg


def forward_probes(build: ResnnBuild) -> list[Probe]:
    """Return the probes within `nc_resnn_forward`, in pipeline order."""
    first_pass = "u_spectrum.u_dct.valid_q & !u_spectrum.second_q"
    word, coef = (f"u_products.valid_at[{_WORD_STAGE + at - 1}]" for at in (0, build.coef_w + 2))
    spectrum = {"signed": True, "frac": SPECTRUM.frac}
    level = {"signed": True, "frac": LEVEL.frac}
    offered = "u_units.offer_valid & u_units.offer_ready"

    def probe(name: str, signal: str, valid: str, module: str, **form: int) -> Probe:
        return Probe(name, signal, valid, f"resnn/nc_{module}.sv", **form)  # type: ignore[arg-type]

    stored = {"frac": TIME.frac, "delay": -1 - _KERNEL_CYCLES}
    return [
        probe("stored time", "u_spectrum.time_q", first_pass, "resnn_spectrum", **stored),
        probe("kernel", "u_spectrum.kernel", first_pass, "kernel_table", delay=-1, **spectrum),
        probe("transform", "u_spectrum.result", "u_spectrum.result_valid", "dct", **spectrum),
        probe("paired word", "u_products.word", word, "resnn_words"),
        *(probe(f"unpaired {xy}", f"u_products.{xy}", coef, "unpair", signed=True) for xy in "xy"),
        probe("spectrum", "spectrum", coef, "resnn_products", **spectrum),
        probe("total", "total", "total_valid", "resnn_products", signed=True, frac=TOTAL.frac),
        probe("level", "level", "level_valid", "resnn_gain", **level),
        probe("clamped level", "u_units.offer", offered, "resnn_units", **level),
        *(
            probe(
                f"last x of unit {unit}",
                f"u_units.g_unit[{unit}].u_neuron.x_q",
                f"u_units.g_unit[{unit}].u_neuron.out_valid",
                "narrow_neuron",
                delay=-4,
                **level,
            )
            for unit in range(build.units)
        ),
    ]


def forward_stages(
    layer: ForwardLayer, build: ResnnBuild, times: Ints, label: str
) -> Mapping[str, list[LabelledValue]]:
    """Return the values of `forward_probes` for one layer."""
    groups = -(-layer.order_counts[1] // build.lanes)
    inputs = np.arange(len(times)).reshape(len(layer.basis.rows), -1).repeat(groups, axis=0).ravel()
    kernels, pairs = layer.kernels(times), pair_neurons(layer.codes)
    even = np.concatenate([layer.codes, layer.codes[-1:]])[: 2 * len(pairs)]
    clamped = layer.currents(times).clip(*layer.clamp)
    last_x, _ = deque(narrow_states(layer.neuron, clamped), maxlen=1)[0]

    def of_inputs(values: Ints) -> list[LabelledValue]:
        return [(f"{label}, input {at}", int(values[at])) for at in inputs]

    def of_words(values: Ints) -> list[LabelledValue]:
        return list(indexed(label + ", pair {}, coefficient {}", values))

    def of_neurons(values: Ints) -> list[LabelledValue]:
        return list(indexed(label + ", neuron {}", values))

    return {
        "stored time": of_inputs(times),
        "kernel": of_inputs(kernels),
        "transform": [
            value
            for line, results in zip(("row", "column order"), layer.passes(kernels), strict=False)
            for value in indexed(f"{label}, {line} {{}}, order {{}}", results)
        ],
        "paired word": of_words(pairs),
        "unpaired x": of_words(even[0::2]),
        "unpaired y": of_words(even[1::2]),
        "spectrum": of_words(np.broadcast_to(layer.spectrum(times), pairs.shape)),
        "total": of_neurons(layer.totals(times) - layer.bias),
        "level": of_neurons(layer.currents(times)),
        "clamped level": of_neurons(clamped),
        **{
            f"last x of unit {unit}": of_neurons(last_x)[unit :: build.units]
            for unit in range(build.units)
        },
    }
