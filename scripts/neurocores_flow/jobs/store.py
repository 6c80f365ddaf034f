"""A file for each measurement, which counts only while all that it was made from is unchanged."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from neurocores.errors import CheckError

T = TypeVar("T")


@dataclass(frozen=True)
class Entry(Generic[T]):
    name: str
    kind: type[T]  # a dataclass
    facts: object  # by its repr
    files: Sequence[Path] = ()

    def key(self, conditions: object) -> str:
        key = hashlib.sha256(repr((conditions, self.facts)).encode())
        for path in self.files:
            key.update(hashlib.sha256(path.read_bytes()).digest())
        return key.hexdigest()[:12]


@dataclass(frozen=True)
class Slot(Generic[T]):
    """The place of an entry as its files are now. Take it before measuring, as they may change."""

    store: "Store"
    entry: Entry[T]
    key: str

    @property
    def folder(self) -> Path:
        return self.store.folder

    @property
    def path(self) -> Path:
        name = re.sub(r"\W+", "-", self.entry.name)
        return self.folder / f"{name}-{self.key}.json"

    def read(self) -> T | None:
        try:
            return TypeAdapter(self.entry.kind).validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, value: T) -> None:
        if self.entry.key(self.store.conditions()) != self.key:
            raise CheckError("its sources changed while it was measured")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(TypeAdapter(self.entry.kind).dump_json(value, indent=2))

    def fill(self, measure: Callable[[], T]) -> None:
        if self.read() is None:
            self.write(measure())


@dataclass(frozen=True)
class Store:
    folder: Path
    # Returns what every entry depends on, besides its own facts and files. It counts by its repr.
    conditions: Callable[[], object] = tuple

    def slot(self, entry: Entry[T]) -> Slot[T]:
        (slot,) = self.slots([entry])
        return slot

    def slots(self, entries: Iterable[Entry[T]]) -> list[Slot[T]]:
        conditions = self.conditions()
        return [Slot(self, entry, entry.key(conditions)) for entry in entries]

    def read(self, entry: Entry[T]) -> T | None:
        return self.slot(entry).read()


def python_files(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob("*.py"))]
