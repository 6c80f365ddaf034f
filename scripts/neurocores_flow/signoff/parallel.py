"""Simulations on every processor."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from neurocores.errors import CheckError
from neurocores_flow.process import exit_on_termination, processors
from neurocores_flow.request import Request, find_toplevel

T = TypeVar("T")


def in_parallel(
    work: Callable[[Request], T], requests: Sequence[Request]
) -> Iterator[tuple[Request, T]]:
    """As each ends. In processes, since the runner sets signal handlers and the environment."""
    if min(processors(), len(requests)) < 2:
        yield from ((each, work(each)) for each in requests)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processors(), multiprocessing.get_context("spawn")) as pool:
        try:
            # A toplevel holds lambdas, and so goes by its name.
            futures = {
                pool.submit(_apart, work, vars(each) | {"toplevel": each.toplevel.name}): each
                for each in requests
            }
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - others:
                child.terminate()  # or the pool would first finish every run
            if isinstance(error, BrokenProcessPool):
                raise CheckError("a process that ran a simulation died") from None
            raise


def _apart(work: Callable[[Request], T], fields: dict[str, Any]) -> T:
    exit_on_termination()
    try:
        return work(Request(toplevel=find_toplevel(fields.pop("toplevel")), **fields))
    except KeyboardInterrupt:
        os._exit(1)  # its simulator has been ended, and the pool must not hand it another run
