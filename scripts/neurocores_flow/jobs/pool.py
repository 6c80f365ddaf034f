# SPDX-License-Identifier: Apache-2.0
"""The process pool. Threads would not do: an interrupt never reaches one, so its tool runs on."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, TypeVar

from neurocores.errors import CheckError
from neurocores_flow.jobs.process import cpu_count

T = TypeVar("T")
R = TypeVar("R")

_tasks: list[Callable[[], Any]] = []  # filled in a worker only


def in_parallel(
    work: Callable[[T], R], items: Sequence[T], max_workers: int | None = None
) -> Iterator[tuple[T, R]]:
    """Yield each item with its result, as it finishes. Only the results need to be picklable."""
    workers = min(cpu_count(), len(items), max_workers or len(items))
    if workers < 2:
        yield from ((item, work(item)) for item in items)
        return
    others = set(multiprocessing.active_children())
    tasks: list[Callable[[], Any]] = [partial(work, item) for item in items]
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start, (tasks,)
    ) as pool:
        try:
            futures = {pool.submit(_run, index): item for index, item in enumerate(items)}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - others:
                child.terminate()  # or the pool would first finish every task
            if isinstance(error, BrokenProcessPool):
                raise CheckError("a worker process died") from None
            raise


def _start(tasks: list[Callable[[], Any]]) -> None:
    """Leave interrupts to the parent, which stops its workers with SIGTERM."""
    _tasks[:] = tasks
    for each in (signal.SIGINT, signal.SIGHUP):
        signal.signal(each, lambda *_: None)  # a tool would inherit SIG_IGN
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _run(index: int) -> Any:
    # As an exception, the signal unwinds the task and so stops its tool. An idle worker must have
    # no handler, since it waits on a lock, where Python may never run one.
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        return _tasks[index]()
    except KeyboardInterrupt:
        os._exit(1)  # or the pool would hand this worker another task
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second signal must not cut the clean-up short
    raise KeyboardInterrupt
