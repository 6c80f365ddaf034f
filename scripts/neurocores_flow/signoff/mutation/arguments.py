"""The arguments, one for each mutant, that a change which no proof covers cannot be seen."""

from dataclasses import asdict, dataclass
from pathlib import Path

import yaml
from pydantic import TypeAdapter, ValidationError

import neurocores_tb
from neurocores.errors import CheckError
from neurocores_flow.signoff.mutation.mutants import Mutant

_WIDTH = 100


@dataclass(frozen=True)
class Argument:
    key: str
    line: str  # the source line's text
    change: str
    why: str

    def is_for(self, mutant: Mutant) -> bool:
        return (self.key, self.line, self.change) == (mutant.key, mutant.place.text, mutant.change)


def arguments_file(core: str) -> Path:
    return Path(neurocores_tb.__file__).parent / core / "equivalent.yaml"


def read_arguments(path: Path) -> list[Argument]:
    try:
        entries = yaml.load(path.read_text(), yaml.BaseLoader) if path.exists() else None
        arguments = TypeAdapter(list[Argument]).validate_python(entries or [])
    except (yaml.YAMLError, ValidationError) as error:
        raise CheckError(f"{path} is not a list of key, line, change and why: {error}") from None
    if bare := [each.key for each in arguments if not each.why.strip()]:
        raise CheckError(f"{path} does not say why for {', '.join(bare)}")
    return arguments


def blank_entry(mutant: Mutant) -> str:
    entry = Argument(mutant.key or "", mutant.place.text, mutant.change, why="")
    return yaml.safe_dump([asdict(entry)], sort_keys=False, width=_WIDTH).rstrip()
