# SPDX-License-Identifier: Apache-2.0
"""Progress reports from `fit`. The callback is not a parameter, so it is never cloned or saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Watch:
    report: Callable[[float], None]
    total: int = 0
    done: int = 0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(report: Callable[[float], None]) -> Iterator[None]:
    """Call `report` with the fraction done, from 0 to 1, of the fit inside this context."""
    token = _watch.set(_Watch(report))
    try:
        yield
    finally:
        _watch.reset(token)


@contextmanager
def part(index: int, count: int) -> Iterator[None]:
    """Count the fit within as number `index`, from 0, of `count` fits of equal length."""
    outer = _watch.get()
    if outer is None:
        yield
        return
    with watching(lambda share: outer.report((index + share) / count)):
        yield
    outer.report((index + 1) / count)


def expect(steps: int) -> None:
    """Declare the maximum number of steps that the fit has left."""
    if watch := _watch.get():
        watch.total = watch.done + steps


def advance(steps: int) -> None:
    if (watch := _watch.get()) and watch.total:
        watch.done += steps
        watch.report(min(watch.done / watch.total, 1))
