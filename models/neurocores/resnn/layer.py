# SPDX-License-Identifier: Apache-2.0
"""One layer in real units, and its reference model."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from neurocores.errors import InputError
from neurocores.fixed import Reals
from neurocores.resnn.compression import Compressed, restore
from neurocores.resnn.formats import CURRENT
from neurocores.resnn.neuron import Neuron
from neurocores.resnn.synapse import reference_currents
from neurocores.storable import Storable

STABLE_CLAMP = (0.0, 255.0)  # forward Euler is unstable above about 268 and below -223
OPEN_CLAMP = (CURRENT.min / 2**CURRENT.frac, CURRENT.max / 2**CURRENT.frac)


@dataclass(frozen=True)
class TimeBase(Storable):
    """When the current is read, and the kernel's time constant, both in ms."""

    read_time: float
    tau: float

    def __post_init__(self) -> None:
        if not self.tau > 0:
            raise InputError(f"tau is {self.tau}; it must be positive")


THESIS = TimeBase(read_time=550, tau=14_000)  # its listing divides the elapsed ms by 1000
MILLISECONDS = TimeBase(read_time=100, tau=14)


@dataclass(frozen=True)
class Relay(Storable):
    """A neuron reaches the next layer as one spike, at origin + slope * min(count, cap) ms.

    A neuron that never fired stays silent. With the defaults and `MILLISECONDS`, a share x of
    64 spikes arrives 4 + 10 x ms before the read time.
    """

    origin: float = 96.0
    slope: float = -10 / 64
    cap: int = 64


@dataclass(frozen=True, eq=False)
class Layer(Storable):
    weights: Compressed
    delays: Compressed | float = 0.0  # ms; one number serves every synapse
    bias: ArrayLike = 0.0  # added to the current; one for each neuron, or one for all
    time_base: TimeBase = MILLISECONDS
    clamp: tuple[float, float] = STABLE_CLAMP  # a neuron's minimum and maximum current
    neuron: Neuron = field(default_factory=Neuron)
    relay: Relay = field(default_factory=Relay)

    def __post_init__(self) -> None:
        shape = (self.neurons, self.synapses)
        if isinstance(self.delays, Compressed):
            delays = (self.delays.neurons, self.delays.synapses)
            if delays != shape:
                raise InputError(f"the delays have shape {delays}, but the weights {shape}")
            if self.delays.rows != self.weights.rows:
                raise InputError("the delays and the weights are not images of the same shape")
        if np.shape(self.bias) not in {(), (self.neurons,)}:
            raise InputError(f"the bias has shape {np.shape(self.bias)} for {shape[0]} neurons")
        if not self.clamp[0] <= self.clamp[1]:
            raise InputError(f"the clamp is {self.clamp}; the minimum current comes first")

    @property
    def synapses(self) -> int:
        return self.weights.synapses

    @property
    def neurons(self) -> int:
        return self.weights.neurons

    def reference_currents(self, times: ArrayLike) -> Reals:
        """Return the currents [..., neuron] before the clamp, for spike times [..., N] in ms."""
        delays = restore(self.delays) if isinstance(self.delays, Compressed) else self.delays
        currents = reference_currents(
            np.asarray(times)[..., None, :],
            restore(self.weights),
            delays,
            self.time_base.read_time,
            self.time_base.tau,
        )
        return np.asarray(currents + np.asarray(self.bias, dtype=float))
