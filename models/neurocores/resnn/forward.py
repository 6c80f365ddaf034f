# SPDX-License-Identifier: Apache-2.0
"""The integer model of a layer's currents by the forward transform.

Where a layer has one delay, every neuron sees the same kernel e[n] at input n. Then

    I = scale * sum over k < K of C_k Z_k,   where   Z_k = sum over n of e[n] b_k[n]

so the inputs are transformed once, and no weight is restored. This rounds in other places than the
inverse DCT does, so a network must ask for it.
"""

from dataclasses import dataclass
from math import floor, log2
from typing import Self

import numpy as np

from neurocores.errors import InputError
from neurocores.fixed import Format, Ints, round_shift
from neurocores.resnn.formats import SILENT, TIME
from neurocores.resnn.idct import Axis, Basis, Coefficients
from neurocores.resnn.layer import Layer
from neurocores.resnn.narrow_neuron import CURRENT_UNIT, LEVEL, NarrowCodes
from neurocores.resnn.synapse import reference_kernel
from neurocores.resnn.transform import zigzag

SPECTRUM = Format(16, 10)  # a kernel, or its transform along one axis or both
ELAPSED = Format(32, 24)  # the time from a spike's arrival to the read time, in units of tau
ELAPSED_STEP = Format(16, 24)  # and what one step of the spike's time code takes from it
TOTAL = Format(32, SPECTRUM.frac)  # a bias, in steps of the coefficient scale
GAIN = Format(15, 12, signed=False)  # from a shifted total to a current

TAU_RANGE = (2.0, 250.0)  # ms; there, ELAPSED_STEP holds its value to 0.2%
MIDDLE_TIME = 1 << (TIME.width - 1)
MAX_SHIFT = 15

# The kernel's table has fine steps up to its peak at tau, and coarse ones from there to 9 tau.
_HALF_TABLE, _FINE_FRAC, _COARSE_FRAC = 512, 9, 6
_ENTRIES = np.arange(_HALF_TABLE)
_KNOTS = np.r_[_ENTRIES / 2**_FINE_FRAC, 1 + (_ENTRIES + 0.5) / 2**_COARSE_FRAC]
_KERNELS = np.r_[SPECTRUM.encode(reference_kernel(_KNOTS, tau=1), "a kernel"), 0]


def table_kernel(elapsed: Ints) -> Ints:
    """Return the kernel at the nearest knot to each `ELAPSED` code. It is 0 off the table."""
    fine = np.maximum(elapsed, 0) >> (ELAPSED.frac - _FINE_FRAC)
    coarse = (fine - _HALF_TABLE) >> (_FINE_FRAC - _COARSE_FRAC)
    entries = np.where(fine < _HALF_TABLE, fine, _HALF_TABLE + np.minimum(coarse, _HALF_TABLE))
    return np.asarray(_KERNELS[entries], np.int64)


@dataclass(frozen=True, eq=False)
class ForwardLayer:
    """What a layer's descriptor and biases hold for the forward transform."""

    basis: Basis
    codes: Ints  # [neuron, K]
    elapsed_origin: int  # for a spike at MIDDLE_TIME
    elapsed_step: int
    bias: Ints
    shift: int
    gain: int
    clamp: tuple[int, int]
    neuron: NarrowCodes

    @classmethod
    def of(cls, layer: Layer, tables: Basis, weights: Coefficients) -> Self:
        if not isinstance(layer.delays, float | int) or weights.means.any():
            raise InputError("the forward transform needs one delay for a layer, and no tail")
        tau, scale = layer.time_base.tau, layer.weights.scale
        if not TAU_RANGE[0] <= tau <= TAU_RANGE[1]:
            raise InputError(
                f"tau is {tau:g}; the forward transform needs {TAU_RANGE[0]:g} to {TAU_RANGE[1]:g}"
            )
        step = ELAPSED_STEP.code(-1 / (tau * 2**TIME.frac), "1 / tau")
        # Taken from the rounded step, so that a spike that arrives at the read time gives zero.
        on_time = (layer.time_base.read_time - layer.delays) * 2**TIME.frac
        origin = ELAPSED.decode(step) * (MIDDLE_TIME - on_time)
        origin += 2.0 ** -(_FINE_FRAC + 1)  # so that the table gives the nearest of its fine knots
        gain = scale / CURRENT_UNIT * 2 ** (LEVEL.frac - TOTAL.frac)
        shift = min(max(-floor(log2(gain)), 0), MAX_SHIFT)
        bias = TOTAL.encode(np.divide(layer.bias, scale), "a bias, over the coefficient scale,")
        low, high = LEVEL.encode(np.divide(layer.clamp, CURRENT_UNIT), "the clamp / 100").tolist()
        return cls(
            basis=tables,
            codes=weights.codes,
            elapsed_origin=ELAPSED.code(float(origin), "(read time - delay - 128 ms) / tau"),
            elapsed_step=step,
            bias=np.broadcast_to(bias, layer.neurons),
            shift=shift,
            gain=GAIN.code(gain * 2**shift, "the coefficient scale's gain"),
            clamp=(low, high),
            neuron=NarrowCodes.of(layer.neuron),
        )

    @property
    def orders(self) -> tuple[Ints, Ints]:
        """Return the row order and the column order of each kept coefficient."""
        row, column = zigzag(len(self.basis.rows), len(self.basis.columns))
        return row[: self.codes.shape[1]], column[: self.codes.shape[1]]

    @property
    def order_counts(self) -> tuple[int, int]:
        """Return how many row orders and column orders the kept coefficients have."""
        rows, columns = (int(each.max()) + 1 for each in self.orders)
        return rows, columns

    def elapsed(self, times: Ints) -> Ints:
        return self.elapsed_origin + self.elapsed_step * (times - MIDDLE_TIME)

    def kernels(self, times: Ints) -> Ints:
        return np.where(times == SILENT, 0, table_kernel(self.elapsed(times)))

    def passes(self, kernels: Ints) -> list[Ints]:
        """Transform kernels [..., N] along each row, and then an image along each column.

        Return the result [..., line, order] of each of those passes.
        """
        basis, (row_orders, column_orders) = self.basis, self.order_counts
        lines = kernels.reshape(*kernels.shape[:-1], len(basis.rows), len(basis.columns))
        along_rows = self._transform(lines, basis.columns, column_orders)
        if len(basis.rows) == 1:
            return [along_rows]
        return [along_rows, self._transform(along_rows.swapaxes(-1, -2), basis.rows, row_orders)]

    def spectrum(self, times: Ints) -> Ints:
        """Return Z [..., K]."""
        passes, (row, column) = self.passes(self.kernels(times)), self.orders
        return passes[0][..., 0, column] if len(passes) == 1 else passes[1][..., column, row]

    def totals(self, times: Ints) -> Ints:
        return np.asarray(self.spectrum(times) @ self.codes.T + self.bias)

    def currents(self, times: Ints) -> Ints:
        """Return the `LEVEL` codes of the currents [..., neuron], before the clamp."""
        shifted = LEVEL.saturate(round_shift(self.totals(times), self.shift))
        return LEVEL.saturate(round_shift(shifted * self.gain, GAIN.frac))

    def _transform(self, lines: Ints, axis: Axis, orders: int) -> Ints:
        sums = lines @ axis.factors(np.arange(orders)).T
        return SPECTRUM.narrow(sums, SPECTRUM.frac + self.basis.precision.basis_frac)
