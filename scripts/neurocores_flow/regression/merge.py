"""The shards' ledgers, as one report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from neurocores.errors import InputError
from neurocores_flow.regression.ledger import Ledger, Result
from neurocores_flow.regression.matrix import Coverage, merged_coverage
from neurocores_flow.regression.shards import Shard
from neurocores_flow.reports.junit import Case, write_suite


@dataclass(frozen=True)
class Merged:
    shards: Sequence[Case]
    tests: Sequence[Case]
    coverage: Sequence[Coverage]

    @property
    def cases(self) -> list[Case]:
        bins = (
            Case(f"coverage::{each.toplevel}", str(each) if each.fails else None)
            for each in self.coverage
            if each.judged
        )
        return [*self.shards, *self.tests, *bins]

    @property
    def failures(self) -> list[Case]:
        return [each for each in self.cases if each.failure]

    def write_junit(self, path: Path) -> None:
        write_suite(path, "regression", self.cases, "\n".join(map(str, self.coverage)))


def read_ledgers(paths: Sequence[Path]) -> Iterator[Ledger]:
    """A folder stands for those in it, at any depth."""
    for path in paths:
        for file in sorted(path.rglob("*-of-*.json")) if path.is_dir() else [path]:
            try:
                yield TypeAdapter(Ledger).validate_json(file.read_bytes())
            except ValidationError:
                raise InputError(f"{file} is not the ledger of a shard") from None


def merge(ledgers: Sequence[Ledger]) -> Merged:
    _refuse_mixed(ledgers)
    count, suite = ledgers[0].shard.count, max((each.suite for each in ledgers), key=len)
    found = {each.shard: each for each in ledgers}
    shards, tests, passes = [], [], []
    for shard in (Shard(number + 1, count) for number in range(count)):
        ledger = found.get(shard)
        shards.append(Case(f"shards::{shard}", _shard_failure(ledger)))
        for name in shard.share(suite):
            result = ledger.results.get(name) if ledger else None
            tests.append(_case(name, result, shard))
            if result and result.outcome == "passed" and result.hits:
                passes.append(result.hits)
    return Merged(shards, sorted(tests, key=lambda each: each.name), list(merged_coverage(passes)))


def _refuse_mixed(ledgers: Sequence[Ledger]) -> None:
    if not ledgers:
        raise InputError("there is no ledger to merge; `pytest --shard K/N` writes one")
    for shard, times in Counter(each.shard for each in ledgers).items():
        if times > 1:
            raise InputError(f"shard {shard} is given {times} times")
    first = max(ledgers, key=lambda each: len(each.suite))
    for each in ledgers:
        differences = {
            "are of different splits": each.shard.count != first.shard.count,
            "ran different sources": each.sources != first.sources,
            # One whose workers all died has no list, and has failed.
            "collected different tests": (each.suite or not each.status)
            and each.suite != first.suite,
        }
        for difference, found in differences.items():
            if found:
                raise InputError(f"shards {first.shard} and {each.shard} {difference}")


def _shard_failure(ledger: Ledger | None) -> str | None:
    if ledger is None:
        return "its ledger is missing"
    return f"pytest exited with status {ledger.status}" if ledger.status else None


def _case(name: str, result: Result | None, shard: Shard) -> Case:
    if result is None:
        return Case(name, f"shard {shard} has no result for it")
    failure = f"{result.outcome} in shard {shard}\n{result.message}"
    return Case(name, None if result.outcome == "passed" else failure, result.seconds)
