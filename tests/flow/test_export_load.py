"""The C header's `NAME_load`, compiled, on cores of its own build and of others."""

import ctypes
import subprocess
from copy import copy as shallow_copy
from functools import cache

import numpy as np
import pytest
from sklearn.datasets import load_iris

import neurocores as package
from neurocores.errors import InputError
from neurocores.registers import WORD_BYTES
from neurocores_flow.export import Export
from neurocores_flow.export.c_registers import register_header
from neurocores_flow.export.text import render
from neurocores_flow.sim.builds import quiet
from neurocores_flow.sim.request import Request, parse_parameters
from neurocores_flow.verify import testbench
from neurocores_tb.shell.batch import Batch

X, Y = load_iris(return_X_y=True)
# For each core: an estimator's settings, and a build that differs in all that it may.
CASES = {
    "ARTMAPClassifier": (
        {"levels": 6},
        "INPUTS=70 CATEGORIES=+3 LANES=7 SLICE_W=32 DATA_W=24",
    ),
    "ELMClassifier": (
        {"neurons": 7},
        "INPUTS=17 NEURONS=9 OUTPUTS=5 LANES=4 TAPS=3 DATA_W=24",
    ),
    "LVQClassifier": (
        {"prototypes": 2, "epochs": 1},
        "DIMENSIONS=9 PROTOTYPES=11 LANES=4 DATA_W=24",
    ),
    "MLPClassifier": (
        {"hidden": 3, "epochs": 3},
        "INPUTS=9 HIDDEN=5 OUTPUTS=6 LAYERS=4 LANES=2 DATA_W=24",
    ),
    "MLPRegressor": (
        {"hidden": 3, "epochs": 3},
        "INPUTS=9 HIDDEN=5 OUTPUTS=6 LAYERS=4 LANES=2 DATA_W=24",
    ),
    "ReSNNClassifier": (
        {"hidden": 4, "fr": 1},
        "SYNAPSES=9 ROWS=2 COLUMNS=8 NEURONS=12 LAYERS=3 WORDS=+5 COEF_W=20 LANES=3 DATA_W=24",
    ),
}
IDS = {"nc_art1": b"ART1", "nc_elm": b"ELM ", "nc_lvq": b"LVQ ", "nc_mlp": b"MLP "}
IDS["nc_resnn"] = b"RSNN"
UNTOUCHED = 0xA5A5A5A4  # in every other word; as a status, it is not busy
SOURCE = """
#include "dut_model.h"
int load(uint32_t *core) { return dut_load(core); }
const char *unmet(int status) { return dut_requirements[status - 1].name; }
"""


@cache
def design_of(kind):
    return Export("dut", getattr(package, kind)(**CASES[kind][0]).fit(X, Y))


@pytest.fixture(scope="module", params=CASES)
def header(request, tmp_path_factory):
    return Header(request.param, tmp_path_factory.mktemp("header"))


class Header:
    def __init__(self, kind, folder):
        self.kind, self.design = kind, design_of(kind)
        (folder / "dut_model.h").write_text(render("model.h", design=self.design, name="dut"))
        (folder / "dut_regs.h").write_text(register_header(self.design.model.rdl, "dut_regs"))
        (folder / "load.c").write_text(SOURCE)
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-o", "load.so", "load.c"], cwd=folder, check=True
        )
        self.library = ctypes.CDLL(folder / "load.so")
        self.library.unmet.restype = ctypes.c_char_p

    def registers(self, build, core_id=None):
        """Return what a core of this build reads as, by address."""
        registers = self.design.model.registers()
        words = {0: int.from_bytes(core_id or IDS[self.design.toplevel.name], "big")}
        for name, value in build.values().items():
            if name != "COUNTER_W":
                words[registers[f"built.{name.lower()}"].address] = value
        return words

    def load(self, registers):
        """Return the name of the requirement that was not met, or None, and the words written."""
        before = np.full(2**24 // WORD_BYTES, UNTOUCHED, np.uint32)
        for address, word in registers.items():
            before[address // WORD_BYTES] = word
        core = before.copy()
        status = self.library.load(ctypes.c_void_p(core.ctypes.data))
        written = {WORD_BYTES * int(at): int(core[at]) for at in np.flatnonzero(core != before)}
        return self.library.unmet(status).decode() if status else None, written


def test_another_core_is_refused_with_nothing_written(header):
    for core_id in {*IDS.values(), bytes(4), b"\xff" * 4} - {IDS[header.design.toplevel.name]}:
        assert header.load(header.registers(header.design.build, core_id)) == ("id", {})


def test_a_build_is_refused_with_nothing_written_just_if_the_model_does_not_fit(header):
    model, refused = header.design.model, set()
    smallest = model.smallest_build()
    for parameter in smallest.parameters():
        legal, name = parameter.legal, parameter.name
        own = smallest.values()[name]
        if name == "SERIAL" and smallest.forward:
            continue  # no core is built with both
        for value in {legal[0], own - legal.step, own, own + legal.step, legal[-1]} & set(legal):
            build = smallest.with_values({name: value})
            unmet, written = header.load(header.registers(build))
            try:
                image = model.image(build)
            except InputError:
                assert (unmet, written) == (name, {})
                refused.add(name)
                continue
            assert unmet is None
            assert written.pop(model.registers()["shell.control"].address) == 0
            for memory in model.memories(build):
                written |= {at: written[at] & memory.mask(at) for at in written if at in memory}
            assert written == image
    assert refused > set(model.formats)


def test_what_it_writes_runs_the_model_in_the_rtl_of_a_larger_build(header, tmp_path):
    """The core starts with another model, which fills its memories."""
    design, changes = header.design, CASES[header.kind][1]
    values = parse_parameters(changes)
    for name in values:
        if f"{name}=+" in changes:
            values[name] += design.build.values()[name]
    build = design.build.with_values(values)
    registers = header.registers(build)
    unmet, written = header.load(registers)
    assert unmet is None

    model = shallow_copy(design.model)
    del written[model.registers()["shell.control"].address]
    model.image = {build: written}.get  # unlike a lambda, this can be pickled for the simulator
    batch = Batch(model, build, design.estimator.samples(X[::100]), list(registers))
    simulator = "ghdl" if design.is_vhdl else "icarus"
    request = Request(
        toplevel=design.toplevel, simulator=simulator, build=build, build_dir=tmp_path
    )
    streamed, _ = testbench.stream(batch, request, tmp_path, quiet)
    assert streamed.fault is None
    assert streamed.memory == registers
    answers = design.model.answer(batch.samples)
    assert [each[: answers.itemsize] for each in streamed.results] == [
        each.tobytes() for each in answers
    ]
