# SPDX-License-Identifier: Apache-2.0
"""Ridge regression that never holds the whole table of activations."""

from collections.abc import Callable, Iterator

import numpy as np

from neurocores.fixed import Ints, Reals

Blocks = Callable[[], Iterator[tuple[Reals, Reals]]]
"""A function that yields the activations and targets of all rows, one block at a time."""

_NOISE = 1e-12  # an eigenvalue below this share of the largest is rounding error


class Ridge:
    """A ridge solver with one eigendecomposition for all penalties, and unpenalised intercepts.

    With `row_weights`, each row counts as that many rows.
    """

    def __init__(self, blocks: Blocks, row_weights: Ints | None = None) -> None:
        self.blocks, self.row_weights = blocks, row_weights
        sums = [(w.sum(), (w * h).sum(axis=0), (w * y).sum(axis=0)) for w, h, y in self._weighted()]
        counts, hidden_sums, target_sums = zip(*sums, strict=True)
        self.rows = float(sum(counts))
        self.mean: Reals = np.sum(hidden_sums, axis=0) / self.rows
        self.target_mean: Reals = np.sum(target_sums, axis=0) / self.rows
        gram = np.zeros((len(self.mean), len(self.mean)))
        moments = np.zeros((len(self.mean), len(self.target_mean)))
        for _, h, y in self._centred():
            gram += h.T @ h
            moments += h.T @ y
        self.energy = float(gram.trace())  # of all neurons, about their means
        values, vectors = np.linalg.eigh(gram)
        kept = values > _NOISE * values[-1]
        self._values, self._vectors = values[kept], vectors[:, kept]
        self._moments = self._vectors.T @ moments

    def weights(self, penalty: float) -> Reals:
        """Return the weights [neuron, output]. A penalty of 0 gives the minimum-norm solution."""
        return np.asarray(self._vectors @ (self._moments / (self._values + penalty)[:, None]))

    def leave_one_out(self, penalties: Reals) -> Reals:
        """Return the total leave-one-out squared error for each penalty."""
        errors = np.zeros(len(penalties))
        gains = 1 / (self._values + penalties[:, None])
        for w, h, y in self._centred():
            rotated = h @ self._vectors
            freedom = np.maximum(1 - w.T / self.rows - gains @ (rotated**2).T, _NOISE)
            for at, gain in enumerate(gains):
                residuals = y - rotated @ (gain[:, None] * self._moments)
                errors[at] += ((residuals / freedom[at, :, None]) ** 2).sum()
        return errors

    def _weighted(self) -> Iterator[tuple[Reals, Reals, Reals]]:
        """Yield each block after a column of its rows' weights."""
        start = 0
        for h, y in self.blocks():
            w = np.ones((len(h), 1))
            if self.row_weights is not None:
                w[:, 0] = self.row_weights[start : start + len(h)]
            start += len(h)
            yield w, h, y

    def _centred(self) -> Iterator[tuple[Reals, Reals, Reals]]:
        """Yield the same, centred, and with each row scaled by the root of its weight."""
        for w, h, y in self._weighted():
            yield w, np.sqrt(w) * (h - self.mean), np.sqrt(w) * (y - self.target_mean)
