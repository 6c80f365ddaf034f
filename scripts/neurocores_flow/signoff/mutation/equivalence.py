# SPDX-License-Identifier: Apache-2.0
"""Waivers for surviving mutants that are believed equivalent, but are not proved to be."""

from dataclasses import asdict, dataclass
from pathlib import Path

import yaml
from pydantic import TypeAdapter, ValidationError

from neurocores.errors import CheckError
from neurocores_flow.signoff.mutation.mutants import Mutant

EQUIVALENT_FILE = "equivalent.yaml"  # in the testbench's folder

_WIDTH = 100


@dataclass(frozen=True)
class EquivalenceWaiver:
    key: str
    line: str  # the source line's text
    change: str
    why: str

    def is_for(self, mutant: Mutant) -> bool:
        return (self.key, self.line, self.change) == (mutant.key, mutant.place.text, mutant.change)


def read_equivalents(path: Path) -> list[EquivalenceWaiver]:
    try:
        entries = yaml.load(path.read_text(), yaml.BaseLoader) if path.exists() else None
        waivers = TypeAdapter(list[EquivalenceWaiver]).validate_python(entries or [])
    except (yaml.YAMLError, ValidationError) as error:
        raise CheckError(f"{path} is not a list of key, line, change and why: {error}") from None
    if bare := [each.key for each in waivers if not each.why.strip()]:
        raise CheckError(f"{path} does not say why for {', '.join(bare)}")
    return waivers


def blank_entry(mutant: Mutant) -> str:
    entry = EquivalenceWaiver(mutant.key or "", mutant.place.text, mutant.change, why="")
    return yaml.safe_dump([asdict(entry)], sort_keys=False, width=_WIDTH).rstrip()
