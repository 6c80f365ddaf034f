"""Remembers the last `neurocores sim` of each toplevel, for `neurocores waves`."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from neurocores.errors import InputError
from neurocores_flow.request import Request


@dataclass(frozen=True)
class LastRun:
    toplevel: str
    simulator: str
    parameters: dict[str, int]
    seed: int
    test: str | None
    vectors: Path | None
    save_file: Path | None  # None if it ran without waves

    def with_waves(self) -> Request:
        request = Request.parse(self.toplevel, simulator=self.simulator, vectors=self.vectors)
        build = request.build.with_values(self.parameters)
        return replace(request, build=build, seed=self.seed, test=self.test, waves=True)


_JSON = TypeAdapter(LastRun)


def remember(request: Request, save_file: Path | None) -> None:
    name, values = request.toplevel.name, request.build.values()
    last = LastRun(
        name, request.simulator, values, request.seed, request.test, request.vectors, save_file
    )
    _path(name).write_bytes(_JSON.dump_json(last))


def recall(toplevel: str) -> LastRun:
    try:
        return _JSON.validate_json(_path(toplevel).read_bytes())
    except (OSError, ValidationError):
        raise InputError(f"{toplevel} has not been simulated here yet; run `sim` first") from None


def _path(toplevel: str) -> Path:
    return Path("build", "run", toplevel, "last.json")
