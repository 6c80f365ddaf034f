# SPDX-License-Identifier: Apache-2.0
"""The integer model's values for each probe of `nc_lvq`."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np

from neurocores.fixed import Ints
from neurocores.frames import NO_LABEL
from neurocores.lvq import LvqBuild, LvqModel
from neurocores_tb.env import Stages
from neurocores_tb.lvq.probes import RESULT_FIELDS, probes
from neurocores_tb.shell.probes import Step, gathered, input_stages


def sample_stages(model: LvqModel, build: LvqBuild, sample: np.void) -> Stages:
    """Return the values that each probe shows for a good sample."""
    x, label = model.feature.saturate(sample["features"]), int(sample["label"])
    (distances,), after = model.distances(x[None]), deepcopy(model)
    (result,) = after.answer(np.array([sample]))
    trains = model.learning and label != NO_LABEL
    steps: list[Step] = [
        *_scan(model, build, x),
        *_search(model, build, distances),
        *_classes(model.labels == label if trains else None, distances),
        *(_update(model, after, model.moves(label, distances)) if trains else []),
        ("its label", {"trains": trains}),
        ("its result", {f"result {each}": result[each] for each in RESULT_FIELDS}),
    ]
    inputs = input_stages(
        sample,
        last_dimension=len(x) - 1,
        last_prototype=len(distances) - 1,
        learning=model.learning,
        margin=model.margin,
        step=model.step,
    )
    return {**gathered(probes(build), steps), **inputs}


def _scan(model: LvqModel, build: LvqBuild, x: Ints) -> Iterator[Step]:
    count, lanes = len(model.prototypes), build.lanes
    for group, first in enumerate(range(0, count, lanes)):
        for dimension, feature in enumerate(x):
            shown = {
                "scan dimension": dimension,
                "scan address": group * build.dimensions + dimension,
                "scan ends": first + lanes >= count and dimension == len(x) - 1,
                "features": feature,
            }
            yield f"from prototype {first}, dimension {dimension}", shown
            for prototype in range(first, first + lanes):
                code = model.prototypes[prototype, dimension] if prototype < count else None
                yield f"prototype {prototype}, dimension {dimension}", {"prototypes": code}


def _search(model: LvqModel, build: LvqBuild, distances: Ints) -> Iterator[Step]:
    index_w = max(build.prototypes - 1, 1).bit_length()
    for prototype, distance in enumerate(distances):
        nearest = distances[: prototype + 1].argmin()
        shown = {
            "distance's prototype": prototype,
            "last distance": prototype == len(distances) - 1,
            "distances": distance,
            "labels": model.labels[prototype],
            "first candidate": prototype == 0,
        }
        yield f"prototype {prototype}", shown
        tag = (model.labels[nearest] << index_w) | nearest
        shown = {"nearest distance": distances[nearest], "nearest label and prototype": tag}
        yield f"up to prototype {prototype}", shown


def _classes(is_right: Ints | None, distances: Ints) -> Iterator[Step]:
    """Yield the nearest of the right class and of the others. Only a training sample has them."""
    for prototype in range(len(distances)):
        right = None if is_right is None else is_right[prototype]
        yield f"prototype {prototype}", {"class is right": right}
        for kind, wanted in (("right", True), ("wrong", False)):
            shown: dict[str, int | None] = dict.fromkeys(("found", "distance", "prototype"))
            if is_right is not None:
                eligible = np.flatnonzero(is_right[: prototype + 1] == wanted)
                shown["found"] = len(eligible) > 0
                if len(eligible):
                    nearest = eligible[distances[eligible].argmin()]
                    shown |= {"distance": distances[nearest], "prototype": nearest}
            named = {f"nearest {kind} {field}": value for field, value in shown.items()}
            yield f"up to prototype {prototype}", named


def _update(before: LvqModel, after: LvqModel, moves: list[tuple[int, int]]) -> Iterator[Step]:
    for prototype, direction in moves:
        for dimension, old in enumerate(before.prototypes[prototype]):
            shown = {
                "moved prototype": prototype,
                "moves towards": direction > 0,
                "read dimension": dimension,
                "entry prototype": prototype,
                "entry dimension": dimension,
                "old features": old,
                "write dimension": dimension,
                "moved features": after.prototypes[prototype, dimension],
            }
            yield f"prototype {prototype}, dimension {dimension}", shown
    yield "its update", {"moves": len(moves)}
