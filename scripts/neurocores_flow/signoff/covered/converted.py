# SPDX-License-Identifier: Apache-2.0
"""Maps each line of GHDL's Verilog back to the VHDL, by the comments that GHDL leaves in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

_PLACE = re.compile(r"\s*/\* (.+):(\d+):(\d+)\s+\*/")
_MODULE = re.compile(r"module (\w+)")
_PORT = re.compile(r"\s*\(?(?:input|output)\s+(?:\[.*\] )?(\w+)")
_SIGNAL = re.compile(r"\s*(?:assign )?(\w+) = .*// \(i?signal\)")
_NET = re.compile(r"\s*(?:wire|reg|localparam) (?:\[.*?\] )?(\w+)")
_STATEMENT = re.compile(r"  (?:assign|always|initial|reg|localparam|\w+ \w+ \()")
_NO_ENABLE = "if (1'b1)"  # how GHDL writes the read of a ROM, and no branch of the VHDL


@dataclass(frozen=True)
class Origin:
    source: Path
    line: int
    column: int = 0  # zero where GHDL names no place, and the line is the entity's


@dataclass(frozen=True)
class Converted:
    statements: dict[int, Origin]  # by the line of the Verilog
    signals: dict[int, Origin]  # by the line that declares a port or a signal of the VHDL
    own_nets: list[int]  # the lines that declare the nets which GHDL adds

    @classmethod
    def read(cls, verilog: Path, sources: Sequence[Path]) -> "Converted":
        made, files = cls({}, {}, []), {path.name: path for path in sources}
        entities = dict(_entities(sources))
        modules: list[list[tuple[int, str]]] = []
        for number, text in enumerate(verilog.read_text().splitlines(), 1):
            if _MODULE.match(text):
                modules.append([])
            modules[-1].append((number, text))
        for lines in modules:
            # A module's name is its entity's, and then the values of its generics.
            module = lines[0][1].split()[1].lower()
            name = max((each for each in entities if f"{module}_".startswith(f"{each}_")), key=len)
            made._add(lines, entities[name], files)
        return made

    def _add(self, lines: list[tuple[int, str]], entity: Origin, files: dict[str, Path]) -> None:
        nets: dict[str, int] = {}
        named, place = None, entity
        for number, text in lines:
            if comment := _PLACE.match(text):
                source = files.get(Path(comment[1]).name)  # none for one of IEEE's packages
                named = source and Origin(source, int(comment[2]), int(comment[3]))
                continue
            if _STATEMENT.match(text):
                named, place = None, named or entity
            if text.strip() != _NO_ENABLE:
                self.statements[number] = place
            if port := _PORT.match(text):
                self.signals[number] = _port(entity, port[1])
            elif net := _NET.match(text):
                nets[net[1]] = number
            elif signal := _SIGNAL.match(text):
                self.signals[nets.pop(signal[1])] = place
        self.own_nets.extend(nets.values())


def _entities(sources: Sequence[Path]) -> Iterator[tuple[str, Origin]]:
    for source in sources:
        for number, text in enumerate(source.read_text(errors="replace").splitlines(), 1):
            if entity := re.match(r"\s*entity\s+(\w+)(?:\s+is\b|\s*$)", text.lower()):
                yield entity[1], Origin(source, number)


def _port(entity: Origin, name: str) -> Origin:
    """Find a port's declaration. GHDL splits a port of a record type into one for each field."""
    lines = entity.source.read_text(errors="replace").splitlines()[entity.line :]
    found = [
        (len(port[1]), -number)
        for number, text in enumerate(lines, entity.line + 1)
        if (port := re.match(r"\s*(\w+)\s*:\s*(?:in|out)\s", text.lower()))
        and f"{name.lower()}_".startswith(f"{port[1]}_")
    ]
    return Origin(entity.source, -max(found)[1], 1) if found else entity
