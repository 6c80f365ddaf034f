# SPDX-License-Identifier: Apache-2.0
"""What onnxruntime answers for a dense network on the calibration rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores_flow.cores.mlp.onnx_import.graph import DenseNetwork
from neurocores_flow.data import Rows
from neurocores_flow.importing.runtime import run_graph


@dataclass(frozen=True, eq=False)
class Reference:
    winners: Ints  # [row], the output that stands for the graph's class
    values: Reals | None  # [row, output], unless the graph gives only its class

    @classmethod
    def of(cls, network: DenseNetwork, rows: Rows) -> "Reference":
        """Run the graph on a table's rows, with their gaps left for the graph to fill."""
        features = rows.features
        if rows.missing is not None:
            features = np.where(rows.missing, np.nan, features)
        results = run_graph(network.model, network.answer.name, features, network.labels)
        if network.answer.kind in ("index", "labels"):
            return cls(_picked(network, results.ravel()), None)
        values = results.astype(np.float64)
        for line in rows.lines[np.isnan(values).any(axis=1)][:1]:
            raise InputError(f"the network gives NaN for line {line} of the table")
        if values.shape[1] == 1:
            return cls((values[:, 0] > midpoint(network)).astype(np.int64), values)
        return cls(values.argmax(axis=1), values)

    def finite_values(self, rows: Rows) -> Reals:
        """Return the outputs of a graph that gives more than its class."""
        assert self.values is not None
        for line in rows.lines[np.isinf(self.values).any(axis=1)][:1]:
            raise InputError(f"the network gives infinity for line {line} of the table")
        return self.values


def midpoint(network: DenseNetwork) -> float:
    """Return the value above which an output says yes."""
    return 0.5 if network.answer.activation == "logistic" else 0.0


def _picked(network: DenseNetwork, answers: NDArray[Any]) -> Ints:
    """Return the output that each of the graph's indices or labels stands for."""
    known = np.arange(len(network.class_layers[-1].bias))
    if network.answer.kind == "labels" and network.labels is not None:
        known = network.labels
    place = {label: at for at, label in enumerate(known.tolist())}
    for stray in [each for each in answers.tolist() if each not in place][:1]:
        raise InputError(f"the network answers {stray!r}, which is none of its classes")
    return np.array([place[each] for each in answers.tolist()], np.int64)
