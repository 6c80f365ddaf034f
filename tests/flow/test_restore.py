"""From the RTL's words, through the compiled C header and a file, to `neurocores restore`."""

import ctypes
import struct
import subprocess
import threading
import zlib
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import neurocores as nc
from model_files import contents, saved
from neurocores.errors import InputError
from neurocores.readback import learnt_addresses
from neurocores.rtl import RTL_DIR
from neurocores_flow.cli import app
from neurocores_flow.data import Rows
from neurocores_flow.data.dump_file import read_dump
from neurocores_flow.export import Export
from neurocores_flow.export.c_registers import register_header
from neurocores_flow.export.text import render
from neurocores_flow.sim.builds import quiet
from neurocores_flow.tools import cache_folder
from neurocores_flow.verify import harness
from neurocores_flow.verify.run import Verification
from neurocores_tb.datasets import split

SMALL = {  # the builds of test_verify.py
    "LVQClassifier": {},
    "MLPRegressor": {"hidden": 4, "epochs": 5, "lanes": 2},
    "ARTMAPClassifier": {"levels": 4, "categories": 40},
}
IRIS = split("iris")
X, Y = IRIS.X_test * [1.1, 0.8, 1, 1.2], IRIS.y_test
CONTROL, STATUS = 1, 2  # in words
GUARD = 0xA5A5A5A5
SOURCE = """
#include "dut_model.h"
int words(void) { return DUT_DUMP_WORDS; }
int dump(uint32_t *core, uint32_t *to) { return dut_dump(core, to); }
"""


