"""Simulations on every processor."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

import cloudpickle

from neurocores.errors import CheckError
from neurocores_flow.jobs.process import cpu_count, exit_on_termination
from neurocores_flow.sim.request import Request

T = TypeVar("T")


def in_parallel(
    work: Callable[[Request], T], requests: Sequence[Request]
) -> Iterator[tuple[Request, T]]:
    """As each ends. In processes, since the runner sets signal handlers and the environment."""
    if min(cpu_count(), len(requests)) < 2:
        yield from ((each, work(each)) for each in requests)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(cpu_count(), multiprocessing.get_context("spawn")) as pool:
        try:
            # A toplevel holds lambdas, which plain pickle refuses.
            futures = {
                pool.submit(_apart, work, cloudpickle.dumps(each)): each for each in requests
            }
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - others:
                child.terminate()  # or the pool would first finish every run
            if isinstance(error, BrokenProcessPool):
                raise CheckError("a process that ran a simulation died") from None
            raise


def _apart(work: Callable[[Request], T], request: bytes) -> T:
    exit_on_termination()
    try:
        return work(cloudpickle.loads(request))
    except KeyboardInterrupt:
        os._exit(1)  # its simulator has been ended, and the pool must not hand it another run
