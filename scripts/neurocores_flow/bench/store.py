"""A file for each measurement, which counts only while all that it was made from is unchanged."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


@dataclass(frozen=True)
class Entry(Generic[T]):
    name: str
    kind: type[T]  # a dataclass
    facts: object  # by its repr
    files: Iterable[Path]

    def key(self) -> str:
        key = hashlib.sha256(repr(self.facts).encode())
        for path in self.files:
            key.update(hashlib.sha256(path.read_bytes()).digest())
        return key.hexdigest()[:12]


@dataclass(frozen=True)
class Slot(Generic[T]):
    """The place of an entry as its files are now. Take it before measuring, as they may change."""

    path: Path
    kind: type[T]

    def read(self) -> T | None:
        try:
            return TypeAdapter(self.kind).validate_json(self.path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, value: T) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(TypeAdapter(self.kind).dump_json(value, indent=2))

    def fill(self, measure: Callable[[], T]) -> None:
        if self.read() is None:
            self.write(measure())


@dataclass(frozen=True)
class Store:
    folder: Path

    def slot(self, entry: Entry[T]) -> Slot[T]:
        name = re.sub(r"\W+", "-", entry.name)
        return Slot(self.folder / f"{name}-{entry.key()}.json", entry.kind)

    def read(self, entry: Entry[T]) -> T | None:
        return self.slot(entry).read()


def python_files(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob("*.py"))]
