# SPDX-License-Identifier: Apache-2.0
"""The C header's integer scaling gives the estimator's samples, and the scaler's frames."""

import re
import subprocess

import numpy as np
import pytest

from neurocores_flow.export import Export, Options
from neurocores_flow.export.c_registers import register_header
from neurocores_flow.export.text import render
from raw_models import KINDS, fitted, steps_of, sweep, table_of

PROGRAM = """
#include <stdio.h>
#include "core_model.h"
#include "dut_model.h"

int main(void)
{
    int32_t raw[DUT_RAW_VALUES];
    uint8_t sample[CORE_SAMPLE_BYTES], frame[FRAME_BYTES];
    const int16_t targets[] = {-300, 5};
    while (fread(raw, sizeof raw, 1, stdin)) {
        putchar(core_raw_sample(sample, raw));
        FILL;
        fwrite(sample, sizeof sample, 1, stdout);
        fwrite(frame, sizeof frame, 1, stdout);
    }
    return targets[1] - 5;
}
"""
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]
CHECKS = ["-O1", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]


def whole_beats(records, data_w):
    rows = np.frombuffer(records.tobytes(), np.uint8).reshape(len(records), -1)
    return np.pad(rows, [(0, 0), (0, -records.itemsize % (data_w // 8))])


@pytest.mark.parametrize("kind", KINDS)
def test_the_c_equals_the_estimator(kind, tmp_path):
    design = Export("dut", fitted(kind), Options(raw=True, steps=steps_of(kind)))
    scaler, data_w = design.scaler, design.build.data_w
    size, fill, labels = "DUT_RAW_FRAME_BYTES", "dut_raw_frame(frame, raw)", None
    if scaler.targets:
        size, fill = "DUT_RAW_TRAINING_BYTES", "dut_raw_training_frame(frame, raw, targets)"
        labels = [-300, 5]
    elif scaler.labelled:
        fill, labels = "dut_raw_frame(frame, raw, 2)", 2
    bare = Export("core", fitted(kind), Options(steps=steps_of(kind)))
    for name, each in (("dut", design), ("core", bare)):
        (tmp_path / f"{name}_model.h").write_text(render("model.h", design=each, name=name))
        (tmp_path / f"{name}_regs.h").write_text(register_header(each.model.rdl, f"{name}_regs"))
    # No call makes a frame that the scaler would misread.
    assert not re.search(r"dut_\w*sample\(", (tmp_path / "dut_model.h").read_text())
    (tmp_path / "main.c").write_text(
        PROGRAM.replace("[FRAME_BYTES", f"[{size}").replace("FILL", fill)
    )
    for compiler in (["c++", "-std=c++11", "-fsyntax-only", "-xc++"], ["cc", "-std=c99", *CHECKS]):
        subprocess.run([*compiler, *WARNINGS, "main.c"], cwd=tmp_path, check=True)

    raw = sweep(scaler)
    # With one wild value in a row, the flag depends on that value.
    calm = np.tile([sum(each.unflagged) // 2 for each in scaler.columns], (2000, 1))
    alone = np.arange(len(calm))[:, None] % calm.shape[1] == np.arange(calm.shape[1])
    raw = np.vstack([raw, np.where(alone, raw[: len(calm)], calm)])
    given = raw.astype(np.int32).tobytes()
    done = subprocess.run([tmp_path / "a.out"], input=given, capture_output=True, check=True)
    frames = scaler.samples(raw, labels)
    flags, samples = scaler.convert(frames)[1], fitted(kind).samples(table_of(scaler, raw))
    assert 0 < flags.sum() < len(flags)
    expected = np.c_[flags, whole_beats(samples, data_w), whole_beats(frames, data_w)]
    np.testing.assert_array_equal(
        np.frombuffer(done.stdout, np.uint8).reshape(len(raw), -1), expected
    )
