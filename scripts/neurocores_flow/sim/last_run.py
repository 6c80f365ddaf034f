# SPDX-License-Identifier: Apache-2.0
"""Remembers the last `neurocores sim` of each toplevel, for `neurocores waves`."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from neurocores.errors import InputError
from neurocores_flow.sim.designs import build_dir_of
from neurocores_flow.sim.request import Request
from neurocores_tb.env import Toplevel


@dataclass(frozen=True)
class LastRun:
    simulator: str
    parameters: dict[str, int]
    seed: int
    test: str | None
    until: str | None
    vectors: Path | None
    save_file: Path | None  # None if it ran without waves
    extra_args: str = ""

    def with_waves(self, toplevel: Toplevel) -> Request:
        request = Request.parse(toplevel, simulator=self.simulator, vectors=self.vectors)
        request = replace(request, extra_args=self.extra_args)
        build = request.build.with_values(self.parameters)
        return replace(
            request, build=build, seed=self.seed, test=self.test, until=self.until, waves=True
        )


_JSON = TypeAdapter(LastRun)


def remember(request: Request, save_file: Path | None) -> None:
    values = request.build.values()
    last = LastRun(
        request.simulator,
        values,
        request.seed,
        request.test,
        request.until,
        request.vectors,
        save_file,
        request.extra_args,
    )
    _path(request.toplevel).write_bytes(_JSON.dump_json(last))


def recall(toplevel: Toplevel) -> LastRun:
    try:
        return _JSON.validate_json(_path(toplevel).read_bytes())
    except (OSError, ValidationError):
        raise InputError(
            f"{toplevel.name} has not been simulated here yet; run `sim` first"
        ) from None


def _path(toplevel: Toplevel) -> Path:
    return build_dir_of(toplevel) / "run" / toplevel.name / "last.json"
