# SPDX-License-Identifier: Apache-2.0
"""Resolves names that are given on the command line."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from neurocores.errors import InputError

T = TypeVar("T")


def select_by_name(kind: str, words: Sequence[str], known: Mapping[str, T]) -> list[T]:
    """Return the named items, or all if none is named. One argument may hold several names."""
    typed = " ".join(words).replace(",", " ").split()
    names = {word.lower().removeprefix("nc_"): word for word in typed}
    for name, word in names.items():
        if name not in known:
            raise InputError(f"no {kind} {word!r}; choose from {', '.join(known)}")
    return [known[name] for name in names or known]
