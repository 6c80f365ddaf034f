# SPDX-License-Identifier: Apache-2.0
"""Trains a binarised network in floating point, with straight-through gradients.

The method is that of Hubara et al., "Binarized Neural Networks", 2016: each weight is the sign of
a real number that the optimiser moves, and each hidden layer has a batch norm before its sign.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax

from neurocores import progress
from neurocores.adam import Adam, Floats, cosine_rate
from neurocores.bnn.reference import FloatLayer
from neurocores.errors import InputError
from neurocores.fixed import Ints

BATCH = 64

_RATE = 0.02
_EPSILON = 1e-4  # added to each variance
_INITIAL = 0.1  # the range of the real weights at the start
_SPREAD = 2  # of a dense first layer's biases at the start, in standard deviations
_NORM_ROWS = 1024  # on which the final means and variances are measured
_LOGIT_GAIN = 1.5  # a logit is this times the last layer's sum, over the root of its inputs
_TYPICAL_BYTE = 64  # in magnitude


@dataclass(frozen=True)
class Recipe:
    """The sizes of a network, and how it is trained."""

    filters: Sequence[int]  # of each convolution, which is unpadded and followed by pooling
    hidden: Sequence[int]  # neurons of each hidden dense layer
    classes: int
    steps: int
    shift: int  # pixels by which an image may be moved each way
    noise: float  # added to the inputs, in standard deviations of each

    def weight_shapes(self, shape: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Yield the shape of each layer's weights, for inputs of [row, column, channel]."""
        height, width, channels = shape
        for filters in self.filters:
            yield filters, 3, 3, channels
            height, width, channels = (height - 2) // 2, (width - 2) // 2, filters
            if min(height, width) < 1:
                raise InputError(f"{shape[0]}x{shape[1]} pixels are too few for its convolutions")
        inputs = height * width * channels
        for neurons in (*self.hidden, self.classes):
            yield neurons, inputs
            inputs = neurons


def _sign(values: Floats) -> Floats:
    signs = (values >= 0).astype(np.float32)
    signs *= 2
    signs -= 1
    return signs


class _Dense:
    """Sums of inputs times binary weights. It keeps what `backward` needs of the last batch."""

    def __init__(self, shape: tuple[int, ...], random: np.random.RandomState) -> None:
        self.shape = shape  # [neuron, ...]
        real = random.uniform(-_INITIAL, _INITIAL, shape).reshape(shape[0], -1)
        self.real = Adam(real.astype(np.float32), 0)

    def forward(self, inputs: Floats) -> Floats:
        self.input_shape = inputs.shape
        self.rows, self.weights = inputs.reshape(-1, self.real.values.shape[1]), self.signs()
        return self.rows @ self.weights.T

    def signs(self) -> Floats:
        return _sign(self.real.values)

    def update(self, gradient: Floats, rate: float) -> Floats:
        """Move the real weights, and return the gradient for `backward`."""
        gradient = gradient.reshape(len(self.rows), -1)
        self.real.step(gradient.T @ self.rows, rate)
        self.real.values.clip(-1, 1, out=self.real.values)
        return gradient

    def backward(self, gradient: Floats) -> Floats:
        return (gradient @ self.weights).reshape(self.input_shape)


class _PooledConvolution(_Dense):
    """The largest of each 2x2 sums. Pooling before the sign leaves a quarter to normalise."""

    def forward(self, inputs: Floats) -> Floats:
        self.image_shape = count, height, width, channels = inputs.shape
        rows, columns = (height - 2) // 2, (width - 2) // 2
        windows = sliding_window_view(inputs, (3, 3), (1, 2))[:, : 2 * rows, : 2 * columns]
        windows = windows.reshape(count, rows, 2, columns, 2, channels, 3, 3)
        sums = super().forward(windows.transpose(2, 4, 0, 1, 3, 6, 7, 5))
        self.sums = sums.reshape(4, count, rows, columns, -1)
        self.largest = self.sums.max(axis=0)
        return np.asarray(self.largest)

    def update(self, gradient: Floats, rate: float) -> Floats:
        wins = self.sums == self.largest
        ties = wins.sum(axis=0, dtype=np.uint8)
        return super().update(wins * (gradient / ties), rate)

    def backward(self, gradient: Floats) -> Floats:
        windows, image = super().backward(gradient), np.zeros(self.image_shape, np.float32)
        _, rows, columns, _ = self.largest.shape
        for down, right, y, x in np.ndindex(2, 2, 3, 3):
            cells = image[:, down + y :: 2, right + x :: 2][:, :rows, :columns]
            cells += windows[down, right, :, :, :, y, x]
        return image


