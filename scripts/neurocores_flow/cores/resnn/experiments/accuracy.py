# SPDX-License-Identifier: Apache-2.0
"""What the thesis never tried: a network that classifies, and its accuracy against its bits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes

from neurocores.adam import Floats
from neurocores.fixed import Ints
from neurocores.resnn import Layer, Network, ResnnModel, compress_network, restore
from neurocores.resnn.estimator import ReSNNClassifier, default_steps
from neurocores.resnn.inputs import LEVELS, STRENGTHS
from neurocores.resnn.training import (
    NEURON,
    PRECISION,
    RELAY,
    Quantiser,
    TrainedLayer,
    TrainedNetwork,
    Trainer,
    input_strengths,
    quantise,
)
from neurocores.scaling import Scaling
from neurocores_flow.reports.findings import Findings, Plot, Table, new_figure
from neurocores_flow.reproduce.context import SEED, ExperimentContext
from neurocores_tb.datasets import Split, mnist, split

_HIDDEN = ReSNNClassifier().hidden
_COMPRESSED_BITS = 8
_PLAIN = ((1, 8), (1, 16), (1, 32), (1, _HIDDEN), (2, _HIDDEN), (4, _HIDDEN))  # bits, neurons


@dataclass(frozen=True)
class Score:
    method: str
    setting: str
    bits: int
    accuracy: float


@dataclass(frozen=True, eq=False)
class Task:
    """Square images, with pixels from zero up."""

    name: str
    data: Split
    reductions: tuple[int, ...]

    @property
    def size(self) -> int:
        return int(self.data.X_train.shape[1])

    @property
    def image(self) -> tuple[int, int]:
        return round(self.size**0.5), round(self.size**0.5)

    def codes(self, X: np.ndarray) -> Ints:
        low, high = np.zeros(self.size), np.full(self.size, self.data.X_train.max())
        return Scaling(low, high, 0, LEVELS).codes(X)

    def accuracy(self, labels: Ints) -> float:
        return float((labels == self.data.y_test).mean())

    def dense(self, quantiser: Quantiser, hidden: int) -> TrainedNetwork:
        """Train as the estimator does, but on unscaled pixels."""
        X, y = self.data.X_train, self.data.y_train
        trainer = Trainer(hidden, len(set(y)), quantiser, default_steps(len(y)))
        return trainer.fit(input_strengths(self.codes(X)), y, SEED)


def accuracy_against_bits(context: ExperimentContext) -> Findings:
    figure = new_figure(10, 4.4)
    tasks = [Task("MNIST", mnist(), (4, 8, 16, 32, 64)), Task("digits", split("digits"), (2, 4, 8))]
    for task, axes in zip(tasks, figure.subplots(1, 2, width_ratios=(3, 2)), strict=True):
        found = []
        for score in scores(task):
            context.notify(f"{task.name}: {score.method}, {score.setting}")
            found.append(score)
        title = f"{task.name}, {task.image[0]} \N{MULTIPLICATION SIGN} {task.image[1]}"
        yield Table(
            f"resnn_{task.name.lower()}",
            f"{title}: accuracy on {len(task.data.y_test):,} test images",
            ("method", "with", "kbit", "accuracy"),
            [(s.method, s.setting, f"{s.bits / 1000:.1f}", f"{s.accuracy:.1%}") for s in found],
        )
        _draw(axes, title, found)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    yield Plot("resnn_accuracy", "Accuracy against stored bits", figure)


def scores(task: Task) -> Iterator[Score]:
    yield from _compressed(task)
    yield from _trained(task)
    yield from _plain(task)


def _compressed(task: Task) -> Iterator[Score]:
    fit = task.dense(lambda values: (values, 1.0), _HIDDEN)
    weights = [fit.hidden.codes.astype(float), restore(fit.output.layer(_HIDDEN).weights)]
    biases, times = (
        [fit.hidden.bias, fit.output.bias],
        STRENGTHS.times(task.codes(task.data.X_test)),
    )
    for name, image in (("1-D", None), ("2-D", task.image)):
        for fr in (1, *task.reductions[:3]):
            done = compress_network(
                weights,
                None,
                biases,
                fr=fr,
                image=image,
                bits=_COMPRESSED_BITS,
                neuron=NEURON,
                relay=RELAY,
            )
            accuracy = task.accuracy(done.network.run(times)[-1].winner)
            yield Score(f"trained, then compressed, {name}", f"fr {fr}", done.stored_bits, accuracy)


def _trained(task: Task) -> Iterator[Score]:
    for name, image in (("1-D", (1, task.size)), ("2-D", task.image)):
        for fr in task.reductions:
            model = ReSNNClassifier(fr=fr, image=image, random_state=SEED)
            labels = model.fit(task.data.X_train, task.data.y_train).predict(task.data.X_test)
            bits = model.model_.stored_bits(model.build())
            yield Score(f"trained as coefficients, {name}", f"fr {fr}", bits, task.accuracy(labels))


def _plain(task: Task) -> Iterator[Score]:
    """Score plain low-bit weights. No core runs them; their bits are counted as in an image."""
    for bits, hidden in _PLAIN:
        fit = task.dense(_signs if bits == 1 else partial(quantise, bits=bits), hidden)
        labels = fit.labels(input_strengths(task.codes(task.data.X_test)))
        stored = bits * fit.hidden.codes.size + _other_bits(fit, task.size)
        setting = f"{bits}-bit, {hidden} neurons"
        yield Score("plain low-bit weights", setting, stored, task.accuracy(labels))


def _signs(values: Floats) -> tuple[Floats, float]:
    return np.sign(values), float(abs(values).mean())


def _other_bits(fit: TrainedNetwork, inputs: int) -> int:
    """Return the bits of the output layer, biases and descriptors; zero weights store nothing."""
    hidden = len(fit.hidden.codes)
    empty: Layer = TrainedLayer(np.zeros((hidden, 1), np.float32), 1, fit.hidden.bias).layer(inputs)
    model = ResnnModel(Network([empty, fit.output.layer(hidden)], PRECISION, forward=True))
    return model.stored_bits(model.smallest_build())


def _draw(axes: Axes, title: str, found: list[Score]) -> None:
    """Each method has a colour, and its 1-D form a dashed line."""
    colours: dict[str, str] = {}
    for method, group in groupby(found, key=lambda score: score.method):
        colour = colours.setdefault(
            method.removesuffix(", 1-D").removesuffix(", 2-D"), f"C{len(colours)}"
        )
        bits, accuracy = zip(*((s.bits / 1000, 100 * s.accuracy) for s in group), strict=True)
        style = "o--" if method.endswith("1-D") else "o-"
        axes.plot(bits, accuracy, style, color=colour, markersize=4, label=method)
    ticks = [each for each in (3, 5, 10, 20, 50, 100, 200, 400) if each <= axes.get_xlim()[1]]
    axes.set(title=title, xscale="log", xlabel="stored kbit", ylabel="accuracy, %", ylim=(80, 100))
    limits = axes.get_xlim()
    axes.set(xticks=ticks, xticklabels=ticks, xlim=limits)
    axes.minorticks_off()
    axes.grid(alpha=0.3)
