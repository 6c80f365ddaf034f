# SPDX-License-Identifier: Apache-2.0
"""What a model file can hold, besides numbers, text and arrays."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any


class Storable:
    """A record saved as its constructor's arguments. Renaming those changes the file format."""

    def arguments(self) -> dict[str, Any]:
        """Return the constructor's arguments; by default, the fields of a dataclass."""
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]

    @classmethod
    def kinds(cls) -> Iterator[type["Storable"]]:
        """Yield all subclasses, at any depth, whose modules are loaded."""
        for each in cls.__subclasses__():
            yield each
            yield from each.kinds()
