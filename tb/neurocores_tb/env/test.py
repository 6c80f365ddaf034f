"""The base of every test. It closes the ways in which pyuvm passes a test that went wrong."""

import json
import logging
import zlib
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pyuvm import uvm_test

from neurocores.build import Build
from neurocores.errors import InputError
from neurocores_tb.env import coverage
from neurocores_tb.env.clock import fail
from neurocores_tb.env.env import Env
from neurocores_tb.env.job import COVERAGE_FILE, current_job


class BenchTest(uvm_test):
    """A subclass writes `stimulus`. The first line of its docstring goes into the test plan."""

    slow: ClassVar[bool] = False  # `make test` leaves it to `make sim` and the sign-off
    verilator_only: ClassVar[bool] = False  # it would take minutes on another simulator

    @classmethod
    def applies(cls, build: Any) -> bool:
        """False for a build that is too small for this test."""
        return True

    async def stimulus(self) -> None:
        raise NotImplementedError

    def build_phase(self) -> None:
        self.job = current_job()
        # Seeded by its name, a test has the same stimulus when it is replayed alone.
        rng = np.random.default_rng([self.job.seed, zlib.crc32(type(self).__name__.encode())])
        self.bench = self.job.bench(self.job.build, rng)
        self.env = Env("env", self, self.bench)
        self._errors = _record_errors()
        self._finished = False

    async def run_phase(self) -> None:
        self.raise_objection()
        await self.env.start()
        await self.stimulus()
        await self.env.finish()
        self._finished = True
        self.drop_objection()

    def check_phase(self) -> None:
        if not self._finished:
            fail("the test ended before its stimulus did")
        if not self.env.scoreboard.results:
            fail("the test checked no result")
        if self._errors:
            fail(f"an error was logged: {self._errors[0]}")
        Path(COVERAGE_FILE).write_text(json.dumps(coverage.hits()))


class ReplayTest(BenchTest):
    """Replays a folder of vectors against the expected values that it holds."""

    sizes: ClassVar[tuple[str, ...]] = ()  # the parameters that `fit` makes as small as it can

    @classmethod
    def fit(cls, folder: Path) -> Build:
        """A build that holds everything in the folder. It refuses a folder that is not right."""
        raise NotImplementedError

    @classmethod
    def check_changes(cls, fitted: Build, changed: Build) -> None:
        """Refuse parameters that make the build too small for the folder."""
        for name in cls.sizes:
            needed, value = fitted.values()[name], changed.values()[name]
            if value < needed:
                raise InputError(f"{name} is {value}, but the vectors need {needed}")

    @property
    def folder(self) -> Path:
        assert self.job.vectors is not None
        return self.job.vectors


def _record_errors() -> list[str]:
    """From now on, of every logger: pyuvm's do not pass their records up to a common handler."""
    errors: list[str] = []

    def make_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = logging.LogRecord(*args, **kwargs)
        if record.levelno >= logging.ERROR:
            errors.append(record.getMessage())
        return record

    logging.setLogRecordFactory(make_record)
    return errors
