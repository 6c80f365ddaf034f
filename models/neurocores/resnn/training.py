# SPDX-License-Identifier: Apache-2.0
"""Gradient descent for two layers of spiking neurons, with their quantisation in the loop.

The forward pass is the core's: coefficient codes times a scale, the clamp, and the integer neuron's
own count for each current. The backward pass takes the rounding for the identity and the count
for a straight line.

A layer's current is linear in its coefficients, with the transform of its inputs as the factors.
So the inputs are transformed once, and a step costs K products a neuron, not N.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from neurocores import progress
from neurocores.adam import Adam, Floats, cosine_rate
from neurocores.balance import decay_factor, oversampled
from neurocores.fixed import Format, Ints
from neurocores.resnn.build import Precision
from neurocores.resnn.compression import Compressed
from neurocores.resnn.formats import CURRENT, TIME
from neurocores.resnn.idct import basis
from neurocores.resnn.inputs import LEVELS, STRENGTHS
from neurocores.resnn.layer import MILLISECONDS, STABLE_CLAMP, Layer, Relay
from neurocores.resnn.neuron import Neuron, integer_counts
from neurocores.resnn.synapse import reference_kernel

Quantiser = Callable[[Floats], tuple[Floats, float]]
"""A function that takes real coefficients, and returns their codes and scale."""

# With these, every operand of the inverse DCT fits an 18-bit multiplier.
PRECISION = Precision(coef_w=8, mean_frac=0, basis_frac=12, scale_frac=11)
NEURON = Neuron(window_start=0, window_stop=96, steps=96)  # fewer steps cost accuracy, in ties
RELAY = Relay(origin=MILLISECONDS.read_time, slope=-85 / 256, cap=24)  # as `STRENGTHS` for inputs
BATCH = 64

_CURRENT_STEP = 1 / 8  # of the table of counts
_SPIKES_PER_CURRENT = 0.14  # the straight line
_LIVE_CURRENTS = (3.0, 155.0)  # a hidden neuron starts to fire, and reaches the relay's cap
_HIDDEN_START, _OUTPUT_START = 60.0, 110.0  # the mean currents before training
_UNIT = 50.0  # and their spread
_MIN_SPREAD = 0.25  # of a layer's inputs; less would call for weights beyond their format

# Chosen on folds of the training rows of MNIST and of scikit-learn's four classification sets.
_SPIKES_PER_LOGIT = 2.5
_RATE, _DECAY, _DROPOUT, _SMOOTHING = 0.1, 0.03, 0.1, 0.1
# More rows than this need less decay and dropout. Chosen on folds of Fashion-MNIST's training rows.
_MANY_ROWS = 8000

# By bits, about the even step with the least squared error for a unit normal variable.
_STEPS = {2: 1.0, 3: 0.59, 4: 0.34, 5: 0.19, 6: 0.1, 7: 0.057, 8: 0.031}


def quantise(values: Floats, bits: int) -> tuple[Floats, float]:
    """Return codes of `bits` bits, and a scale that the core's register can hold."""
    code, scales = Format(bits), PRECISION.scale
    step = _STEPS[bits] * float(np.sqrt(np.mean(values**2))) * 2**scales.frac
    scale = min(max(round(step), 1), scales.max) / 2**scales.frac
    return np.rint(values / scale).clip(code.min, code.max), scale


def basis_matrix(synapses: int, kept: int, rows: int = 1) -> Floats:
    """Return the core's own basis [K, N]."""
    codes = basis(synapses, PRECISION, rows).matrix(kept)
    return PRECISION.basis_sum.decode(codes).astype(np.float32)


def input_strengths(codes: Ints) -> Floats:
    """Return the current that a weight of one contributes, for each feature code."""
    return _strengths(TIME.decode(STRENGTHS.times(np.arange(LEVELS + 1))))[codes]


def _strengths(times: NDArray[np.float64]) -> Floats:
    """Return the kernel at the read time. A silent input's time is later, so it gives zero."""
    return reference_kernel(MILLISECONDS.read_time - times, MILLISECONDS.tau).astype(np.float32)


@cache
def _tables() -> tuple[Floats, Floats]:
    """Return tables, indexed by current, of the spike count and of its relayed strength."""
    currents = np.arange(0, STABLE_CLAMP[1] + _CURRENT_STEP, _CURRENT_STEP)
    counts = integer_counts(NEURON.codes(), CURRENT.encode(currents, "a current"))
    relayed = RELAY.origin + RELAY.slope * np.minimum(counts, RELAY.cap)
    return counts.astype(np.float32), _strengths(relayed)


def _entries(currents: Floats) -> Ints:
    return np.asarray(currents.clip(*STABLE_CLAMP) / _CURRENT_STEP + 0.5, np.int64)


def _counts(currents: Floats) -> Floats:
    return _tables()[0][_entries(currents)]


def _relayed(currents: Floats) -> Floats:
    return _tables()[1][_entries(currents)]


