# SPDX-License-Identifier: Apache-2.0
"""The fast RTL driver: one C++ harness for every core, built by Verilator.

A job is a header of seven 64-bit numbers, the (address, word) of each write, each address to read
back, and the samples in whole beats. The output has a record for each result, then the words read.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurocores_flow.hdl.vhdl import VERILATOR_WAIVERS, Conversion
from neurocores_flow.jobs.process import run_logged
from neurocores_flow.sim.builds import (
    VERILATOR_INTERMEDIATES,
    BuildRecipe,
    Notify,
    build_folder,
    build_once,
    refuse_spaces,
)
from neurocores_flow.tools import require
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.shell.batch import Batch, Streamed

_SOURCE = Path(__file__).with_suffix(".cpp")
_TIMEOUT = 600  # seconds with no new result; the harness itself ends a core that hangs

# The time-out in cycles with no transfer, on top of twice `worst_case_cycles`. A core that gives no
# such bound is assumed to scan its model fewer than a thousand times for one sample.
_IDLE_CYCLES = 1_000_000
_IDLE_CYCLES_PER_WORD = 1000


def stream(batch: Batch, rtl_dir: Path, build_dir: Path, notify: Notify) -> Streamed:
    recipe = _recipe(batch, rtl_dir, build_dir)
    beat_bytes = batch.build.data_w // 8
    result_beats = -(-batch.model.result_layout.itemsize // beat_bytes)
    record = np.dtype([("end", "<u8"), ("beats", "<u8"), ("data", "u1", result_beats * beat_bytes)])
    with tempfile.TemporaryDirectory() as name:
        job, output, log = (Path(name, each) for each in ("job", "output", "log"))
        if failure := build_once(recipe, notify).failure:
            return Streamed([], 0, [], {}, failure)
        _write_job(job, batch, result_beats)
        output.touch()

        def progress() -> int:
            done = min(output.stat().st_size // record.itemsize, len(batch.samples))
            notify(f"row {done} of {len(batch.samples)}")
            return done

        status = run_logged(
            [os.fspath(recipe.folder / "Vtop"), os.fspath(job), os.fspath(output)],
            folder=Path(name),
            environment=recipe.environment,
            log=log,
            timeout=_TIMEOUT,
            progress=progress,
        )
        data, said = output.read_bytes(), log.read_text(errors="replace").strip()
    records = np.frombuffer(data, record, min(len(data) // record.itemsize, len(batch.samples)))
    words = np.frombuffer(data, "<u4", offset=records.nbytes).tolist() if status == 0 else []
    return Streamed(
        [_result(each, beat_bytes) for each in records],
        0,
        records["end"].tolist(),
        dict(zip(batch.read_back, words, strict=False)),
        None if status == 0 else said or "the harness hung or was killed",
    )


def _result(record: np.void, beat_bytes: int) -> bytes:
    """Return a result's bytes. The record of an overlong one has only its start and length."""
    length = int(record["beats"]) * beat_bytes
    return bytes(record["data"].tobytes()[:length].ljust(length, b"\0"))


def _write_job(path: Path, batch: Batch, result_beats: int) -> None:
    image, beat_bytes = batch.model.image(batch.build), batch.build.data_w // 8
    samples = np.ascontiguousarray(batch.samples).view(np.uint8).reshape(len(batch.samples), -1)
    samples = np.pad(samples, ((0, 0), (0, -samples.shape[1] % beat_bytes)))
    header = [len(image), len(batch.read_back), len(samples), beat_bytes]
    header += [samples.shape[1] // beat_bytes, result_beats]
    slowest = batch.model.worst_case_cycles(batch.build)
    header += [_IDLE_CYCLES + _IDLE_CYCLES_PER_WORD * len(image) + 2 * slowest]
    with path.open("wb") as file:
        np.array(header, "<u8").tofile(file)
        np.array(list(image.items()), "<u4").tofile(file)
        np.array(batch.read_back, "<u4").tofile(file)
        samples.tofile(file)


def _recipe(batch: Batch, rtl_dir: Path, build_dir: Path) -> BuildRecipe:
    """Return the harness's build recipe. It holds no model, so models of one size share it."""
    toplevel, tool = toplevel_of(batch.model), require("verilator")
    sources, parameters = replace(toplevel, rtl_dir=rtl_dir).source_files, batch.build.values()
    is_vhdl = toplevel.language == "VHDL"
    facts = [tool.identity, is_vhdl and require("ghdl").identity, parameters]
    name = f"{toplevel.name}-harness"
    folder = build_folder(build_dir, name, facts, [*sources, _SOURCE, Path(__file__)])
    refuse_spaces([folder])
    conversion = Conversion(toplevel.name, sources, parameters, folder) if is_vhdl else None
    command = ["verilator", "--cc", "--exe", "--build", "-j", "0", "-O3", "--assert"]
    command += ["-MAKEFLAGS", "OPT_FAST=-O2"]  # quicker to run than its own choice, -Os
    command += ["--prefix", "Vtop", "--Mdir", ".", "--top-module", toplevel.name]
    # make cannot take a source whose path has a space, so the build has its own copies.
    files = {_SOURCE.name: _SOURCE.read_text()}
    if conversion:
        command += [*VERILATOR_WAIVERS, conversion.verilog.name]
    else:
        files |= {path.name: path.read_text() for path in sources}
        command += [
            *(f"-G{k}={v}" for k, v in parameters.items()),
            *(each.name for each in sources),
        ]
    commands = [[*command, _SOURCE.name]]
    return BuildRecipe(
        folder, files, conversion, commands, tool.environment(), VERILATOR_INTERMEDIATES
    )
