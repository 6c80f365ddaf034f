# SPDX-License-Identifier: Apache-2.0
"""The ports that every core and its exported wrapper have."""

from dataclasses import dataclass

from neurocores.registers import WORD_BITS, WORD_BYTES

_ADDRESS_BITS = 24
_RESPONSE_BITS = 2


@dataclass(frozen=True)
class CorePort:
    name: str
    is_input: bool
    width: int = 1

    @property
    def on_bus(self) -> bool:
        return self.name.startswith("s_axil_")

    @property
    def on_stream(self) -> bool:
        return "_axis_" in self.name


def ports(data_w: int) -> list[CorePort]:
    def channel(prefix: str, *, inwards: bool, **payload: int) -> list[CorePort]:
        forward = [CorePort(prefix + name, inwards, width) for name, width in payload.items()]
        return [
            *forward,
            CorePort(f"{prefix}valid", inwards),
            CorePort(f"{prefix}ready", not inwards),
        ]

    return [
        CorePort("clk", is_input=True),
        CorePort("rst", is_input=True),
        *channel("s_axis_t", inwards=True, data=data_w, last=1),
        *channel("m_axis_t", inwards=False, data=data_w, last=1),
        *channel("s_axil_aw", inwards=True, addr=_ADDRESS_BITS),
        *channel("s_axil_w", inwards=True, data=WORD_BITS, strb=WORD_BYTES),
        *channel("s_axil_b", inwards=False, resp=_RESPONSE_BITS),
        *channel("s_axil_ar", inwards=True, addr=_ADDRESS_BITS),
        *channel("s_axil_r", inwards=False, data=WORD_BITS, resp=_RESPONSE_BITS),
    ]
