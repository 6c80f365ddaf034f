# SPDX-License-Identifier: Apache-2.0
"""The MLP paper's experiment: three layers learn A, I and E, and are tested with pixels flipped."""

from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from neurocores.core import Records
from neurocores.fixed import Ints, Reals
from neurocores.mlp import MlpBuild, MlpModel
from neurocores.mlp.initial import random_layer
from neurocores.mlp.problems import LETTER_SHAPE, LETTERS
from neurocores_flow.reports.findings import Findings, Plot, Table, new_figure
from neurocores_flow.reproduce.context import ExperimentContext

_SIZES = (LETTERS.shape[1], 6, 5, len(LETTERS))
_RATE = 3
_EPOCHS = 300  # each has every letter once
_TRAININGS = {"trained clean": 0, "trained noisy": 6}  # max flips per training sample
_FLIPS = (0, 2, 4, 6, 8)
_TEST_ROWS = 900  # for each network and each number of flips


def letters(context: ExperimentContext, networks: int = 10) -> Findings:
    curves, scores = {}, {}
    for name, max_flips in _TRAININGS.items():
        context.notify(name)
        runs = [_train_and_test(np.random.RandomState(seed), max_flips) for seed in range(networks)]
        curves[name], scores[name] = (np.mean(each, axis=0) for each in zip(*runs, strict=True))
    scores["nearest letter"] = np.mean([_nearest(seed) for seed in range(networks)], axis=0)
    yield Table(
        "mlp_noise",
        f"Letters told right, the mean of {networks} networks. The paper says only: most",
        ("pixels flipped", *scores),
        [
            (str(flips), *(f"{each[at]:.1%}" for each in scores.values()))
            for at, flips in enumerate(_FLIPS)
        ],
    )
    shape = "-".join(map(str, _SIZES))
    yield Plot("mlp_letters", f"A {shape} network learns three letters", _draw(curves, scores))


def _noisy(flips: Ints, random: np.random.RandomState) -> tuple[Ints, Ints]:
    """Return the letters in turn, each with its number of pixels flipped, and their classes."""
    labels = np.arange(len(flips)) % len(LETTERS)
    ranks = random.rand(len(flips), LETTERS.shape[1]).argsort(axis=1)
    return LETTERS[labels] * np.where(ranks < flips[:, None], -1, 1), labels


def _answer(model: MlpModel, pixels: Ints, labels: Ints) -> Records:
    samples = np.zeros(len(labels), model.sample_layout)
    samples["label"], samples["features"] = labels, pixels << model.value_frac
    return model.answer(samples)


def _train_and_test(random: np.random.RandomState, max_flips: int) -> tuple[Reals, Reals]:
    """Return the mean squared error in each epoch, and the accuracy at each of _FLIPS."""
    layers = tuple(random_layer(random, *pair, MlpBuild.weight_w) for pair in pairwise(_SIZES))
    model = MlpModel(layers, ("sigmoid",) * len(layers), learning=True, rate=_RATE)
    pixels, labels = _noisy(random.randint(max_flips + 1, size=_EPOCHS * len(LETTERS)), random)
    outputs = model.value.decode(_answer(model, pixels, labels)["outputs"])
    errors = (outputs - (2 * np.eye(len(LETTERS))[labels] - 1)) ** 2
    model.learning = False
    scores = [(_answer(model, *test)["label"] == test[1]).mean() for test in _tests(random)]
    return errors.reshape(_EPOCHS, -1).mean(axis=1), np.array(scores)


def _tests(random: np.random.RandomState) -> list[tuple[Ints, Ints]]:
    return [_noisy(np.full(_TEST_ROWS, flips), random) for flips in _FLIPS]


def _nearest(seed: int) -> list[float]:
    """Return the accuracy of choosing the letter with the fewest different pixels."""
    tests = _tests(np.random.RandomState(seed))
    return [((pixels @ LETTERS.T).argmax(axis=1) == labels).mean() for pixels, labels in tests]


def _draw(curves: dict[str, Reals], scores: dict[str, Reals]) -> Figure:
    figure, random = new_figure(10, 3.6), np.random.RandomState(0)
    left, right = figure.subfigures(1, 2, width_ratios=(1, 2.7), squeeze=False)[0]
    for column, flips in zip(left.subplots(len(LETTERS), len(_FLIPS)).T, _FLIPS, strict=True):
        for axes, pixels in zip(
            column, _noisy(np.full(len(LETTERS), flips), random)[0], strict=True
        ):
            axes.imshow(pixels.reshape(LETTER_SHAPE), "Greys")
            axes.set(xticks=[], yticks=[])
        column[-1].set_xlabel(str(flips))
    left.supxlabel("pixels flipped", size="medium")
    learning, testing = right.subplots(1, 2)
    for name, curve in curves.items():
        learning.semilogy(np.arange(len(curve)) + 1, curve, linewidth=1, label=name)
    learning.set(xlabel="epoch", ylabel="mean squared error in training")
    learning.legend()
    for name, score in scores.items():
        testing.plot(_FLIPS, 100 * score, "o-", label=name)
    testing.set(xlabel="pixels flipped", ylabel="told right, %", xticks=_FLIPS)
    testing.legend()
    return figure


EXPERIMENTS = (letters,)
