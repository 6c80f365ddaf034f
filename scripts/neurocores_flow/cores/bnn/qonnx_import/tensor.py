# SPDX-License-Identifier: Apache-2.0
"""A tensor of a binarised graph, as the layers that make it. A refusal follows an operator's name.

Gains and offsets are kept as fractions, so that folding them rounds nothing.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.bnn.reference import FloatLayer
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals

Fractions = NDArray[np.object_]


def fractions(values: ArrayLike) -> Fractions:
    floats = np.asarray(values, np.float64)
    if not np.isfinite(floats).all():
        raise InputError("has a constant that is not finite")
    return np.asarray(np.frompyfunc(Fraction, 1, 1)(floats), object)


@dataclass(frozen=True, eq=False)
class InputQuantiser:
    """The code of a feature x is `gain * x + offset`, rounded into `codes`, or else its sign."""

    gain: Reals  # [feature]
    offset: Reals
    codes: range | None


@dataclass(frozen=True, eq=False)
class Tensor:
    """Each element is `gain * x + offset`, where x is a feature, a code or a layer's sum.

    The x are numbered by row, column and channel. `gain` and `offset` have a value for each
    channel, and before the first layer each feature counts as a channel.
    """

    holds: Literal["features", "codes", "sums", "probabilities"]
    batch: int
    places: Ints  # the number of the x in each element, in the shape of one sample
    gain: Fractions
    offset: Fractions
    layers: tuple[FloatLayer, ...] = ()  # for sums, the last has no batch norm yet
    quantiser: InputQuantiser | None = None
    image: Ints | None = None  # the feature at each [row, column, channel] of a first convolution
    pooled_gain: Fractions | None = None  # the gain at the time when sums were pooled

    @classmethod
    def of_features(cls, batch: int, shape: tuple[int, ...]) -> Self:
        places = np.arange(np.prod(shape)).reshape(shape)
        zeros = fractions(np.zeros(places.size))
        return cls("features", batch, places, zeros + 1, zeros)

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.batch, *self.places.shape)

    def reshaped(self, shape: tuple[int, ...]) -> Self:
        if shape[:1] != (self.batch,):
            raise InputError("does not keep each sample whole")
        return replace(self, places=self.places.reshape(shape[1:]))

    def transposed(self, axes: list[int]) -> Self:
        if axes[0]:
            raise InputError("does not keep each sample whole")
        return replace(self, places=self.places.transpose([each - 1 for each in axes[1:]]))

    def plus(self, constant: ArrayLike) -> Self:
        return replace(self, offset=self.offset + self._by_channel(constant))

    def times(self, constant: ArrayLike) -> Self:
        factor = self._by_channel(constant)
        return replace(self, gain=self.gain * factor, offset=self.offset * factor)

    def over(self, constant: ArrayLike) -> Self:
        if not (divisor := self._by_channel(constant)).all():
            raise InputError("divides by zero")
        return replace(self, gain=self.gain / divisor, offset=self.offset / divisor)

    def signs(self) -> Self:
        """Return +1 where an element is zero or more, and else -1."""
        if self.holds == "features":
            return self._quantised(None)
        if self.holds != "sums":
            raise InputError("follows another quantiser, with no layer between")
        layer = replace(self.layers[-1], gain=self.gain, offset=self.offset)
        codes = replace(self._plain("codes", len(self.gain)), layers=(*self.layers[:-1], layer))
        if self.pooled_gain is None:
            return codes
        # After a negative gain, the largest sum gives +1 only if all four do. The core pools by OR.
        return codes._negated(self.gain * self.pooled_gain < 0)

    def rounded(self, codes: range) -> Self:
        if self.holds != "features":
            raise InputError("has more than one bit, which nc_bnn takes only on the graph's input")
        if len(codes) > 256:
            raise InputError("has more than 8 bits, and nc_bnn takes bytes")
        return self._quantised(codes)

    def dense(self, weights: NDArray[Any]) -> Self:
        """Return the product with weights [neuron, input]."""
        if weights.ndim != 2 or self.places.shape != weights.shape[1:]:
            raise InputError("does not take each sample as one row")
        return self._layer(weights[:, np.argsort(self.places)], (), padded=False)

    def convolved(self, weights: NDArray[Any], *, padded: bool) -> Self:
        """Return the convolution with weights [neuron, channel, row, column]."""
        tensor, image = self, np.moveaxis(self.places, 0, -1)
        if self.layers:
            self._check_image()
        else:
            if np.ptp(self.gain) or np.ptp(self.offset):
                raise InputError("takes inputs that differ in scale or offset")
            channels = slice(image.shape[-1])
            tensor = replace(
                self, image=image, gain=self.gain[channels], offset=self.offset[channels]
            )
        if padded and self.offset.any():
            raise InputError("pads inputs that have an offset")
        size = tuple(each if padded else each - 2 for each in image.shape[:2])
        if min(size) < 1:
            raise InputError("takes an image that is smaller than its kernel")
        return tensor._layer(np.moveaxis(weights, 1, -1), size, padded=padded)

    def pooled(self) -> Self:
        """Return the largest of each 2x2 elements. An odd last row or column is left out."""
        if not self.layers or self.layers[-1].weights.ndim != 4 or self.layers[-1].pooled:
            raise InputError("must follow a convolution, and only once")
        self._check_image()
        channels, height, width = self.places.shape
        if min(height, width) < 2:
            raise InputError("takes an image that is smaller than its kernel")
        layers = (*self.layers[:-1], replace(self.layers[-1], pooled=True))
        tensor = replace(self, layers=layers, places=_places(channels, height // 2, width // 2))
        if self.holds == "sums":
            return replace(tensor, pooled_gain=self.gain)
        return tensor._negated(self.gain < 0)

    def _check_image(self) -> None:
        is_image = self.places.ndim == 3 and len(self.places) == len(self.gain)
        is_image &= self.layers[-1].weights.ndim == 4
        if not (is_image and np.array_equal(self.places, _places(*self.places.shape))):
            raise InputError("takes an image that was rearranged after the layer before it")

    def _by_channel(self, constant: ArrayLike) -> Fractions:
        if self.holds == "probabilities":
            raise InputError("follows the Softmax")
        elements = np.broadcast_to(np.asarray(constant, np.float64), (1, *self.places.shape))[0]
        channels, values = self.places % len(self.gain), np.zeros(len(self.gain))
        values[channels] = elements
        exact = fractions(values)
        if (values[channels] != elements).any():
            raise InputError("differs within a channel, and nc_bnn has one threshold for each")
        return exact

    def _plain(self, holds: Literal["codes", "sums"], channels: int) -> Self:
        zeros = fractions(np.zeros(channels))
        return replace(self, holds=holds, gain=zeros + 1, offset=zeros, pooled_gain=None)

    def _quantised(self, codes: range | None) -> Self:
        if (self.gain <= 0).any():
            raise InputError("takes features whose scale is not positive")
        quantiser = InputQuantiser(self.gain.astype(float), self.offset.astype(float), codes)
        return replace(self._plain("codes", len(self.gain)), quantiser=quantiser)

    def _negated(self, channels: NDArray[np.bool_]) -> Self:
        """Return the same values, from a last layer with the opposite sign in these channels."""
        layer = self.layers[-1]
        # A whole sum gives a multiple of `step`, so a negative value is at most -step.
        pairs = zip(layer.gain, layer.offset, strict=True)
        step = np.array([Fraction(1, a.denominator * b.denominator) for a, b in pairs])
        gain = np.where(channels, -layer.gain, layer.gain)
        offset = np.where(channels, -layer.offset - step, layer.offset)
        layers = (*self.layers[:-1], replace(layer, gain=gain, offset=offset))
        return replace(self, layers=layers, gain=np.where(channels, -self.gain, self.gain))

    def _layer(self, weights: NDArray[Any], size: tuple[int, ...], *, padded: bool) -> Self:
        """Return the sums, for weights [neuron, ...] in the order of the codes' numbers."""
        if self.holds != "codes":
            raise InputError("takes values that no BipolarQuant or Quant has quantised")
        rows = weights.reshape(len(weights), -1)
        if np.ptp(abs(rows), axis=1).any():
            raise InputError("has weights of more than one bit; they need a BipolarQuant")
        if np.ptp(abs(self.gain)):
            raise InputError("takes inputs that differ in scale")
        signs = np.where(rows < 0, -1, 1).reshape(len(rows), -1, len(self.gain))
        scale = fractions(abs(rows[:, 0]))
        offset = scale * (signs.sum(axis=1) @ self.offset if self.offset.any() else 0)
        binary = (signs * np.where(self.gain < 0, -1, 1)).reshape(weights.shape)
        sums = self._plain("sums", len(rows))
        return replace(
            sums,
            places=_places(len(rows), *size),
            gain=scale * abs(self.gain[0]),
            offset=offset,
            layers=(*self.layers, FloatLayer(binary, sums.gain, sums.offset, padded=padded)),
        )


def _places(channels: int, *size: int) -> Ints:
    """Return the numbers of a layer's outputs, in ONNX's shape, which has the channel first."""
    return np.moveaxis(np.arange(np.prod([*size, channels])).reshape(*size, channels), -1, 0)
