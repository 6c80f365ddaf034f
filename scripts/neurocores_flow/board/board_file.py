# SPDX-License-Identifier: Apache-2.0
"""A board's data file, and what follows from it: the part, the pin constraints and the baud."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from neurocores.errors import InputError
from neurocores_flow.synth.parts import ECP5, HX8K, UP5K, Part, Resources

BOARDS = {path.stem: path for path in sorted(Path(__file__).with_name("boards").glob("*.toml"))}

_MIN_DIVISOR = 8  # cycles of a bit; with fewer, the receiver samples too far from its middle
_MAX_BAUD_ERROR = 0.02  # about half of what a byte of ten bits allows between the two ends
_MAX_BYTES = 1 << 16

_ICE40 = {"up5k": UP5K, "hx8k": HX8K}
_ECP5 = {  # as nextpnr counts them, to which a 12k is a 25k
    "12k": Resources(24_288, 24_288, 28, 56),
    "25k": Resources(24_288, 24_288, 28, 56),
    "45k": Resources(43_848, 43_848, 72, 108),
    "85k": ECP5.capacity,
}

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9:]{0,15}$", coerce_numbers_to_str=True)]


class Pins(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    clk: Name
    rx: Name  # into the FPGA
    tx: Name
    high: tuple[Name, ...] = ()

    @property
    def by_port(self) -> dict[str, str]:
        held = {f"high{at}": pin for at, pin in enumerate(self.high)}
        return {"clk": self.clk, "rx": self.rx, "tx": self.tx} | held

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if len({pin.upper() for pin in self.by_port.values()}) < len(self.by_port):
            raise ValueError("a pin is used twice")
        return self


class Board(BaseModel):
    """The contents of a board's file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    device: Literal["up5k", "hx8k", "12k", "25k", "45k", "85k"]
    package: Name
    clock_mhz: float = Field(ge=0.1, le=1000, strict=True)
    baud: int = Field(ge=1200, strict=True)
    flash: tuple[Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]+$")], ...] = Field(min_length=1)
    pins: Pins

    @property
    def clock_hz(self) -> int:
        return round(self.clock_mhz * 1e6)

    @property
    def divisor(self) -> int:
        """The cycles of one bit on the UART."""
        return round(self.clock_hz / self.baud)

    @property
    def is_ice40(self) -> bool:
        return self.device in _ICE40

    @property
    def part(self) -> Part:
        part = _ICE40.get(self.device) or replace(
            ECP5, name=self.device, title=f"ECP5 {self.device}", capacity=_ECP5[self.device]
        )
        router = [part.router[0], f"--{self.device}", "--package", self.package]
        router += ["--pcf" if self.is_ice40 else "--lpf", self.pin_file]
        return replace(part, router=tuple(router))

    @property
    def pin_file(self) -> str:
        return "pins.pcf" if self.is_ice40 else "pins.lpf"

    def constraints(self) -> str:
        """Return the text of `pin_file`. It pulls rx up, which so idles with no cable."""
        lines = []
        for port, pin in self.pins.by_port.items():
            if self.is_ice40:
                lines.append(f"set_io {'-pullup yes ' if port == 'rx' else ''}{port} {pin}")
            else:
                pull = "UP" if port == "rx" else "NONE"
                lines.append(f'LOCATE COMP "{port}" SITE "{pin}";')
                lines.append(f'IOBUF PORT "{port}" PULLMODE={pull} IO_TYPE=LVCMOS33;')
        return "\n".join(lines) + "\n"

    @model_validator(mode="after")
    def _reaches_its_baud(self) -> Self:
        if self.divisor < _MIN_DIVISOR:
            raise ValueError(f"baud must be at most the clock divided by {_MIN_DIVISOR}")
        if abs(self.clock_hz / self.divisor / self.baud - 1) > _MAX_BAUD_ERROR:
            raise ValueError(
                f"the clock cannot be divided to within {_MAX_BAUD_ERROR:.0%} of baud; "
                "choose a lower one, such as 115200"
            )
        return self


def find_board(name: str) -> Board:
    """Return one of BOARDS, or else the board in the file of this name."""
    path = BOARDS.get(name.lower(), Path(name))
    if not path.is_file():
        raise InputError(
            f"no board {name!r}; choose from {', '.join(BOARDS)}, or give a .toml file"
        )
    try:
        with path.open("rb") as file:
            return Board.model_validate(tomllib.loads(file.read(_MAX_BYTES).decode("utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        fault = ": ".join(filter(None, [key, first["msg"].removeprefix("Value error, ")]))
    except (ValueError, RecursionError) as error:
        fault = f"it is not TOML: {error}"
    raise InputError(f"cannot use the board file {path}: {fault}")
