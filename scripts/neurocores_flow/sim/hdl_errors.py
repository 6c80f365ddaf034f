# SPDX-License-Identifier: Apache-2.0
"""Finds the failed assertions and other errors that the HDL reported in a simulation's log."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_PLACE = r"(?P<file>.+?):(?P<line>\d+)"
_ICARUS = rf"^ERROR: {_PLACE}: (?P<message>.*)\s+Time: (?P<time>\d+)\s+Scope: (?P<scope>\S+)"
_VERILATOR = (
    rf"^\[(?P<time>\d+)\] %Error: {_PLACE}: Assertion failed in (?P<scope>\S+): (?P<message>.*)"
)
_GHDL = (
    rf"^{_PLACE}:\d+:@(?P<time>\d+)(?P<unit>[munpf]?s)"
    r":\((?:assertion|report) (?:error|failure)\): (?P<message>.*)"
)
_TIMED = [re.compile(each, re.MULTILINE) for each in (_ICARUS, _VERILATOR, _GHDL)]
# Any error at all, with or without a time. After one, a simulator may still exit with 0.
_ANY = re.compile(
    r"^(?:ERROR: |(?:\[\d+\] )?%Error|-Info: .*\$stop, ignored"
    r"|.*:\((?:assertion|report) (?:error|failure)\)).*",
    re.MULTILINE,
)
_FS = {"fs": 1, "ps": 10**3, "ns": 10**6, "us": 10**9, "ms": 10**12, "s": 10**15}


@dataclass(frozen=True)
class HdlError:
    time: int  # in fs
    file: str
    line: int
    message: str
    scope: str | None

    def describe(self, sources: dict[str, str]) -> str:
        """`sources` gives the path for a file's name, which is all that Verilator prints."""
        file = sources.get(Path(self.file).name, self.file)
        text = f"at {self.time // _FS['ns']} ns: assertion failed at {file}:{self.line}"
        text += f": {self.message}" if self.message else ""
        return f"{text} (in {self.scope})" if self.scope else text


def timed_errors(log: str, step: int) -> Iterator[HdlError]:
    """Yield the errors that have a time, in order. `step` is the simulator's precision, in fs."""
    for pattern in _TIMED:
        for match in pattern.finditer(log):
            found = match.groupdict()
            time = int(found["time"]) * _FS.get(found.get("unit", ""), step)
            place = found["file"], int(found["line"])
            yield HdlError(time, *place, found["message"].strip(), found.get("scope"))


def first_error(log: str) -> str | None:
    """Return the line of the first error of any kind."""
    match = _ANY.search(log)
    return match[0] if match else None