class _Activation:
    """A batch norm with a learnt bias, and then the sign. A learnt gain would change no sign."""

    def __init__(self, bias: Floats) -> None:
        self.bias = Adam(bias, 0)

    def forward(self, sums: Floats) -> Floats:
        flat = sums.reshape(-1, sums.shape[-1])
        self.mean = _column_means(flat)
        self.normal = flat - self.mean
        self.gain = 1 / np.sqrt(_column_means(self.normal**2) + _EPSILON)
        self.normal *= self.gain
        self.values = self.normal + self.bias.values
        return _sign(self.values).reshape(sums.shape)

    def backward(self, gradient: Floats, rate: float) -> Floats:
        flat = gradient.reshape(self.values.shape) * (abs(self.values) <= 1)
        mean = _column_means(flat)
        self.bias.step(mean * len(flat), rate)
        flat -= self.normal * _column_means(flat * self.normal) + mean
        flat *= self.gain
        return flat.reshape(gradient.shape)


def _column_means(values: Floats) -> Floats:
    """Return the mean of each column, as a product, which is far quicker for narrow arrays."""
    return np.full(len(values), 1 / len(values), np.float32) @ values


def train(
    inputs: Floats, labels: Ints, rows: Ints, recipe: Recipe, random: np.random.RandomState
) -> list[FloatLayer]:
    """Return a network for inputs [sample, row, column, channel], trained on these `rows`."""
    layers = [
        (_Dense if len(shape) == 2 else _PooledConvolution)(shape, random)
        for shape in recipe.weight_shapes(inputs.shape[1:])
    ]
    activations = [_Activation(np.zeros(each.shape[0], np.float32)) for each in layers[:-1]]
    if activations and not recipe.filters:
        # Few features give few patterns of weights, so neurons must differ by their thresholds.
        activations[0].bias.values += np.linspace(-_SPREAD, _SPREAD, layers[0].shape[0])
    hidden, last = list(zip(layers, activations, strict=False)), layers[-1]
    logit_gain = _LOGIT_GAIN / last.shape[1] ** 0.5 / (1 if hidden else _TYPICAL_BYTE)
    noise = recipe.noise * inputs[rows[:: len(rows) // _NORM_ROWS + 1]].std(axis=0)

    def distorted(batch: Ints) -> Floats:
        values = _shifted(inputs[batch], recipe.shift, random)
        if recipe.noise:
            values += noise * random.standard_normal(values.shape).astype(np.float32)
        return values

    progress.expect(recipe.steps)
    for step, batch in enumerate(_batches(rows, recipe, random)):
        values = distorted(batch)
        for layer, activation in hidden:
            values = activation.forward(layer.forward(values))
        gradient = softmax(logit_gain * last.forward(values), axis=1)
        gradient[np.arange(len(batch)), labels[batch]] -= 1
        rate = cosine_rate(_RATE, step, recipe.steps)
        gradient, after = last.update(gradient, rate), last
        for layer, activation in reversed(hidden):
            gradient = activation.backward(after.backward(gradient), rate)
            gradient, after = layer.update(gradient, rate), layer
        progress.advance(1)

    # Rows are distorted as in training, since the biases were learnt against that spread.
    values, network = distorted(np.resize(random.permutation(rows), _NORM_ROWS)), []
    for layer, activation in hidden:
        parts = np.split(values, range(BATCH, len(values), BATCH))
        values = activation.forward(np.concatenate([layer.forward(part) for part in parts]))
        gain = activation.gain.astype(np.float64)
        offset = activation.bias.values - activation.mean * gain
        pooled = isinstance(layer, _PooledConvolution)
        network.append(FloatLayer(layer.signs().reshape(layer.shape), gain, offset, pooled=pooled))
    return [*network, FloatLayer(last.signs(), np.ones(recipe.classes), np.zeros(recipe.classes))]


def _batches(rows: Ints, recipe: Recipe, random: np.random.RandomState) -> Iterator[Ints]:
    """Yield full batches from one shuffle of the rows after another."""
    waiting = rows[:0]
    for _ in range(recipe.steps):
        while len(waiting) < BATCH:
            waiting = np.concatenate([waiting, random.permutation(rows)])
        yield waiting[:BATCH]
        waiting = waiting[BATCH:]


def _shifted(images: Floats, shift: int, random: np.random.RandomState) -> Floats:
    """Move each image by up to `shift` pixels each way, repeating its edge."""
    if not shift:
        return images
    framed = np.pad(images, ((0, 0), (shift, shift), (shift, shift), (0, 0)), "edge")
    windows = sliding_window_view(framed, images.shape[1:3], (1, 2))
    down, right = random.randint(2 * shift + 1, size=(2, len(images)))
    shifted: Floats = np.moveaxis(windows[np.arange(len(images)), down, right], 1, -1)
    return shifted
