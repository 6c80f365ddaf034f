# SPDX-License-Identifier: Apache-2.0
"""Runs a table through the core at the other end of a link, and holds it to the integer model."""

from dataclasses import dataclass
from typing import Any

from neurocores.build import CoreBuild
from neurocores.core import CoreModel, Records
from neurocores.errors import CheckError, InputError
from neurocores.estimator import CoreEstimator
from neurocores.readback import learnt_addresses, with_learnt
from neurocores.registers import WORD_BYTES
from neurocores_flow.board.link import Link
from neurocores_flow.sim.builds import Notify, quiet
from neurocores_flow.verify.verdict import Verdict, judge
from neurocores_tb.catalogue import CORES, toplevel_of
from neurocores_tb.shell.batch import Batch, Streamed

# An estimate from above of a sample's cycles, for a core that gives no bound of its own.
_CYCLES, _CYCLES_A_WORD = 2000, 16
_REBUILD = "make a bitstream for this model with `neurocores board`"


class MismatchError(CheckError):
    """The board's results or memory differ from the integer model's."""


@dataclass
class Session:
    link: Link
    notify: Notify = quiet
    written: int = 0  # words, of a model that the board did not hold

    def predict(self, estimator: CoreEstimator[Any], samples: Records) -> Verdict:
        return self._run(estimator, estimator.model_, samples, [])

    def learn(self, estimator: CoreEstimator[Any], batch: Batch) -> CoreEstimator[Any]:
        """Run a batch whose model has learning on, and return what the core then holds."""
        verdict = self._run(estimator, batch.model, batch.samples, batch.read_back)
        rest = self.link.read(set(learnt_addresses(estimator)) - set(verdict.memory))
        return with_learnt(estimator, verdict.memory | rest, verdict.results)

    def _run(
        self, estimator: CoreEstimator[Any], model: CoreModel, samples: Records, read: list[int]
    ) -> Verdict:
        build = self._build(estimator, model)
        words = self._load(model, build)
        cycles = _CYCLES + (model.worst_case_cycles(build) or _CYCLES_A_WORD * words)
        frames, results = (each.tobytes() for each in samples), []
        for result in self.link.stream(frames, model.result_layout.itemsize, cycles):
            results.append(result)
            self.notify(f"row {len(results)} of {len(samples)}")
        streamed = Streamed(results, 0, [], self.link.read(read))
        verdict = judge(estimator, Batch(model, build, samples, read), streamed, None)
        if wrong := verdict.mismatches:
            raise MismatchError(
                f"the board differs from the integer model on {len(wrong)} of {len(samples)} rows; "
                f"the first is row {wrong[0].row + 1}: {wrong[0].difference}"
            )
        if not verdict.passed:
            raise MismatchError(f"the board differs from the integer model: {verdict.failure}")
        return verdict

    def _build(self, estimator: CoreEstimator[Any], model: CoreModel) -> CoreBuild:
        """Return the parameters of the board's core. Refuse a core that cannot run the model."""
        registers, needed = model.registers(), toplevel_of(model).name
        (found,) = self.link.read([registers["shell.id"].address]).values()
        if (name := _core_name(found)) != needed:
            raise InputError(f"the board has {name}, and the model needs {needed}; {_REBUILD}")
        addresses = {
            path.removeprefix("built."): register.address
            for path, register in registers.registers.items()
            if path.startswith("built.")
        }
        words = self.link.read(addresses.values())
        try:
            build = estimator.build().with_values({k: words[at] for k, at in addresses.items()})
            model.check_fit(build)
        except InputError as error:
            raise InputError(f"the bitstream is for another build: {error}; {_REBUILD}") from None
        return build

    def _load(self, model: CoreModel, build: CoreBuild) -> int:
        """Write the words in which the core's memory differs, and return the model's size."""
        self.notify("comparing the board's memory with the model")
        image = model.image(build)
        differing = dict(image.items() - self.link.read(image).items())
        self.notify("loading the model")
        self.link.write(differing)
        self.written += len(differing)
        for address, word in self.link.read(differing).items():
            if word != image[address]:
                raise MismatchError(
                    f"the board does not keep the model: the word at {address:#x} was written as "
                    f"{image[address]:#x}, and reads {word:#x}"
                )
        return len(image)


def _core_name(identity: int) -> str:
    for core in CORES.values():
        if core.bench.model.registers()["shell.id"].fields[0].reset == identity:
            return core.name
    return f"a core with the id {identity.to_bytes(WORD_BYTES, 'big')!r}"
