# SPDX-License-Identifier: Apache-2.0
"""The probes of `nc_elm`, and the values that the integer model expects of them.

A probe named "cause of" looks back from a strobe to the one before it, and so finds a strobe too
many before the blocks that it would mislead.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from neurocores.elm import ElmBuild, ElmModel
from neurocores.elm.build import OUTPUT
from neurocores.fixed import Format, Ints
from neurocores.frames import Status
from neurocores_tb.env import Probe, Stages, indexed
from neurocores_tb.env.probes import LabelledValue

TABLE_STAGE = "table"
"""The stage that is blamed for a table's word that reads back wrong over the bus."""

_TILE_CYCLES = 2  # from a table's `next` to its `tile`
_ENTERED = "u_shell.entered"
_TAKEN = "in_valid & in_ready"


def probes(build: ElmBuild) -> list[Probe]:
    """Return the probes of a build, in pipeline order."""
    settings = [
        Probe(name, name, _ENTERED, "elm/nc_elm_regs.sv")
        for name in ("fits", "inputs", "neurons", "outputs", "shift")
    ]
    words = Probe("sample", "in_feature", _TAKEN, "common/nc_frame_in.sv", signed=True)
    engine = [*_scan(build), *_hidden_layer(build), *_output_layer(build)]
    return [
        *settings,
        words,
        *(replace(each.under("u_engine"), file=f"elm/nc_elm_{each.file}.sv") for each in engine),
    ]


def _scan(build: ElmBuild) -> list[Probe]:
    running, step = "u_scan.running_q", "u_scan.running_q & !u_scan.swept_q"
    return [
        Probe("saturated features", "u_samples.feature", _TAKEN, "samples", signed=True),
        Probe("sample held", "held", f"{_TAKEN} & in_last", "samples", delay=1),
        Probe("scan address", "address", step, "scan"),
        Probe("last step", "u_scan.last", step, "scan"),
        Probe("last group", "u_scan.last_group", step, "scan"),
        Probe("group end", "u_scan.group_ends", running, "scan"),
        Probe("scan end", "scanned", running, "scan"),
        Probe("step valid", "u_hidden.u_weights.next", running, "scan", delay=1),
        Probe("cause of step", running, "u_hidden.u_weights.next", "scan", delay=-1),
        Probe("live taps", "live_taps", step, "scan", lanes=build.taps, delay=1),
        Probe("live lanes", "tail_lanes", "scanned", "scan", lanes=build.lanes, delay=1),
        Probe("features", "features", step, "samples", signed=True, lanes=build.taps, delay=1),
    ]


def _hidden_layer(build: ElmBuild) -> list[Probe]:
    """Return the hidden layer's probes. Lane 0 stands for all lanes up to the activations."""
    step, neuron, tile = "u_weights.next", "g_lane[0].u_neuron", _TILE_CYCLES
    lanes, taps, tree = build.lanes, build.taps, _tree_levels(build.taps)
    layer = [
        Probe("inputs of taps", "plus_q", step, "hidden", signed=True, lanes=taps, delay=tile),
        Probe("negated inputs", "minus_q", step, "hidden", signed=True, lanes=taps, delay=tile),
        Probe("bias read", "u_biases.next", step, "hidden", delay=1 + tree),
        Probe("cause of bias read", step, "u_biases.next", "hidden", delay=-1 - tree),
        Probe("input weight codes", "codes", step, "table", lanes=lanes * taps, delay=tile),
        Probe("biases", "biases", "u_biases.next", "table", signed=True, lanes=lanes, delay=tile),
        Probe(
            "terms", f"{neuron}.terms_q", step, "neuron", signed=True, lanes=taps, delay=tile + 1
        ),
        Probe("sum of terms", f"{neuron}.part", f"{neuron}.add", "tree", signed=True),
        Probe("sums", f"{neuron}.sum_q", f"{neuron}.add", "neuron", signed=True, delay=1),
        Probe("activate", "activate", f"{neuron}.add", "hidden", delay=2),
        Probe("cause of activate", f"{neuron}.add", "activate", "hidden", delay=-2),
        Probe("last lane live", f"g_lane[{lanes - 1}].u_neuron.live", "activate", "hidden"),
        Probe("activations", "activations", "activate", "neuron", lanes=lanes, delay=1),
    ]
    return [each.under("u_hidden") for each in layer]


