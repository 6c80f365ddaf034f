# SPDX-License-Identifier: Apache-2.0
"""Stores each measurement as a JSON file, which is valid only while its inputs are unchanged."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from neurocores.errors import CheckError
from neurocores_flow.jobs.fingerprint import hash_inputs

T = TypeVar("T")


@dataclass(frozen=True)
class Entry(Generic[T]):
    """A measurement's name, its type and its inputs."""

    name: str
    kind: type[T]  # a dataclass
    facts: object  # hashed by its repr
    files: Sequence[Path] = ()

    def key(self, conditions: object) -> str:
        return hash_inputs((conditions, self.facts), self.files)


@dataclass(frozen=True)
class Slot(Generic[T]):
    """The file for an entry's current inputs. Get it before measuring, as they may change."""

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
    # Returns what every entry depends on, besides its own facts and files. Its repr is hashed.
    conditions: Callable[[], object] = tuple

    def slot(self, entry: Entry[T]) -> Slot[T]:
        (slot,) = self.slots([entry])
        return slot

    def slots(self, entries: Iterable[Entry[T]]) -> list[Slot[T]]:
        conditions = self.conditions()
        return [Slot(self, entry, entry.key(conditions)) for entry in entries]

    def read(self, entry: Entry[T]) -> T | None:
        return self.slot(entry).read()
