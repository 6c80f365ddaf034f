# SPDX-License-Identifier: Apache-2.0
"""What a user can choose of an export: the core's parameters, and the blocks in front of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neurocores.errors import InputError
from neurocores.raw.columns import Step

PORT_BASE, SCALER_BASE = 0x100000, 0x200000  # as in nc_bus_split.sv


@dataclass(frozen=True, kw_only=True)
class Options:
    parameters: Mapping[str, int] = field(default_factory=dict)
    frozen: bool = False  # no bus and no learning
    raw: bool = False  # nc_scaler takes a sensor's integers
    steps: Mapping[str, Step] = field(default_factory=dict)  # by column, the worth of a raw 1
    mmio: bool = False  # nc_port takes the place of the streams
    dma: bool = False  # nc_batch cuts a transfer into samples

    def __post_init__(self) -> None:
        if self.mmio and (self.frozen or self.dma):
            other = "--frozen leaves the bus out" if self.frozen else "--dma needs the streams"
            raise InputError(f"--mmio puts the samples on the bus, but {other}; choose one")
        if self.frozen and {name.upper(): n for name, n in self.parameters.items()}.get("LEARN"):
            raise InputError("--frozen leaves learning out, but --params has LEARN=1")

    @property
    def has_blocks(self) -> bool:
        return self.raw or self.mmio or self.dma

    @property
    def changes_ports(self) -> bool:
        """Whether the export is more, or less, than the core with its parameters set."""
        return self.has_blocks or self.frozen


@dataclass(frozen=True)
class Block:
    """One block of the chain from the export's ports to the core."""

    name: str  # of its module, without `nc_`
    parameters: Mapping[str, int]
    window: int | None = None  # its bit of nc_bus_split's BLOCKS, if it is on the bus
    has_streams: bool = True  # on its outer side
    has_init: bool = False
