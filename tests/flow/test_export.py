"""The exported folder, used as its README says."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.datasets import load_digits, load_iris

import neurocores as package
from neurocores.errors import InputError
from neurocores.resnn import compress_network
from neurocores.rtl import RTL_DIR
from neurocores_flow.export import (
    Export,
    Vectors,
    checked_name,
    contents,
    default_name,
    write_folder,
)
from neurocores_flow.export.text import c_string
from neurocores_flow.hdl.vhdl import Conversion
from neurocores_flow.tools import require

FUSESOC = Path(sys.executable).with_name("fusesoc")
COLUMNS = ['say "*/" \\', "größe | <b>$(rm)", "two\nlines ??/", "{{ constant }} %s"]
LABELS = np.array(["`a`_b_ #1", "été\t1", '"); /* \\'])
SMALL = {
    "ART1": {"levels": 4, "vigilance": 0.7},
    "ARTMAPClassifier": {"levels": 6, "lanes": 2},
    "BNNClassifier": {"hidden": 6, "lanes": 2},
    "ELMClassifier": {"neurons": 7, "lanes": 2},
    "ELMRegressor": {"neurons": 6},
    "LVQClassifier": {"prototypes": 2, "epochs": 1},
    "MLPClassifier": {"hidden": 3, "epochs": 3, "rate": 1},
    "MLPRegressor": {"hidden": 3, "epochs": 3},
    "ReSNNClassifier": {"hidden": 6, "lanes": 2, "fr": 1},
}
every_estimator = pytest.mark.parametrize("kind", package.ESTIMATORS)


def table():
    """Iris, with awkward names, features of very different scale, and a constant one."""
    X, y = load_iris(return_X_y=True)
    return pd.DataFrame(X * [1e-9, -1e12, 1, 0] + [0, 0, -3, 7], columns=COLUMNS), y


@cache
def fitted(kind):
    X, y = table()
    targets = np.c_[y * 1e3, 0.1 - y] if kind.endswith("Regressor") else LABELS[y]
    estimator = getattr(package, kind)(**SMALL.get(kind, {})).fit(X, targets)
    estimator.target_name_ = "kind */ [of] `it`"
    return estimator


@cache
def files(kind, name="dut"):
    design = Export(name, fitted(kind))
    return contents(design, Vectors.of(design, count=8))


def exported(kind, parent, name="dut"):
    """It has been moved since, to an awkward path."""
    write_folder(parent / "first", files(kind, name))
    return (parent / "first").rename(parent / f"the {name}'s folder")


def run(command, folder, environment=None):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 300}
    return subprocess.run(command, cwd=folder, env=environment, **options)


def make(folder, simulator):
    return run(["make", "sim", f"SIM={simulator}"], folder, require(simulator).environment())


def assert_passed(done):
    assert done.returncode == 0, done.stdout
    assert "PASS: 8 results" in done.stdout


def edit(path, old, new):
    text, count = re.subn(old, new, path.read_text(), count=1, flags=re.MULTILINE)
    assert count == 1
    path.write_text(text)


@every_estimator
def test_a_moved_folder_passes_its_testbench(kind, tmp_path):
    folder = exported(kind, tmp_path)
    before = sorted(folder.rglob("*"))
    for simulator in ["icarus", *["ghdl"] * Export("dut", fitted(kind)).is_vhdl]:
        assert_passed(make(folder, simulator))
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize("rows", [1, 150], ids=["files of one word", "longer files"])
def test_the_verilog_starts_with_what_ghdl_reads_from_the_init_files(rows, tmp_path):
    X, y = load_iris(return_X_y=True)
    estimator = package.LVQClassifier(prototypes=2, epochs=0, lanes=4).fit(X[:, :1], y)
    model = estimator.model_
    model.prototypes, model.labels = model.prototypes[:rows], model.labels[:rows]
    design = Export("dut", estimator)
    write_folder(tmp_path, written := contents(design, Vectors.of(design, count=1)))
    sources = [tmp_path / path for path in written if path.startswith("rtl/")]
    read = Conversion("dut", sources, {}, tmp_path).run().read_bytes()
    constants = re.compile(rb"\d+'b[01]+")
    assert constants.findall(written["verilog/dut.v"]) == constants.findall(read) != []


def test_make_sim_runs_on_verilator(tmp_path):
    done = make(exported("ELMRegressor", tmp_path), "verilator")
    assert_passed(done)
    assert "%Warning" not in done.stdout


@pytest.mark.parametrize(
    ("kind", "target", "tool"),
    [
        ("LVQClassifier", "sim", "ghdl"),
        ("LVQClassifier", "sim_icarus", "icarus"),
        ("ELMRegressor", "sim_icarus", "icarus"),
    ],
)
def test_fusesoc_runs_the_testbench_and_sees_it_fail(kind, target, tool, tmp_path):
    folder = exported(kind, tmp_path)
    command = [FUSESOC, "--cores-root", folder, "run", "--target", target, "neurocores:export:dut"]
    environment = require(tool).environment() | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert_passed(run(command, tmp_path, environment))
    edit(folder / "tb/dut_results.hex", "^0000", "0001")
    done = run(command, tmp_path, environment)
    assert done.returncode != 0
    assert "FAIL: result 0, beat 0" in done.stdout


USER_CORE = """CAPI=2:
name: ::top
filesets:
  rtl: {depend: ["neurocores:export:a", "neurocores:export:c"]}
