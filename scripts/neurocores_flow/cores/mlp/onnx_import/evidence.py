# SPDX-License-Identifier: Apache-2.0
"""Whether the network picks one class, and whether the table is one that it was made for."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores.mlp.dense import outputs, sizes
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.cores.mlp.onnx_import.runtime import Reference, midpoint
from neurocores_flow.data import Rows
from neurocores_flow.data.cells import listed
from neurocores_flow.importing.comparison import CONVINCING, kappa_of, score_notes, score_text

# The search for a better order of the columns.
_SEARCH_ROWS = 256
_SEARCH_COLUMNS = 32
_MIN_GAIN = 0.1  # share of the rows
_MIN_GAINED_ROWS = 10


@dataclass(frozen=True)
class Doubt:
    """A sign that the network is no classifier. Labels that it predicts well outweigh any."""

    reason: str
    settled_by_names: bool = True  # whether --labels outweighs it too

    def error(self) -> InputError:
        return InputError(
            f"--labels names classes, but the network seems not to pick one: {self.reason}; "
            "if it does, give --task classify"
        )


def find_doubt(network: DenseNetwork, reference: Reference, lines: Ints) -> Doubt | None:
    """Return why a graph of several outputs and no Softmax or ArgMax looks like no classifier."""
    answer, values = network.answer, reference.values
    if answer.kind != "values" or answer.width == 1 or values is None:
        return None
    if answer.activation in ("logistic", "tanh"):
        active = (values > midpoint(network)).sum(axis=1)
        if (odd := np.flatnonzero(active != 1)).size:
            return Doubt(
                f"{odd.size} of {len(values)} rows have several outputs above "
                f"{midpoint(network):g} or none (line {lines[odd[0]]} has {active[odd[0]]}), "
                "like a multi-label network, an autoencoder or a regressor",
                settled_by_names=False,
            )
    if answer.width == sizes(network.layers)[0]:
        return Doubt(f"it has an output for each of its {answer.width} inputs, like an autoencoder")
    if answer.activation == "relu":
        return Doubt("it ends in Relu, like a regressor")
    if np.ptp(reference.winners) == 0:
        return Doubt(f"output {reference.winners[0]} is the largest in every row, like a regressor")
    return None


def check_labels(
    network: DenseNetwork, rows: Rows, winners: Ints, truth: Ints, doubt: Doubt | None
) -> tuple[str, ...]:
    """Refuse a table whose labels the network's `winners` do not follow, or return notes on it.

    `truth` is each row's label as the number of its output.
    """
    score = score_text(winners, truth)
    if order := _better_order(network, rows, truth):
        raise InputError(
            f"{score}, and far more with the columns as "
            f"{listed([rows.feature_name(at) for at in order])}; they may be out of order"
        )
    if doubt and kappa_of(winners, truth) < CONVINCING:
        raise InputError(
            f"{score}, and seems not to pick one class: {doubt.reason}; if it is a classifier, "
            "the table's columns may be out of order, or not scaled as in training; "
            "--task classify or --task regress settles it"
        )
    return score_notes(winners, truth, "; --task regress imports a network that has none")


def _better_order(network: DenseNetwork, rows: Rows, truth: Ints) -> list[int] | None:
    """Return an order of the columns that removes most errors, if swapping pairs finds one.

    The order is sought on half of the rows and judged on the others, so that luck cannot pass.
    """
    layers, width = network.class_layers, rows.features.shape[1]
    if width > _SEARCH_COLUMNS or np.ptp(truth) == 0:
        return None
    shuffled = np.random.RandomState(0).permutation(len(truth))[: 2 * _SEARCH_ROWS]
    sought, judged = shuffled[::2], shuffled[1::2]

    def errors(order: list[int], chosen: Ints = sought) -> int:
        winners = outputs(layers, rows.features[chosen][:, order]).argmax(axis=1)
        return int((winners != truth[chosen]).sum())

    given = list(range(width))
    before = errors(given, judged)
    min_gain = max(_MIN_GAINED_ROWS, _MIN_GAIN * len(judged), before / 2)
    if before < min_gain:
        return None
    order = given
    for _ in range(width):
        swaps = [_swapped(order, *pair) for pair in combinations(given, 2)]
        best = min([order, order[::-1], *swaps], key=errors)
        if best is order:
            break
        order = best
    # A wrong order can gain rows by always giving the commonest class, but no kappa.
    winners = outputs(layers, rows.features[judged][:, order]).argmax(axis=1)
    gained = before - errors(order, judged) >= min_gain
    return order if gained and kappa_of(winners, truth[judged]) >= CONVINCING else None


def _swapped(order: list[int], first: int, second: int) -> list[int]:
    swapped = order.copy()
    swapped[first], swapped[second] = order[second], order[first]
    return swapped
