# SPDX-License-Identifier: Apache-2.0
"""Splits a suite into parts for separate machines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from neurocores.errors import InputError


@dataclass(frozen=True)
class Shard:
    number: int
    count: int

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"--shard is {text!r}; write K/N, with K from 1 to N")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"

    def share(self, tests: Iterable[str]) -> list[str]:
        """Return this shard's tests, dealt in turn by name. A simulation's tests stay together."""
        groups = {test: re.sub(r":\w+\]$", "", test) for test in sorted(tests)}
        mine = set(sorted(set(groups.values()))[self.number - 1 :: self.count])
        return [test for test, group in groups.items() if group in mine]
