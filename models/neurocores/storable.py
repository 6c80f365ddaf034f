"""What a model file can hold, besides numbers, text and arrays."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any


class Storable:
    """It is stored as its constructor's arguments, so a change of those is a change of format."""

    def arguments(self) -> dict[str, Any]:
        """By default, the fields of a dataclass."""
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]

    @classmethod
    def kinds(cls) -> Iterator[type["Storable"]]:
        """Its subclasses at any depth, as far as their modules are loaded."""
        for each in cls.__subclasses__():
            yield each
            yield from each.kinds()