targets:
  default: {filesets: [rtl], toplevel: top, flow: sim, flow_options: {tool: icarus}}
"""


@pytest.mark.parametrize(
    ("flags", "own"), [([], "rtl/|init/"), (["--flag=nc_verilog"], "verilog/")]
)
def test_a_fusesoc_design_can_depend_on_exports(flags, own, tmp_path):
    exported("LVQClassifier", tmp_path, "a")
    exported("ELMRegressor", tmp_path, "c")
    (tmp_path / "top.core").write_text(USER_CORE)
    command = [FUSESOC, "--cores-root=.", "run", "--setup", "--work-root=work", *flags, "::top"]
    done = run(command, tmp_path, os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert done.returncode == 0, done.stdout
    listed = yaml.safe_load((tmp_path / "work/top_0.eda.yml").read_text())["files"]
    offered = [*files("LVQClassifier", "a"), *files("ELMRegressor", "c")]
    wanted = {path for path in offered if re.match(own, path)}
    assert {"/".join(Path(each["name"]).parts[-2:]) for each in listed} == wanted


def port_fault(port, verilog, vhdl):
    """The wrapper drives an output with an expression of the core's own, `inner`."""

    def plant(folder):
        if (path := folder / "rtl/dut.sv").exists():
            edit(path, rf"\.{port}\({port}\)", f".{port}(inner)")
            logic = "wire inner; int n = 0;\n  always @(posedge clk) if (m_axis_tvalid"
            logic += f" && m_axis_tready && m_axis_tlast) n <= n + 1;\n  assign {port} = {verilog};"
            edit(path, "^  dut_nc_", f"  {logic}\n  dut_nc_")
        else:
            path = folder / "rtl/dut.vhd"
            edit(path, rf"=> {port}\b", "=> inner")
            logic = "n <= n + 1 when rising_edge(clk) and (m_axis_tvalid and m_axis_tready and "
            logic += f"m_axis_tlast) = '1';\n{port} <= {vhdl};"
            edit(path, "^begin", f"signal inner : std_logic; signal n : natural;\nbegin\n{logic}")

    return plant


def zero_the_weights(folder):
    path = max(folder.glob("init/*"), key=lambda each: (each.stat().st_size, each))
    path.write_text(re.sub(r"\w", "0", path.read_text()))