def _output_layer(build: ElmBuild) -> list[Probe]:
    step, intercepts = "u_products.u_weights.next", "u_totals.u_intercepts"
    lanes, tree, tile = build.lanes, _tree_levels(build.lanes), _TILE_CYCLES
    weights, products = "u_products.weights", "u_products.products_q"
    return [
        Probe("output sweep start", step, "u_hidden.g_lane[0].u_neuron.add", "products", delay=1),
        Probe("last output", "u_products.u_weights.last", step, "products"),
        Probe("output weights", weights, step, "table", signed=True, lanes=lanes, delay=tile),
        Probe("products", products, step, "products", signed=True, lanes=lanes, delay=tile + 1),
        Probe("partial sums", "partial", step, "tree", signed=True, delay=tile + 1 + tree),
        Probe("intercept read", f"{intercepts}.next", step, "totals", delay=tree),
        Probe("cause of intercept read", step, f"{intercepts}.next", "totals", delay=-tree),
        Probe(
            "intercepts",
            f"{intercepts}.tile",
            f"{intercepts}.next",
            "table",
            signed=True,
            delay=tile,
        ),
        Probe("totals", "total", "u_totals.u_ram.write", "totals", signed=True),
        Probe("saturated outputs", "u_report.output_q", "u_report.valid_q", "report", signed=True),
        Probe("label", "u_report.label_q", "u_report.decided_q", "report"),
        Probe("result", "out_data", "out_valid & out_ready", "report", signed=True),
        Probe("result end", "out_last", "out_valid & out_ready", "report"),
    ]


def _tree_levels(terms: int) -> int:
    return max(terms - 1, 1).bit_length()


def stages(build: ElmBuild, model: ElmModel, features: Ints) -> Stages:
    """Return the values that each probe shows for one sample."""
    sweep = _Sweep(build, model)
    saturated = Format(model.input_w).saturate(features)
    activations = model.activations(model.sums(features))
    settings = {name: getattr(model, name) for name in ("inputs", "neurons", "outputs", "shift")}
    return {
        **{name: [("setting", value)] for name, value in {"fits": 1, **settings}.items()},
        "sample": indexed("feature {}", features),
        "saturated features": indexed("feature {}", saturated),
        "sample held": [("flag", 1)],
        **sweep.scan(saturated),
        **sweep.hidden_layer(saturated, activations),
        **sweep.output_layer(activations),
    }


def refusal_stages(model: ElmModel, status: Status) -> Stages:
    """Return the values that are known for a refused frame, whose features mean nothing."""
    fits = status != Status.NO_MODEL
    outputs = np.zeros(model.outputs if fits else 0, np.int64)
    return {"fits": [("setting", fits)], **_result(status, outputs)}


def _result(head: int, outputs: Ints) -> Stages:
    return {
        "result": [("label and status", head), *indexed("output {}", outputs)],
        "result end": indexed("word {}", np.arange(1 + len(outputs)) == len(outputs)),
    }


