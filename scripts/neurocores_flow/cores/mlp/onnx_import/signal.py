# SPDX-License-Identifier: Apache-2.0
"""A tensor that depends on the features, held as the dense layers that compute it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.dense import Activation, Dense
from neurocores_flow.cores.mlp.onnx_import.features import Features

# Only the order of scores matters. An index is the argmax, and labels name its classes.
# Flags are values compared with a threshold.
Kind = Literal["flags", "values", "scores", "index", "labels"]


@dataclass(frozen=True, eq=False)
class Signal:
    """The values of the last of `layers`, or else the features, * scale + offset."""

    shape: tuple[int, ...]  # the rows first, unless it is one row on a single axis
    scale: Reals
    offset: Reals
    features: Features
    layers: tuple[Dense, ...] = ()
    kind: Kind = "values"
    labels: NDArray[Any] | None = None  # of the values or scores, or those that an index picks

    @classmethod
    def of(cls, shape: tuple[int, ...]) -> Self:
        """Return the graph's input."""
        width = math.prod(shape[1:] or shape)
        return cls(shape, np.ones(width), np.zeros(width), Features.of(width))

    @property
    def width(self) -> int:
        return len(self.scale)

    def is_scaled(self, scale: float, offset: float) -> bool:
        return np.allclose(self.scale, scale, 1e-9, 0) and np.allclose(self.offset, offset, 0, 1e-9)

    def affine(self, scale: ArrayLike = 1.0, offset: ArrayLike = 0.0) -> "Signal":
        self._need_values()
        scale, offset = self._by_column(scale), self._by_column(offset)
        if self.layers and self.layers[-1].activation == "linear":
            return self._ending(self.layers[-1].scaled(scale, offset))
        return replace(self, scale=self.scale * scale, offset=self.offset * scale + offset)

    def dense(self, weights: Reals) -> "Signal":
        """Append a dense layer with these weights, indexed [input, neuron]."""
        self._need_values()
        self.need_last_axis(-1)
        if weights.ndim != 2 or len(weights) != self.width or not weights.size:
            raise InputError(f"has weights of shape {weights.shape} for {self.width} inputs")
        layer = Dense(weights.T.astype(np.float64), np.zeros(weights.shape[1]))
        layer = layer.fed(self.scale, self.offset)
        if not self.layers:
            by_input = np.zeros((self.features.inputs, len(layer.bias)))
            np.add.at(by_input, self.features.columns, layer.weights.T)
            layer = Dense(by_input.T, layer.bias)
        return replace(self.resized(len(layer.bias)), layers=(*self.layers, layer))

    def resized(self, width: int) -> "Signal":
        """Return a signal with rows of this width, and no scale or offset."""
        shape = (*self.shape[:-1], width)
        return replace(self, shape=shape, scale=np.ones(width), offset=np.zeros(width))

    def clipped(self, low: ArrayLike = -np.inf, high: ArrayLike = np.inf) -> "Signal":
        self._need_values()
        ends = np.array([self._by_column(low), self._by_column(high)])
        ends[0] = ends.min(axis=0)  # in ONNX, the upper limit wins
        ends = np.where(abs(ends) >= np.finfo(np.float32).max, np.sign(ends) * np.inf, ends)
        if not self.scale.all():
            raise InputError("clips a value that is multiplied by 0")
        limits = np.sort((ends - self.offset) / self.scale, axis=0)
        if self.layers:
            return self._ending(self.layers[-1].clipped(limits))
        limits = self.features.limits.clip(*limits)
        return replace(self, features=replace(self.features, limits=limits))

    def imputed(self, values: ArrayLike) -> "Signal":
        self._need_features()
        fills = (self._by_column(values) - self.offset) / self.scale
        if (fills != fills.clip(*self.features.limits)).any():
            raise InputError("has a value that an earlier operator would clip")
        fills = np.where(np.isnan(self.features.fills), fills, self.features.fills)
        return replace(self, features=replace(self.features, fills=fills))

    def selected(self, columns: NDArray[Any]) -> "Signal":
        self._need_features()
        at = columns.ravel()
        return replace(
            self.resized(len(at)),
            scale=self.scale[at],
            offset=self.offset[at],
            features=self.features.selected(at),
        )

    @staticmethod
    def joined(parts: Sequence["Signal"]) -> "Signal":
        """Return selections of the features, side by side."""
        return replace(
            parts[0].resized(sum(each.width for each in parts)),
            scale=np.hstack([each.scale for each in parts]),
            offset=np.hstack([each.offset for each in parts]),
            features=Features.joined([each.features for each in parts]),
        )

    def activated(self, activation: Activation) -> "Signal":
        self._need_values()
        if not self.layers or self.layers[-1].activation != "linear":
            raise InputError("does not follow a dense layer")
        return self._ending(replace(self.layers[-1], activation=activation))

    def reshaped(self, shape: tuple[int, ...]) -> "Signal":
        if self.kind in ("index", "labels"):
            return self
        rows = math.prod(self.shape) // self.width
        if self.layers and shape in ((rows * self.width,), (rows * self.width, 1)):
            return replace(self, shape=shape)  # as skl2onnx ends a regressor; no layer takes it
        if math.prod(shape) != rows * self.width or (rows > 1 and shape[0] != rows):
            raise InputError("mixes the rows of a batch")
        if rows == 1 and len(shape) > 1 and shape[0] != 1:
            raise InputError("splits a row into several")
        return replace(self, shape=shape)

    def ranked(self, kind: Kind) -> "Signal":
        """Treat the values as scores, of which only the largest matters."""
        if not self.layers:
            raise InputError("comes before any dense layer")
        if not self.is_scaled(1, 0):
            raise InputError("takes values that are rescaled after the last activation")
        return replace(self, kind=kind)

    def need_last_axis(self, axis: int) -> None:
        last = len(self.shape) - 1
        if axis not in (-1, last) or self.shape[-1] != self.width:
            raise InputError("does not work on whole rows, one at a time")

    def _need_features(self) -> None:
        if self.layers:
            raise InputError("must come before the first dense layer")
        self.need_last_axis(-1)

    def _need_values(self) -> None:
        if self.kind != "values":
            raise InputError("follows a Softmax or ArgMax, which must come last")

    def _by_column(self, constant: ArrayLike) -> Reals:
        values = np.asarray(constant, dtype=np.float64)
        if values.size == 1:
            return np.full(self.width, values.item())
        row = self.shape[1:] or self.shape
        try:
            return np.broadcast_to(values, (1, *row)).ravel()
        except ValueError:
            raise InputError(f"has a constant of shape {values.shape} for rows of {row}") from None

    def _ending(self, layer: Dense) -> "Signal":
        return replace(self, layers=(*self.layers[:-1], layer))