FAULTS = {
    "wrong weights": (zero_the_weights, r"FAIL: result \d, beat \d is"),
    "wrong last word": (
        lambda folder: edit(folder / "tb/dut_results.hex", r"\w+\n\Z", "5a5a\n"),
        r"FAIL: result 7, beat \d is",
    ),
    "missing result": (
        port_fault("m_axis_tvalid", "inner && n < 7", "inner when n < 7 else '0'"),
        "FAIL: time-out, with 8 samples taken and 7 results of 8",
    ),
    "extra result": (
        port_fault("m_axis_tvalid", "inner || n == 8", "inner when n < 8 else '1'"),
        "FAIL: an extra result",
    ),
    "no tlast": (port_fault("m_axis_tlast", "0", "'0'"), "FAIL: result 0.* wrong tlast"),
    "undefined": (port_fault("m_axis_tvalid", "1'bx", "'X'"), "FAIL: a handshake is undefined"),
    "deaf to m_axis_tready": (
        lambda folder: (
            edit(folder / "rtl/dut.sv", r"\(m_axis_tready\)", "(1'b1)")
            if (folder / "rtl/dut.sv").exists()
            else edit(folder / "rtl/dut.vhd", "=> m_axis_tready", "=> '1'")
        ),
        "FAIL",
    ),
    "short vectors": (
        lambda folder: edit(folder / "tb/dut_samples.hex", r"\w+\n\Z", ""),
        r"FAIL: tb/dut_samples.hex has \d+ words",
    ),
    "long vectors": (
        lambda folder: edit(folder / "tb/dut_results.hex", r"\Z", "0000\n"),
        "FAIL: tb/dut_results.hex has",
    ),
    "no vectors": (lambda folder: (folder / "tb/dut_results.hex").unlink(), "dut_results.hex"),
    "no init file": (lambda folder: (folder / "init/dut_settings.hex").unlink(), "dut_settings"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(("kind", "tool"), [("ELMRegressor", "icarus"), ("LVQClassifier", "ghdl")])
def test_the_testbench_fails_on(fault, kind, tool, tmp_path):
    plant, message = FAULTS[fault]
    plant(folder := exported(kind, tmp_path))
    # With no DATA, make leaves it to the testbench to miss a file.
    done = run(["make", "sim", f"SIM={tool}", "DATA="], folder, require(tool).environment())
    assert done.returncode != 0
    assert re.search(message, done.stdout), done.stdout
    assert "PASS" not in done.stdout


def test_make_takes_a_simulator_that_works_or_says_what_it_needs(tmp_path):
    folder, tools = exported("ELMRegressor", tmp_path), tmp_path / "bin"
    tools.mkdir()
    for program in ("make", "awk"):
        (tools / program).symlink_to(shutil.which(program))

    def plan(program, banner, *words):
        (tools / program).write_text(f"#!/bin/sh\necho '{banner}'\n")
        (tools / program).chmod(0o755)
        return run(["make", "-n", "sim", *words], folder, {"PATH": str(tools)}).stdout

    old = "iverilog", "Icarus Verilog version 11.0 (stable) ()"
    assert "no simulator on PATH works" in plan(*old)
    assert "Icarus Verilog 13 or later is needed" in plan(*old, "SIM=icarus")
    assert "choose from icarus verilator" in plan(*old, "SIM=ghdl")
    assert "verilator --binary" in plan("verilator", "Verilator 5.006 2023-01-22")
    assert "iverilog -g2012" in plan("iverilog", "Icarus Verilog version 13.0 (stable)")


@pytest.mark.parametrize("sources", [r"verilog/", r"verilog/[ab]|rtl/.*\.sv"])
def test_exports_live_in_one_design(sources, tmp_path):
    kinds = {"a": "LVQClassifier", "b": "MLPClassifier", "c": "ELMRegressor", "d": "ELMClassifier"}
    verilog, tops = [], []
    for name, kind in kinds.items():
        folder = exported(kind, tmp_path, name)
        own = [path for path in files(kind, name) if re.match(sources, path)]
        verilog += [folder / path for path in own]
        tops += ["-s", name]
        with (tmp_path / "all.c").open("a") as source:
            source.write(f'#include "{folder}/c/{name}_model.h"\n')
    command = ["iverilog", "-g2012", "-o", "all.vvp", *tops, *verilog]
    assert run(command, tmp_path, require("icarus").environment()).returncode == 0
    assert run(["cc", "-std=c99", "-Werror", "-c", "all.c"], tmp_path).stdout == ""


PROGRAM = r"""
#include <stdio.h>
#include "readme.h"

static void hex(const char *key, const void *data, size_t size)
{
    printf("%s ", key);
    for (size_t at = 0; at < size; at++) printf("%02x", ((const uint8_t *)data)[at]);
    printf("\n");
}

static void text(const char *key, const char *value)
{
    size_t size = 0;
    while (value[size]) size++;
    hex(key, value, size);
}

static uint32_t core[sizeof(dut_regs_t) / 4];

int main(void)
{
    double row[DUT_FEATURES];
    uint8_t sample[DUT_SAMPLE_BYTES], result[DUT_RESULT_BYTES];
    while (fread(row, sizeof row, 1, stdin) && fread(result, sizeof result, 1, stdin)) {
        ask(sample, row);
        hex("sample", sample, sizeof sample);
        FIELDS
#ifdef DUT_OUTPUTS
        for (size_t at = 0; at < DUT_OUTPUTS; at++)
            printf("prediction %.17g\n", dut_prediction(result, at));
#elif defined DUT_CLASSES
        text("class", answer(result));
#endif
    }
    for (size_t at = 0; at < DUT_FEATURES; at++) text("name", dut_features[at].name);
    text("target", DUT_TARGET);
    printf("bytes %d %d\n", DUT_SAMPLE_BYTES_FOR(DUT_BUILT_DATA_W), DUT_RESULT_BYTES_FOR(56));
    printf("address %ld\n", (long)(4 * (&DUT_REGISTER(core, built.lanes) - core)));
    return 0;
}
"""
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]


def hard_rows(scaling):
    """On the borders between codes and a bit to each side, and far outside the ranges."""
    steps = scaling.most - scaling.least
    shares = (np.random.default_rng(0).integers(steps, size=(150, len(scaling.low))) + 0.5) / steps
    borders = scaling.low + shares * (scaling.high - scaling.low)
    far = np.outer([-1e300, 0, 1e300], np.ones_like(scaling.low))
    sides = [np.nextafter(borders, side) for side in (-np.inf, np.inf)]
    return np.vstack([borders, *sides, far, scaling.low, scaling.high])


@every_estimator
def test_the_c_header_reproduces_the_estimator(kind, tmp_path):
    folder, estimator = exported(kind, tmp_path), fitted(kind)
    model, build = estimator.model_, estimator.build()
    rows = hard_rows(estimator.scaling_)
    frame = pd.DataFrame(rows, columns=COLUMNS)
    samples, predictions = estimator.samples(frame), estimator.predict(frame)
    results = model.answer(samples)

    def beats(record):
        return record.tobytes() + bytes(-record.itemsize % (build.data_w // 8))

    fields = [name for name in results.dtype.names if name != "reserved"]
    calls = [
        f'printf("{name} %lld\\n", (long long)dut_result_{name}(result{index}));'
        for name in fields
        for index in [f", {at}" for (at,) in np.ndindex(results[name].shape[1:] or 0)] or [""]
    ]
    (folder / "main.c").write_text(PROGRAM.replace("FIELDS", "\n".join(calls)))
    readme = (folder / "README.md").read_text()
    (folder / "readme.h").write_text(re.search(r"```c\n(.*?)```", readme, re.DOTALL)[1])
    # The last flags invite the compiler to fuse a multiplication with an addition.
    c99 = ["cc", "-std=c99", "-O2", "-march=native", "-ffp-contract=fast"]
    for compiler in (["c++", "-std=c++11", "-fsyntax-only", "-xc++"], [*c99, "-o", "main"]):
        done = run([*compiler, *WARNINGS, "main.c"], folder)
        assert (done.returncode, done.stdout) == (0, "")

    given = b"".join(row.tobytes() + beats(each) for row, each in zip(rows, results, strict=True))
    output = subprocess.run([folder / "main"], input=given, capture_output=True, check=True).stdout

    def printed(key):
        return re.findall(rf"^{key} (.*)$", output.decode(), re.MULTILINE)

    def texts(key):
        return [bytes.fromhex(each).decode() for each in printed(key)]

    assert printed("sample") == [beats(each).hex() for each in samples]
    for name in fields:
        assert list(map(int, printed(name))) == results[name].ravel().tolist()
    if kind.endswith("Regressor"):
        assert list(map(float, printed("prediction"))) == predictions.ravel().tolist()
    if kind.endswith("Classifier"):
        assert texts("class") == predictions.tolist()
        assert estimator.score_text() in readme
        header = (folder / "c/dut_model.h").read_text()
        assert estimator.score_text() in header.replace("\n * ", " ")
    assert (texts("name"), texts("target")) == (COLUMNS, [estimator.target_name_])
    in_beats_of_seven = results.itemsize + -results.itemsize % 7
    assert printed("bytes") == [f"{len(beats(samples[0]))} {in_beats_of_seven}"]
    assert printed("address") == [str(model.registers()["built.lanes"].address)]


CELLS_PROGRAM = r"""
#include <math.h>
#include <stdio.h>
#include "readme.h"

int main(void)
{
    const struct dut_cell rows[][DUT_COLUMNS] = {ROWS};
    uint8_t sample[DUT_SAMPLE_BYTES];
    for (size_t at = 0; at < sizeof rows / sizeof *rows; at++) {
        ask_by_columns(sample, rows[at]);
        fwrite(sample, sizeof sample, 1, stdout);
    }
    return fputs(dut_columns[0], stdout) < 0;
}
"""


def test_the_c_header_encodes_categories_and_gaps_as_the_estimator_does(tmp_path):
    words = [*LABELS, "a", "ab"]
    X = pd.DataFrame({COLUMNS[0]: words * 4, COLUMNS[1]: np.arange(20) ** 2 / 7})
    estimator = package.LVQClassifier(epochs=1).fit(X, [0, 1] * 10)
    design = Export("dut", estimator)
    write_folder(folder := tmp_path / "out", contents(design, Vectors.of(design, count=2)))
    rows = [(word, x) for word in [*words, "abc", "", None] for x in (3.5, np.nan)]
    cells = ", ".join(
        f"{{{{0, {'NULL' if word is None else c_string(word)}}}, {{{str(x).upper()}, NULL}}}}"
        for word, x in rows
    )
    (folder / "main.c").write_text(CELLS_PROGRAM.replace("ROWS", cells))
    readme = (folder / "README.md").read_text()
    (folder / "readme.h").write_text(re.search(r"```c\n(.*?)```", readme, re.DOTALL)[1])
    done = run(["cc", "-std=c99", *WARNINGS, "-o", "main", "main.c"], folder)
    assert (done.returncode, done.stdout) == (0, "")
    samples = estimator.samples(pd.DataFrame(rows, columns=X.columns))
    beats = b"".join(each.tobytes() + bytes(-each.itemsize % 2) for each in samples)
    output = subprocess.run([folder / "main"], capture_output=True, check=True).stdout
    assert output == beats + COLUMNS[0].encode()
    assert r'| `cells[0]` | say "\*/" \\ | 0 to 4 |' in readme


TEACHER = r"""
#include <stdio.h>
#include "readme.h"

int main(void)
{
    double values[DUT_FEATURES + DUT_OUTPUTS];
    uint8_t sample[DUT_TRAINING_BYTES];
    while (fread(values, sizeof values, 1, stdin)) {
        putchar(teach(sample, values, values + DUT_FEATURES));
        fwrite(sample, sizeof sample, 1, stdout);
    }
    return 0;
}
"""


def test_the_c_header_packs_a_training_sample_as_partial_fit_does(tmp_path):
    folder, estimator = exported("MLPRegressor", tmp_path), fitted("MLPRegressor")
    form = estimator.output_format
    ends = [form.min - 1, form.min, -1, 0, form.max - 1, form.max, 1e300, -1e300]
    borders = np.c_[[*ends, *range(-1900, 1900, 97)]] + 0.5
    borders = borders * estimator.output_scale_ + estimator.output_offset_
    y = np.vstack([borders, *(np.nextafter(borders, side) for side in (-np.inf, np.inf))])
    rows = hard_rows(estimator.scaling_)[: len(y)]
    (folder / "main.c").write_text(TEACHER)
    readme = (folder / "README.md").read_text()
    (folder / "readme.h").write_text(re.search(r"```c\n(.*?)```", readme, re.DOTALL)[1])
    done = run(["cc", "-std=c99", "-O2", "-o", "main", *WARNINGS, "main.c"], folder)
    assert (done.returncode, done.stdout) == (0, "")

    given = np.hstack([rows, y]).tobytes()
    output = subprocess.run([folder / "main"], input=given, capture_output=True, check=True).stdout
    samples = estimator.frames(estimator.scaling_.codes(rows), estimator.target_codes(y))
    saturated = [estimator.count_out_of_range([each]) for each in y]
    assert {0, 2} <= set(saturated)
    packed = (bytes([n]) + each.tobytes() for n, each in zip(saturated, samples, strict=True))
    assert output == b"".join(packed)


def test_only_a_regressor_asks_a_core_for_targets():
    """A core from before that parameter has no such register, and a read of it gives zero."""
    regressor, classifier = (
        {each.name: each for each in Export("dut", fitted(kind)).requirements}
        for kind in ("MLPRegressor", "MLPClassifier")
    )
    assert (regressor["TARGETS"].address, regressor["TARGETS"].low) == (0x60, 1)
    assert max(each.address for each in classifier.values()) < 0x60


def test_the_users_text_stays_text_in_the_readme_and_out_of_everything_else():
    written = {path: data.decode() for path, data in files("LVQClassifier").items()}
    lines = written["README.md"].partition("## From C")[0].splitlines()
    rows = [line for line in lines if re.match(r"\| \d \| [^`]", line)]
    assert [re.split(r"(?<!\\)\|", line)[2].strip() for line in rows] == [
        r'say "\*/" \\',
        r"größe \| \<b\>\$(rm)",
        r"two\\nlines ??/",
        "{{ constant }} %s",
        r'"); /\* \\',
        r"\`a\`\_b\_ \#1",
        r"été\\t1",
    ]
    holders = {path for path, text in written.items() if "{{ constant }}" in text}
    assert holders == {"README.md", "c/dut_model.h"}


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("Iris v2.final", "iris_v2_final"),
        ("2024 Größe__(é)", "model_2024_grosse_e"),
        ("table", "table_model"),
        ("signal", "signal_model"),
        ("模型", "model"),
        ("a" * 47 + "-b", "a" * 47),
    ],
)
def test_any_file_name_makes_a_legal_name(stem, name):
    assert checked_name(default_name(stem)) == name


@pytest.mark.parametrize("name", ["", "2a", "a__b", "a_", "a-b", "a\n", "Ab", "é", "wire", "clk"])
def test_an_illegal_name_is_refused(name):
    with pytest.raises(InputError, match="the name"):
        checked_name(name)


def test_made_up_rows_reach_most_of_ten_classes_in_64_features():
    estimator = package.LVQClassifier(epochs=0).fit(*load_digits(return_X_y=True))
    vectors = Vectors.of(Export("digits", estimator))
    assert len(vectors) < 32  # each takes thousands of cycles
    assert len(set(vectors.results["label"])) >= min(len(vectors), 9)


def test_the_command_repeats_itself_takes_a_table_and_prints_what_runs_it(neurocores, tmp_path):
    X, y = load_iris(return_X_y=True, as_frame=True)
    estimator = package.LVQClassifier(epochs=1).fit(X, y)
    package.save(estimator, tmp_path / "My Iris.npz")
    X[X.columns[::-1]].to_csv(tmp_path / "rows.csv", index=False)
    done = neurocores("export", "My Iris.npz", "-o", "a b", "--data", "rows.csv", "--vectors", 8)
    assert (done.returncode, done.stderr) == (0, "")

    design = Export("my_iris", estimator)
    vectors = Vectors.of(design, X.to_numpy(), 8)
    assert set(vectors.results["label"]) == {0, 1, 2}
    assert {each.tobytes() for each in vectors.samples} < {
        each.tobytes() for each in estimator.samples(X)
    }
    folder = tmp_path / "a b"
    manifest = json.loads((folder / "neurocores-manifest.json").read_text())
    written = {path: (folder / path).read_bytes() for path in manifest["sha256"]}
    assert written == contents(design, vectors)
    assert b"Apache License" in written["LICENSE"]
    for path in (RTL_DIR, tmp_path, "/tmp", sys.prefix):
        assert [name for name, data in written.items() if os.fsencode(path) in data] == []

    environment = os.environ | {"PATH": f"{FUSESOC.parent}{os.pathsep}{os.environ['PATH']}"}
    assert_passed(run(["sh", "-c", done.stdout.splitlines()[-1]], tmp_path, environment))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["export", "none.npz", "-o", "out"], "cannot read none.npz"),
        (["with", "ghdl", "no-such-program", "--help"], "cannot run 'no-such-program'"),
    ],
)
def test_bad_input_is_one_line(words, message, neurocores, tmp_path):
    done = neurocores(*words)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


def test_the_testbench_waits_for_its_slowest_vector_though_the_first_is_quick():
    network = compress_network([np.ones((2, 200))], fr=1).network
    design = Export("slow", package.ReSNNClassifier.of_network(network, lanes=1))
    silent, spiking = np.full(200, -1.0), np.full(200, 90.0)
    vectors = Vectors.of(design, np.array([silent, spiking]))
    activities = network.run(vectors.samples["times"][1])
    assert vectors.patience > design.model.sample_cycles(activities, design.build)
