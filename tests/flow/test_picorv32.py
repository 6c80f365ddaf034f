"""The header's calls for the memory-mapped port, run by the firmware of examples/picorv32."""

import subprocess
import sys
from copy import deepcopy
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import neurocores
from neurocores.dump import Dump
from neurocores.errors import CheckError
from neurocores_flow.export import Export, Options
from neurocores_tb.datasets import split

EXAMPLE = Path(__file__).parents[2] / "examples/picorv32"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(EXAMPLE)
    example = import_module("system")
Command, Step = example.Command, example.Step

NO_MODEL, BAD_ARGUMENT, TIMED_OUT, FAR_OUTSIDE, NOT_LEARNT = 0x04, 0x10, 0x40, 0x80, 0x100
START, DATA = 0x100000, 0x100004
ROWS = 24


class Case:
    """A model of a table of integers, which are therefore its raw values, in a system."""

    def __init__(self, estimator, table, options, folder):
        data = split(table)
        self.X, self.y = np.rint(100 * data.X_train).astype(int), data.y_train
        self.rows, self.truth = np.rint(100 * data.X_test[:ROWS]).astype(int), data.y_test[:ROWS]
        self.estimator = estimator.fit(self.X, self.y)
        self.design = Export(example.NAME, estimator, options)
        self.system = example.System(self.design, folder, ["MODEL_PORT_POLLS=1000"])

    def check(self, replies, estimator=None):
        """Assert that the replies to `rows` are good, and are what `predict` says."""
        estimator, replies = estimator or self.estimator, np.array(replies)
        answers = replies[:, 2]
        if self.design.outputs:
            answers = answers * estimator.output_scale_ + estimator.output_offset_
        elif self.design.classes:
            answers = estimator.classes_[answers]
        assert replies[:, 0].tolist() == [0] * ROWS
        assert answers.tolist() == estimator.predict(self.rows).tolist()
        assert len(set(answers)) > 2

    def image(self, estimator):
        return estimator.model_.image(self.design.build)

    def restored(self, reply):
        assert reply[0] == 0
        return self.image(Dump.parse(reply[1:].astype("<i4").tobytes()).restore(self.estimator))

    @property
    def zeros(self):
        """The steps that write a training sample of zeros, past the header."""
        layout = (self.design.rtl_scaler or self.design.model).training_layout
        return [write(START, layout.itemsize), *[write(DATA, 0)] * -(-layout.itemsize // 4)]

    def abandon(self, words):
        """Return the steps that write so many words of that sample, and never all."""
        return self.zeros[: 1 + words % (len(self.zeros) - 1)]


def write(address, word):
    return Step([Command.WRITE, address, word], 0)


CASES = {
    "lvq": (lambda: neurocores.LVQClassifier(prototypes=16, lanes=4), "wine", True, 32),
    "regressor": (lambda: neurocores.MLPRegressor(hidden=4, epochs=5), "diabetes", False, 16),
    "clusterer": (lambda: neurocores.ART1(vigilance=0.85), "iris", True, 24),
    "artmap": (neurocores.ARTMAPClassifier, "iris", False, 64),
}


@pytest.fixture(scope="module", params=CASES)
def case(request, tmp_path_factory):
    make, table, raw, data_w = CASES[request.param]
    options = Options(mmio=True, raw=raw, parameters={"DATA_W": data_w})
    return Case(make(), table, options, tmp_path_factory.mktemp(request.param))


def test_the_firmware(case):
    """One test, so that one worker builds the system."""
    predicts_and_flags_a_stuck_sensor(case)
    learns_and_dumps_as_partial_fit(case)
    learns_nothing_from_an_abandoned_sample(case)
    reports_bad_statuses_and_recovers(case)
    if case.system.has_plain_c:
        beats_plain_c(case)


def predicts_and_flags_a_stuck_sensor(case):
    system, stuck = case.system, case.rows[:1].copy()
    stuck[0, -1] = 10**8
    flagged, *replies = system.run(system.predict(np.vstack([stuck, case.rows])))
    case.check(replies)
    assert flagged[0] == FAR_OUTSIDE


def learns_and_dumps_as_partial_fit(case):
    system, design = case.system, case.design
    rows = case.rows[::-1] * 11 // 10  # the sensors have drifted
    truth = np.roll(case.truth[::-1], 1) if design.classes else case.truth[::-1]
    targets = case.estimator.target_codes(truth) if design.outputs else truth
    expected = deepcopy(case.estimator).partial_fit(rows, truth)
    steps = [*system.learn(rows, targets), *case.zeros]  # which find learning off again
    replies = system.run([*steps, *system.predict(case.rows), system.dump()])
    assert not np.any(np.array(replies[:ROWS]) & ~(FAR_OUTSIDE | NOT_LEARNT))
    case.check(replies[len(steps) : -1], expected)
    assert case.restored(replies[-1]) == case.image(expected) != case.image(case.estimator)


def learns_nothing_from_an_abandoned_sample(case):
    system, switch = case.system, case.design.learning_switch
    off = case.image(case.estimator)[switch.address]
    steps = [write(switch.address, off | switch.mask)]  # as a call that was cut off leaves it
    for words, step in enumerate(system.predict(case.rows)):
        steps += [*case.abandon(words), step]
    replies = system.run([*steps, *case.abandon(-1), system.dump()])
    case.check([each for each in replies[:-1] if len(each)])
    assert case.restored(replies[-1]) == case.image(case.estimator)


def reports_bad_statuses_and_recovers(case):
    system, registers = case.system, case.design.model.registers()
    control, one = registers["shell.control"].address, system.predict(case.rows[:1])
    steps = [write(control, 1), *one, write(control, 0), *one]
    steps += [write(0x100, 0), *one]  # every core that learns has a size of its model there
    steps += [*case.abandon(-1), Step([Command.LOAD], 1)]
    expected = [TIMED_OUT, 0, NO_MODEL, 0]
    if case.design.classes:
        steps += system.learn(case.rows[:1], [len(case.design.classes)])
        expected += [BAD_ARGUMENT]
    if isinstance(case.estimator, neurocores.ARTMAPClassifier):  # one row, with two labels
        steps += [*system.learn(case.rows[[0, 0, 0]], [0, 0, 1]), Step([Command.LOAD], 1)]
    replies = system.run([*steps, *system.predict(case.rows)])
    statuses = [each[0] for each in replies[:-ROWS] if len(each)]
    assert statuses[: len(expected)] == expected
    assert not statuses[len(expected) :] or NOT_LEARNT in statuses[len(expected) :]
    case.check(replies[-ROWS:])
    with pytest.raises(CheckError, match="an access got SLVERR"):  # so none above did
        system.run([write(DATA, 0), *one])


def beats_plain_c(case):
    cycles = []
    for in_c in (False, True):
        replies = case.system.run(case.system.predict(case.rows, in_c=in_c))
        case.check(replies)
        cycles.append(np.array(replies)[:, 1].mean())
    assert cycles[1] >= 15 * cycles[0]


def test_the_script_runs_a_core_that_does_not_learn(tmp_path):
    data = split("iris")
    neurocores.save(neurocores.ELMClassifier().fit(data.X_train, data.y_train), tmp_path / "m.npz")
    np.savetxt(tmp_path / "rows.csv", data.X_test[:ROWS], "%.1f", ",")
    command = [sys.executable, EXAMPLE / "run.py", "m.npz", "rows.csv", "--raw-step", "0.1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"all {ROWS} equal the model's" in done.stdout
