# SPDX-License-Identifier: Apache-2.0
"""The integer model's values for the probes of `nc_resnn` and its blocks."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product

import numpy as np

from neurocores.fixed import Ints
from neurocores.frames import Status
from neurocores.resnn import ResnnBuild, ResnnModel
from neurocores.resnn.formats import SILENT
from neurocores.resnn.idct import Basis, Coefficients
from neurocores.resnn.image import Stored
from neurocores.resnn.network import Activity, IntegerLayer
from neurocores.resnn.neuron import NeuronCodes, integer_states
from neurocores.resnn.synapse import integer_age, integer_currents, integer_elapsed, integer_kernel
from neurocores.resnn.transform import zigzag
from neurocores_tb.env.probes import LabelledValue
from neurocores_tb.resnn.forward_probes import forward_stages
from neurocores_tb.resnn.probes import unit_suffix

POINT, MEAN, COEF = range(3)  # the kinds of beat into nc_idct

# A sample with more beats into nc_idct has no values before that block's output. One with more
# beats into nc_synapse has none between the two blocks' outputs. This keeps its waves quick.
MAX_BEATS = 10_000


class StageValues(defaultdict[str, list[LabelledValue]]):
    """The values of one sample so far, by the name of the probe."""

    def __init__(self) -> None:
        super().__init__(list)

    def add(self, label: str, values: dict[str, int | None]) -> None:
        """Append one value to each of several probes."""
        for name, value in values.items():
            self[name].append((label, value))


@dataclass(frozen=True, eq=False)
class Pass:
    """One vector's coefficients, restored at a group of points."""

    label: str
    points: Sequence[int]
    new_points: bool  # else they are those of the pass before
    mean: int
    codes: Sequence[int]


def add_idct(stages: StageValues, each: Pass, tables: Basis, lanes: int) -> None:
    """Add the values within `nc_idct` for one pass."""
    length, kept = len(tables.columns), len(each.codes)
    columns = np.array(each.points) % length
    turns, over = np.divmod(2 * columns + 1, length)  # a point's phase steps by 2n + 1
    steps = {"phase step up": over, "phase step down": length - over, "quadrant step": turns}
    inputs = [f"{each.label}, input {point}" for point in each.points]
    for name, values in steps.items():
        stages[name] += zip(inputs, values.tolist(), strict=True) if each.new_points else ()
    stages.add(each.label, {"lanes used": len(each.points)})

    def add_lanes(name: str, label: str, values: Ints) -> None:
        labels = (f"{label}, input {point}" for point in each.points)
        stages[name] += zip(labels, values.tolist(), strict=True)
        stages[name] += [("idle lane", None)] * (lanes - len(values))

    add_lanes("basis sum", each.label, tables.columns.sums[columns])
    row_orders, column_orders = (orders[:kept] for orders in zigzag(len(tables.rows), length))
    cosines, bases = tables.columns.factors(column_orders), tables.matrix(kept)
    for k, code in enumerate(each.codes):
        label = f"{each.label}, coefficient {k}"
        term = (code << tables.precision.mean_frac) - each.mean
        orders = {"row order": row_orders[k], "column order": column_orders[k]}
        stages.add(label, {"term": term, **orders})
        add_lanes("cosine", label, cosines[k, columns])
        add_lanes("basis", label, bases[k, each.points])


def add_synapses(
    stages: StageValues, labels: Sequence[str], times: Ints, delays: Ints, read_time: int, rate: int
) -> None:
    """Add the values within `nc_synapse` for the synapses of one sum."""
    elapsed = np.where(times == SILENT, 0, integer_elapsed(times, delays, read_time))
    ages = integer_age(elapsed, rate)
    for name, values in {
        "elapsed time": elapsed,
        "age": ages,
        "kernel": integer_kernel(ages),
    }.items():
        stages[name] += zip(labels, values.tolist(), strict=True)


def last_states(neuron: NeuronCodes, currents: Ints) -> tuple[Ints, Ints]:
    """Return v and u at the last step."""
    return deque(integer_states(neuron, currents), maxlen=1)[0]


