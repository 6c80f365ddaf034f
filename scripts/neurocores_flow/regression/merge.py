# SPDX-License-Identifier: Apache-2.0
"""Merges the shards' results into one report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from neurocores.errors import InputError
from neurocores_flow.regression.matrix import Coverage, merged_coverage
from neurocores_flow.regression.shard_result import CaseResult, ShardResult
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


def read_shard_results(paths: Sequence[Path]) -> Iterator[ShardResult]:
    """Read result files, and those in folders at any depth."""
    for path in paths:
        for file in sorted(path.rglob("*-of-*.json")) if path.is_dir() else [path]:
            try:
                yield TypeAdapter(ShardResult).validate_json(file.read_bytes())
            except ValidationError:
                raise InputError(f"{file} is not the result file of a shard") from None


def merge(shard_results: Sequence[ShardResult]) -> Merged:
    _refuse_mixed(shard_results)
    count, suite = (
        shard_results[0].shard.count,
        max((each.suite for each in shard_results), key=len),
    )
    found = {each.shard: each for each in shard_results}
    shards, tests, passes = [], [], []
    for shard in (Shard(number + 1, count) for number in range(count)):
        shard_result = found.get(shard)
        shards.append(Case(f"shards::{shard}", _shard_failure(shard_result)))
        for name in shard.share(suite):
            result = shard_result.results.get(name) if shard_result else None
            tests.append(_case(name, result, shard))
            if result and result.outcome == "passed" and result.hits:
                passes.append(result.hits)
    return Merged(shards, sorted(tests, key=lambda each: each.name), list(merged_coverage(passes)))


def _refuse_mixed(shard_results: Sequence[ShardResult]) -> None:
    if not shard_results:
        raise InputError("there is no shard result to merge; `pytest --shard K/N` writes one")
    for shard, times in Counter(each.shard for each in shard_results).items():
        if times > 1:
            raise InputError(f"shard {shard} is given {times} times")
    first = max(shard_results, key=lambda each: len(each.suite))
    for each in shard_results:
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


def _shard_failure(shard_result: ShardResult | None) -> str | None:
    if shard_result is None:
        return "its result file is missing"
    return f"pytest exited with status {shard_result.status}" if shard_result.status else None


def _case(name: str, result: CaseResult | None, shard: Shard) -> Case:
    if result is None:
        return Case(name, f"shard {shard} has no result for it")
    failure = f"{result.outcome} in shard {shard}\n{result.message}"
    return Case(name, None if result.outcome == "passed" else failure, result.seconds)