class Chip:
    """The words of the RTL after it has learnt from X, and the header that reads them."""

    def __init__(self, name, folder):
        self.estimator = getattr(nc, name)(**SMALL[name]).fit(IRIS.X_train, IRIS.y_train)
        design = Export("dut", self.estimator)
        rows = Rows(X, Y, np.arange(len(X)), None, None)
        batch, _ = Verification(self.estimator, rows, learn=True).batch()
        wanted = learnt_addresses(self.estimator) + [each.address for each in design.requirements]
        streamed = harness.stream(
            replace(batch, read_back=wanted), RTL_DIR, cache_folder() / "build", quiet
        )
        assert streamed.fault is None
        self.words = streamed.memory
        (folder / "dut_model.h").write_text(render("model.h", design=design, name="dut"))
        (folder / "dut_regs.h").write_text(register_header(design.model.rdl, "dut_regs"))
        (folder / "dump.c").write_text(SOURCE)
        flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, "-o", "dump.so", "dump.c"], cwd=folder, check=True)
        self.library = ctypes.CDLL(folder / "dump.so")

    def window(self):
        core = np.zeros(2**22, np.uint32)
        core[np.array(list(self.words)) // 4] = list(self.words.values())
        return core

    def dump(self, core):
        """Return the call's status and its buffer."""
        buffer = np.full(self.library.words() + 1, GUARD, np.uint32)
        status = self.library.dump(*(ctypes.c_void_p(each.ctypes.data) for each in (core, buffer)))
        assert buffer[-1] == GUARD
        return status, buffer[:-1].tolist()


@pytest.fixture(scope="module")
def chips(tmp_path_factory):
    made = {}

    def chip(name):
        if name not in made:
            made[name] = Chip(name, tmp_path_factory.mktemp("chip"))
        return made[name]

    return chip


@pytest.fixture
def restore(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(estimator, data, output="learnt.npz"):
        nc.save(estimator, "model.npz")
        Path("dump").write_bytes(data)
        return CliRunner().invoke(app, ["restore", "model.npz", "dump", "-o", output])

    return run


def raw(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def sealed(*words):
    """Return a dump of these words, made from the format that docs/learning.md gives."""
    start = [0xC0DEDA7A, 0x1234, len(words) + 4, *words]
    return [*start, zlib.crc32(raw(start))]


@pytest.mark.parametrize("name", SMALL)
def test_a_dump_of_the_rtl_gives_the_file_of_partial_fit(chips, restore, name):
    chip = chips(name)
    status, words = chip.dump(chip.window())
    done = restore(chip.estimator, "".join(f"{word:08x}\r\n" for word in words).encode())
    assert (status, done.exit_code, done.stderr) == (0, 0, "")
    expected = saved(deepcopy(chip.estimator).partial_fit(X, Y), Path())
    assert contents("learnt.npz") == expected != contents("model.npz")


@pytest.mark.parametrize("held", [0, 1])
def test_the_dump_waits_for_the_core_and_leaves_it_as_it_was(chips, held):
    chip, dumps = chips("LVQClassifier"), []
    idle, core = chip.window(), chip.window()
    idle[CONTROL] = core[CONTROL] = held
    core[STATUS], core[0x100 // 4 :] = 1, 0  # a busy core refuses to be read
    thread = threading.Thread(target=lambda: dumps.append(chip.dump(core)), daemon=True)
    thread.start()
    thread.join(0.2)  # a dump that does not wait ends here; one that does passes at any speed
    for _ in range(600):
        if core[CONTROL]:
            break
        thread.join(0.1)
    was_held, core[0x100 // 4 :] = core[CONTROL], idle[0x100 // 4 :]
    core[STATUS] = 0
    thread.join()
    assert (was_held, dumps) == (1, [chip.dump(chip.window())])
    assert np.array_equal(core, idle)


def test_another_core_is_not_dumped(chips):
    core = chips("MLPRegressor").window()
    status, words = chips("LVQClassifier").dump(core)
    assert (status, set(words), core[CONTROL]) == (1, {GUARD}, 0)


def test_a_foreign_dump_or_a_bad_output_is_refused(chips, restore):
    chip = chips("LVQClassifier")
    data = raw(chip.dump(chip.window())[1])
    sibling = nc.LVQClassifier(random_state=1).fit(IRIS.X_train, IRIS.y_train)
    for estimator, output, said in [
        (sibling, "learnt.npz", "give the model file that the C header was exported from"),
        (chips("MLPRegressor").estimator, "learnt.npz", "is of the model with ID"),
        (nc.ELMClassifier(neurons=3).fit(X, Y), "learnt.npz", "does not learn on the chip"),
        (chip.estimator, "model.npz", "would overwrite the model"),
        (chip.estimator, "dump", "would overwrite a file"),
    ]:
        error = restore(estimator, data, output).exception
        assert isinstance(error, InputError)
        assert said in str(error)
        assert (Path("learnt.npz").exists(), Path("dump").read_bytes()) == (False, data)


def test_a_log_of_two_dumps_and_a_core_that_learnt_nothing_are_noted(chips, restore):
    chip = chips("LVQClassifier")
    core, estimator = chip.window(), chip.estimator
    first = chip.dump(core)[1]
    for address, word in estimator.model_.image(estimator.build()).items():
        core[address // 4] = word
    done = restore(estimator, raw(first + chip.dump(core)[1]))
    assert "has 2 dumps; this is the last" in done.stderr
    assert "has learnt nothing" in done.stderr
    assert contents("learnt.npz") == contents("model.npz")


WORDS = (0, 7, 0xFFFFFFFF, 0x0A0D0A1A, 0, *[0x64636261] * 9, 0x00C0FFEE)  # 0x64636261 is "abcd"
DUMP = sealed(*WORDS)


def lines(form, per_line=1, start="", end="\n", items=DUMP):
    """Print the items. `start` may show the place of its line, and `end` its characters."""
    parts = ((at, items[at : at + per_line]) for at in range(0, len(items), per_line))
    return "".join(
        start.format(4 * at)
        + "".join(map(form.format, part))
        + end.format("".join(chr(byte) if 96 < byte < 123 else "." for byte in raw(part)))
        for at, part in parts
    )


FORMS = {
    "little-endian": raw(DUMP),
    "big-endian": raw(DUMP, ">"),
    "in a larger memory": b"boot\r\n" + raw(DUMP) + b"\xff" * 99,
    "no leading zeros": lines("{:x}"),
    "carriage returns": lines("0X{:08X}", end="\r"),
    "a C array": lines("0x{:08x}, ", 6, "  ").join(["uint32_t dump[] = {\n", "};"]),
    "a Python list": str([hex(word) for word in DUMP]),
    "one run": lines("{:08x}", end=""),
    "after a word": "dump:" + lines(" {:08x}", 5),
    "amid chatter": lines("{:08x} ", 8, end="\r\nsensor 3 ok\r\n\r\n").join(["\xff\0 1\n", "bad"]),
    "indexed": lines("0x{:08x}", start="dump[{}] = "),
    "a coloured log": lines("{:08x}", start="\x1b[0;32mI ({}) app: ", end="\x1b[0m\n"),
    "times": lines("{:08x}", start="12:00:01.{:03} -> "),
    "gdb": lines("\t0x{:08x}", 4, "0x2000{0:04x} <dump+{0}>:"),
    "U-Boot": lines(" {:08x}", 4, "{:08x}:", "    {}\n"),
    "bytes": lines("{:x} ", 16, "{:04x}  ", items=raw(DUMP)),
    "UTF-16": lines("{:08x}", end="\r\n").encode("utf-16"),
    "a byte order mark": lines("{:08x}").encode("utf-8-sig"),
}


def read(data, folder):
    (folder / "dump").write_bytes(data.encode("latin-1") if isinstance(data, str) else data)
    return read_dump(folder / "dump")


@pytest.mark.parametrize("form", FORMS)
def test_a_dump_is_found_in_each_form(form, tmp_path):
    dump, count = read(FORMS[form], tmp_path)
    assert (dump.model_id, dump.words, count) == (0x1234, WORDS, 1)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "has no dump"),
        (raw(DUMP[1:]), "has no dump"),
        (lines("{}"), "printed in hexadecimal"),
        (raw(DUMP)[:9], "only 2 of its first 3 words"),
        (raw(DUMP)[:-1], "cut short or damaged: it has 18 of its 19 words"),
        (lines("{:08x}", items=DUMP[:8] + DUMP[9:]), "it has 18 of its 19 words"),
        (lines("{:08x} ", 4, "{:08x}: ", items=DUMP[:-2]), "it has 17 of its 19 words"),
        (lines("{:08x}", items=DUMP[:9]) + "*\n" + lines("{:08x}", items=DUMP[17:]), "od -v"),
        (lines("{:08x}", items=DUMP[:8] + DUMP[7:]), "its checksum is wrong"),
        (raw(DUMP).replace(b"\n", b"\r\n"), "its checksum is wrong"),
        (lines("{:08x}", items=DUMP + DUMP[:9]), "the last of the 2 dumps in .* is cut short"),
    ],
)
def test_a_cut_or_damaged_dump_is_refused(data, said, tmp_path):
    with pytest.raises(InputError, match=said):
        read(data, tmp_path)


def test_every_flipped_bit_and_every_cut_is_refused(tmp_path):
    data = raw(DUMP)
    whole = int.from_bytes(data)
    flipped = ((whole ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data)))
    for damaged in (*flipped, *(data[:end] for end in range(len(data)))):
        with pytest.raises(InputError):
            read(damaged, tmp_path)