@dataclass(frozen=True, eq=False)
class _Run:
    """One layer at work on one sample."""

    build: ResnnBuild
    index: int
    layer: IntegerLayer
    activity: Activity

    @property
    def spikes(self) -> list[int]:
        """Return the inputs that spike. If none does, the core lists the last."""
        times = self.activity.times
        return np.flatnonzero(times != SILENT).tolist() or [len(times) - 1]

    @property
    def vectors(self) -> list[tuple[str, Coefficients, Ints]]:
        """Return the name, the coefficients and the restored values of each pass of a group."""
        layer = self.layer
        weights = ("weights", layer.weights, layer.restored_weights)
        if isinstance(layer.delays, Coefficients):
            return [("delays", layer.delays, layer.restored_delays), weights]
        return [weights]

    @property
    def groups(self) -> list[list[int]]:
        spikes, lanes = self.spikes, self.build.lanes
        return [spikes[at : at + lanes] for at in range(0, len(spikes), lanes)]

    @property
    def beats(self) -> int:
        """Return the number of beats into `nc_idct`."""
        words = sum(1 + each.codes.shape[1] for _, each, _ in self.vectors)
        return self.layer.source.neurons * (len(self.spikes) + len(self.groups) * words)

    def neurons(self) -> Iterator[tuple[int, str]]:
        return ((at, f"layer {self.index}, neuron {at}") for at in range(self.layer.source.neurons))

    def point(self, synapse: int) -> int:
        """Return an input's column, with its row in the bits above."""
        build = self.build
        longest = min(max(build.columns, build.neurons), build.synapses)
        row, column = divmod(synapse, len(self.layer.basis.columns))
        return (row << max((longest - 1).bit_length(), 1)) | column


def core_stages(model: ResnnModel, build: ResnnBuild, times: Ints) -> StageValues:
    """Return the values of each probe of `nc_resnn` for one sample."""
    stages, activities = StageValues(), model.network.run(times)
    layers = zip(model.network.layers, activities, strict=True)
    runs = [_Run(build, index, *each) for index, each in enumerate(layers)]
    for synapse, time in enumerate(times):
        stages.add(f"input {synapse}", {"input time": time})
    _add_layers(stages, runs)
    (_add_forward if build.forward else _add_inverse)(stages, runs)
    for run in runs:
        for at, label in run.neurons():
            counts = run.activity.counts
            stages.add(label, {"count": counts[at], "last count": at == len(counts) - 1})
        stages.add(f"layer {run.index}", {"winner": int(run.activity.winner)})
    stages["relayed time"], stages["last relayed time"] = [], []
    for run, following in zip(runs, activities[1:], strict=False):
        for at, label in run.neurons():
            last = at == len(following.times) - 1
            stages.add(label, {"relayed time": following.times[at], "last relayed time": last})
    ending = {"descriptor fits": 1, "final layer": len(runs) - 1, "status": Status.GOOD}
    stages.add("result", {**ending, "configured": 1, "trace option": model.trace})
    words = np.frombuffer(model.results(activities).tobytes(), "<u2")
    for at, word in enumerate(words):
        stages.add(f"word {at}", {"result word": word, "last result word": at == len(words) - 1})
    return stages


def _add_forward(stages: StageValues, runs: Sequence[_Run]) -> None:
    for run in runs:
        assert run.layer.forward is not None
        found = forward_stages(
            run.layer.forward, run.build, run.activity.times, f"layer {run.index}"
        )
        for name, values in found.items():
            stages[name] += values
        for at, label in run.neurons():
            stages.add(label, {"current": run.activity.currents[at]})


def _add_inverse(stages: StageValues, runs: Sequence[_Run]) -> None:
    for run in runs:
        stages.add(f"layer {run.index}", {"last spike": len(run.spikes) - 1})
        for synapse in range(run.layer.source.synapses):
            stages.add(f"layer {run.index}, input {synapse}", {"input point": run.point(synapse)})
    if sum(run.beats for run in runs) <= MAX_BEATS:
        pointer = 0
        for run in runs:
            pointer = _add_beats(stages, run, pointer)
    if sum(run.layer.source.neurons * len(run.spikes) for run in runs) <= MAX_BEATS:
        for run in runs:
            _add_spikes(stages, run)
    for run in runs:
        _add_restored(stages, run)
        _add_neurons(stages, run)


def _add_layers(stages: StageValues, runs: Sequence[_Run]) -> None:
    first = base = 0
    for run in runs:
        label, neurons, tables = f"layer {run.index}", run.layer.source.neurons, run.layer.basis
        stages.add(label, {"rows": len(tables.rows), "columns": len(tables.columns)})
        stages.add(label, {"first neuron": first, "last neuron": first + neurons - 1})
        stages.add(label, {"table base": base})
        first, base = first + neurons, base + len(tables.columns)
        if run.build.forward and len(tables.rows) > 1:
            base += len(tables.rows)