@dataclass(frozen=True, eq=False)
class TrainedLayer:
    """One trained layer, as coefficient codes, a scale and biases."""

    codes: Floats  # [neuron, K]
    scale: float
    bias: Floats

    def currents(self, inputs: Floats) -> Floats:
        return inputs @ self.codes.T * self.scale + self.bias

    def layer(self, synapses: int, rows: int = 1) -> Layer:
        """Return the coefficients as a `Layer` with no tail and no delays."""
        codes, tails = self.codes.astype(np.int64), np.zeros(len(self.codes))
        weights = Compressed.from_codes(synapses, codes, tails, self.scale, rows)
        return Layer(weights, bias=self.bias.astype(float), neuron=NEURON, relay=RELAY)


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    hidden: TrainedLayer
    output: TrainedLayer  # it keeps every coefficient

    def labels(self, inputs: Floats) -> Ints:
        """Predict labels quickly. They nearly always equal those of the integer model."""
        size = len(self.hidden.codes)
        spectra = _relayed(self.hidden.currents(inputs)) @ basis_matrix(size, size).T
        return np.asarray(_counts(self.output.currents(spectra)).argmax(axis=1))


class _Learner:
    """A layer in training. It centres its inputs, and keeps its parameters near one in size."""

    def __init__(
        self,
        inputs: Floats,
        neurons: int,
        quantiser: Quantiser,
        start: float,
        decay: float,
        random: RandomState,
    ) -> None:
        self.quantiser, self.start = quantiser, start
        self.centre = inputs.mean(axis=0, dtype=np.float64).astype(np.float32)
        spread = float(np.sqrt(inputs.var(axis=0).sum()))
        self.gain = _UNIT / max(spread, _MIN_SPREAD)
        self.values = random.normal(size=(neurons, inputs.shape[1] + 1)).astype(np.float32)
        self.values[:, -1] = 0  # the bias
        self.optimiser = Adam(self.values, decay)

    def trained(self) -> TrainedLayer:
        codes, scale = self.quantiser(self.values[:, :-1] * self.gain)
        bias = self.start + _UNIT * self.values[:, -1] - codes @ self.centre * scale
        return TrainedLayer(codes, scale, bias)

    def learn(self, inputs: Floats, errors: Floats, rate: float) -> None:
        """Take one Adam step, given `errors`, the gradient with respect to the currents."""
        gradient = np.column_stack([errors.T @ (inputs - self.centre), errors.sum(axis=0)])
        self.optimiser.step(gradient, rate)


def _errors(currents: Floats, labels: Ints) -> Floats:
    """Return the gradient of the cross-entropy of the counts.

    Beyond the clamp the count goes on as the straight line, or weights would grow without end.
    """
    counts = _counts(currents) + _SPIKES_PER_CURRENT * (currents - currents.clip(*STABLE_CLAMP))
    odds = np.exp((counts - counts.max(axis=1, keepdims=True)) / _SPIKES_PER_LOGIT)
    errors: Floats = odds / odds.sum(axis=1, keepdims=True) - _SMOOTHING / currents.shape[1]
    errors[np.arange(len(labels)), labels] -= 1 - _SMOOTHING
    return errors


@dataclass(frozen=True)
class Trainer:
    hidden: int
    classes: int
    quantiser: Quantiser  # of the hidden layer; the output layer has the widest codes
    steps: int

    def fit(
        self, inputs: Floats, labels: Ints, seed: int, weights: Ints | None = None
    ) -> TrainedNetwork:
        """Train on `inputs` [row, K], the DCT of each row's input strengths.

        A row is drawn for a batch in proportion to its weight.
        """
        weights = np.ones(len(inputs), np.int64) if weights is None else weights
        effective_rows = float(weights.sum()) ** 2 / float((weights**2).sum())
        restraint = min(_MANY_ROWS / effective_rows, 1)
        decay, dropout = _DECAY * restraint * decay_factor(labels, weights), _DROPOUT * restraint
        pool = oversampled(weights)
        random, transform = RandomState(seed), basis_matrix(self.hidden, self.hidden)
        first = _Learner(inputs, self.hidden, self.quantiser, _HIDDEN_START, decay, random)
        typical = first.trained().currents(inputs[random.randint(len(inputs), size=16 * BATCH)])
        widest = partial(quantise, bits=PRECISION.coef_w)
        second = _Learner(
            _relayed(typical) @ transform.T, self.classes, widest, _OUTPUT_START, decay, random
        )
        with threadpool_limits(1):  # the products are so small that threads only wait
            for step in range(self.steps):
                rows = pool[random.randint(len(pool), size=BATCH)]
                batch, output = inputs[rows], second.trained()
                currents = first.trained().currents(batch)
                kept = random.random_sample(currents.shape) >= dropout
                spectra = (_relayed(currents) * kept / (1 - dropout)) @ transform.T
                errors = _errors(output.currents(spectra), labels[rows])
                live = kept & (currents > _LIVE_CURRENTS[0]) & (currents < _LIVE_CURRENTS[1])
                rate = cosine_rate(_RATE, step, self.steps)
                first.learn(batch, errors @ (output.codes @ transform) * live, rate)
                second.learn(spectra, errors, rate)
                progress.advance(1)
        return TrainedNetwork(first.trained(), second.trained())
