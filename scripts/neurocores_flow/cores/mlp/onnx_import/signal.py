# SPDX-License-Identifier: Apache-2.0
"""A tensor that depends on the features, held as the dense layers that compute it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.mlp.dense import Activation, Dense

# Only the order of scores matters. An index is the argmax, and labels name its classes.
Kind = Literal["values", "scores", "index", "labels"]


@dataclass(frozen=True, eq=False)
class Signal:
    """The values of the last of `layers`, or else the features, * scale + offset."""

    shape: tuple[int, ...]  # the rows first, unless it is one row on a single axis
    scale: Reals
    offset: Reals
    layers: tuple[Dense, ...] = ()
    kind: Kind = "values"
    labels: NDArray[Any] | None = None  # of the values or scores, or those that an index picks

    @classmethod
    def of(cls, shape: tuple[int, ...], layers: tuple[Dense, ...] = ()) -> Self:
        width = math.prod(shape[1:] or shape)
        return cls(shape, np.ones(width), np.zeros(width), layers)

    @property
    def width(self) -> int:
        return len(self.scale)

    def is_scaled(self, scale: float, offset: float) -> bool:
        return bool((self.scale == scale).all() and (self.offset == offset).all())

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
        layers = (*self.layers, layer.fed(self.scale, self.offset))
        return Signal.of((*self.shape[:-1], weights.shape[1]), layers)

    def activated(self, activation: Activation) -> "Signal":
        self._need_values()
        if not self.layers or self.layers[-1].activation != "linear":
            raise InputError("does not follow a dense layer")
        return self._ending(replace(self.layers[-1], activation=activation))

    def reshaped(self, shape: tuple[int, ...]) -> "Signal":
        if self.kind in ("index", "labels"):
            return self
        rows = math.prod(self.shape) // self.width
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