def _add_beats(stages: StageValues, run: _Run, start: int) -> int:
    """Add a layer's beats into `nc_idct`. Its words begin at bit `start`; return their end."""
    vectors = [(name, each, Stored.of(each)) for name, each, _ in run.vectors]
    pair_bits = sum(stored.bits().shape[1] for *_, stored in vectors)
    pairs = len(vectors[0][2].words)
    for neuron, label in run.neurons():
        addresses = count()
        for group in run.groups:
            for synapse in group:
                walk = {"beat kind": POINT, "spike address": next(addresses), "last of a pass": 0}
                beat = _NO_VALUES | walk | {"spike point": run.point(synapse)}
                stages.add(f"{label}, input {synapse}", beat)
            pointer = start + neuron // 2 * pair_bits
            for at, (name, coefficients, stored) in enumerate(vectors):
                mean, codes = int(coefficients.means[neuron]), coefficients.codes[neuron].tolist()
                each = Pass(f"{label}, {name}", group, at == 0, mean, codes)
                pointer = _add_words(stages, each.label, coefficients, stored, neuron, pointer)
                add_idct(stages, each, run.layer.basis, run.build.lanes)
    return start + pairs * pair_bits


_NO_VALUES: dict[str, int | None] = dict.fromkeys(
    (
        *("spike address", "word pointer", "word width", "paired word"),
        *("unpaired x", "unpaired y", "spike point", "coefficient"),
    )
)


def _add_words(
    stages: StageValues,
    label: str,
    coefficients: Coefficients,
    stored: Stored,
    neuron: int,
    pointer: int,
) -> int:
    """Add the mean and coefficients of one pass, and return the bit that follows its words."""
    pair = neuron // 2
    values = np.c_[coefficients.means, coefficients.codes]
    x, y = values[2 * pair], values[min(2 * pair + 1, len(values) - 1)]
    for at, word in enumerate([*stored.means[pair], *stored.words[pair]]):
        bits = 2 * (stored.coef_bits if at else stored.mean_bits)
        beat = {
            "beat kind": COEF if at else MEAN,
            "word pointer": pointer if bits else None,  # a full memory's end wraps to 0
            "word width": bits,
            "last of a pass": at == len(x) - 1,
            "paired word": word,
            "unpaired x": x[at],
            "unpaired y": y[at],
            "coefficient": values[neuron, at],
        }
        stages.add(f"{label}, coefficient {at - 1}" if at else f"{label}, mean", _NO_VALUES | beat)
        pointer += bits
    return pointer


def _add_restored(stages: StageValues, run: _Run) -> None:
    for (neuron, label), group, (name, _, values) in product(
        run.neurons(), run.groups, run.vectors
    ):
        for at in group:
            value = {"restored value": values[neuron, at], "last restored value": at == group[-1]}
            stages.add(f"{label}, {name}, input {at}", value)


def _add_spikes(stages: StageValues, run: _Run) -> None:
    layer, spikes, times = run.layer, run.spikes, run.activity.times
    delays = np.broadcast_to(layer.restored_delays, layer.restored_weights.shape)
    for neuron, label in run.neurons():
        labels = [f"{label}, input {at}" for at in spikes]
        for at, where in zip(spikes, labels, strict=True):
            stages.add(where, {"spike time": times[at], "last synapse": at == spikes[-1]})
            stages.add(
                where, {"weight": layer.restored_weights[neuron, at], "delay": delays[neuron, at]}
            )
        add_synapses(
            stages, labels, times[spikes], delays[neuron, spikes], layer.read_time, layer.rate
        )


def _add_neurons(stages: StageValues, run: _Run) -> None:
    layer, activity, build = run.layer, run.activity, run.build
    summed = integer_currents(
        activity.times, layer.restored_weights, layer.restored_delays, layer.read_time, layer.rate
    )
    clamped = activity.currents.clip(*layer.clamp)
    v, u = last_states(layer.neuron, clamped)
    for unit in range(build.neuron_units):  # one that has no neuron shows nothing
        for name in ("last v", "last u", "spikes"):
            stages.setdefault(name + unit_suffix(build, unit), [])
    for at, label in run.neurons():
        of, spikes = unit_suffix(build, at % build.neuron_units), activity.counts[at]
        stages.add(label, {"summed current": summed[at], "biased current": activity.currents[at]})
        stages.add(label, {"clamped current": clamped[at]})
        stages.add(label, {f"last v{of}": v[at], f"last u{of}": u[at], f"spikes{of}": spikes})
