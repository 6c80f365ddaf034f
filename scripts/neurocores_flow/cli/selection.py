"""The things that a command's words choose."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from neurocores.errors import InputError

T = TypeVar("T")


def chosen(kind: str, words: Sequence[str], known: Mapping[str, T]) -> list[T]:
    """All of them, if none is named. One word may name several, as make's CORE= does."""
    typed = " ".join(words).replace(",", " ").split()
    names = {word.lower().removeprefix("nc_"): word for word in typed}
    for name, word in names.items():
        if name not in known:
            raise InputError(f"no {kind} {word!r}; choose from {', '.join(known)}")
    return [known[name] for name in names or known]