class _Sweep:
    """Puts a model's values in the order in which a build works through them."""

    def __init__(self, build: ElmBuild, model: ElmModel) -> None:
        self.build, self.model = build, model
        self.groups = _blocks(model.neurons, build.lanes)
        self.steps = _blocks(model.inputs, build.taps)
        self.group, self.step = np.indices((len(self.groups), len(self.steps)))
        self.last_step = self.step == len(self.steps) - 1

    def scan(self, features: Ints) -> Stages:
        last_group, model = len(self.groups) - 1, self.model
        cycles = model.group_cycles(self.build)
        group, cycle = np.indices((len(self.groups), cycles))
        group_end = cycle == cycles - 1
        return {
            "scan address": _by_step(self.step),
            "last step": _by_step(self.last_step),
            "last group": _by_step(self.group == last_group),
            "group end": indexed("group {}, cycle {}", group_end),
            "scan end": indexed("group {}, cycle {}", group_end & (group == last_group)),
            "step valid": indexed("group {}, cycle {}", cycle < len(self.steps)),
            "cause of step": _by_step(np.ones_like(self.step)),
            "live taps": self._by_input(np.ones_like(features), idle=0),
            "live lanes": [(f"neuron {each}", each < model.neurons) for each in self.groups[-1]],
            "features": self._by_input(features, idle=None),
        }

    def hidden_layer(self, features: Ints, activations: Ints) -> Stages:
        model, lanes, codes = self.model, self.build.lanes, self.model.input_weight_codes
        terms = model.input_weights * features
        parts = np.add.reduceat(terms, self.steps[:, 0], axis=1)
        sums = parts.cumsum(axis=1) + model.biases[:, None]
        lane_0 = self.groups[:, :1]
        steps = np.arange(len(self.steps))[:, None]
        return {
            "inputs of taps": self._by_input(features, idle=0),
            "negated inputs": self._by_input(-features, idle=0),
            "bias read": _by_step(self.step == 0),
            "cause of bias read": indexed("group {}", [1] * len(self.groups)),
            "cause of activate": indexed("group {}", [1] * len(self.groups)),
            "input weight codes": _tiles("neuron {}, input {}", codes, self.groups, self.steps),
            "biases": indexed("neuron {}", _padded(model.biases, lanes, None)),
            "terms": _tiles("neuron {}, input {}", terms, lane_0, self.steps, idle=0),
            "sum of terms": _tiles("neuron {}, step {}", parts, lane_0, steps),
            "sums": _tiles("neuron {}, step {}", sums, lane_0, steps),
            "activate": _by_step(self.last_step),
            "last lane live": [
                (f"neuron {each}", each < model.neurons) for each in self.groups[:, -1]
            ],
            "activations": indexed("neuron {}", _padded(activations, lanes, 0)),
        }

    def output_layer(self, activations: Ints) -> Stages:
        model, label = self.model, "neuron {}, output {}"
        products = activations[:, None] * model.output_weights
        partial = np.add.reduceat(products, self.groups[:, 0])
        outputs = OUTPUT.saturate(model.totals(activations))
        winner = int(outputs.argmax())
        group, output = np.indices(partial.shape)
        columns = np.arange(model.outputs)[:, None]
        return {
            # Before a group's last step, the sweep of the group before may still be under way.
            "output sweep start": indexed(
                "group {}, step {}", np.where(self.last_step, 1, np.array(None))
            ),
            "last output": indexed("group {}, output {}", output == model.outputs - 1),
            "output weights": _tiles(label, model.output_weights, self.groups, columns),
            "products": _tiles(label, products, self.groups, columns, idle=0),
            "partial sums": indexed("group {}, output {}", partial),
            "intercept read": indexed("group {}, output {}", group == 0),
            "cause of intercept read": indexed("output {}", [1] * model.outputs),
            "intercepts": indexed("output {}", model.intercepts),
            "totals": indexed("group {}, output {}", partial.cumsum(axis=0) + model.intercepts),
            "saturated outputs": indexed("output {}", outputs),
            "label": [("largest output", winner)],
            **_result(winner << 16, outputs),
        }

    def _by_input(self, values: Ints, idle: int | None) -> Iterator[LabelledValue]:
        row = _padded(values, self.build.taps, idle)
        return indexed("group {}, input {}", [row] * len(self.groups))


def _by_step(values: Ints) -> Iterator[LabelledValue]:
    return indexed("group {}, step {}", values)


def _blocks(count: int, size: int) -> Ints:
    """Return the indices up to `count` in rows of `size`. The last row runs on past it."""
    return np.arange(count + -count % size).reshape(-1, size)


def _padded(values: Ints, size: int, idle: int | None) -> Ints:
    return np.array([*values, *[idle] * (-len(values) % size)], dtype=object)


def _tiles(
    label: str, table: Ints, rows: Ints, columns: Ints, idle: int | None = None
) -> Iterator[LabelledValue]:
    """Yield a table tile by tile, for blocks of rows and columns. Beyond its edge it is `idle`."""
    for tile in product(rows.tolist(), columns.tolist()):
        for row, column in product(*tile):
            inside = row < table.shape[0] and column < table.shape[1]
            yield label.format(row, column), int(table[row, column]) if inside else idle
