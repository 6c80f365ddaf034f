# SPDX-License-Identifier: Apache-2.0
"""Runs Yosys and nextpnr for one design on one part. An identical job reuses the results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from neurocores.build import CoreBuild
from neurocores.errors import CheckError
from neurocores.rtl import RTL_DIR
from neurocores_flow.hdl.ports import CorePort, ports
from neurocores_flow.hdl.vhdl import Conversion
from neurocores_flow.jobs.cache import run_once
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.sim.builds import Notify, build_folder, write_files
from neurocores_flow.synth import pins
from neurocores_flow.synth.parts import ECP5, TARGET_MHZ, Part
from neurocores_flow.synth.script import lost_drivers, synthesis_script
from neurocores_flow.tools import cache_folder, require
from neurocores_tb.env import Toplevel

# What a job leaves in its folder.
YOSYS_LOG, MEMORIES, CELLS, NETLIST = "yosys.log", "memories.json", "cells.json", "netlist.json"
PACK_LOG, ROUTE_LOG, TIMING = "pack.log", "route.log", "timing.json"
BITSTREAM_LOG = "bitstream.log"

SEED = 1
_TIMEOUT = 1200  # seconds in which a tool's log does not grow
# A placer or router that cannot converge logs for ever. Our largest design logs a third of this.
_MAX_ROUTE_LOG_BYTES = 1 << 19
_LATCHES = "t:$dlatch* t:$adlatch t:$sr"


class SynthesisError(CheckError):
    """A tool failed, or the design has a latch or a net with no driver."""


@dataclass(frozen=True)
class SynthesisJob:
    top: str
    sources: Sequence[Path]
    parameters: Mapping[str, int] = field(default_factory=dict)
    part: Part = ECP5
    ports: Sequence[CorePort] = ()  # if they outnumber the part's pins, `pins.wrapper` is added
    build_dir: Path = field(default_factory=lambda: cache_folder() / "build")
    # More files, by their paths in the job's folder. The Verilog among them is read, in order.
    texts: Mapping[str, str] = field(default_factory=dict)
    mhz: float = TARGET_MHZ
    route_options: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, toplevel: Toplevel, build: CoreBuild, part: Part = ECP5, rtl_dir: Path = RTL_DIR
    ) -> Self:
        sources = replace(toplevel, rtl_dir=rtl_dir).source_files
        return cls(toplevel.name, sources, build.values(), part, ports(build.data_w))

    @property
    def wrapped(self) -> bool:
        available = self.part.pins
        return available is not None and sum(port.width for port in self.ports) > available

    @property
    def is_vhdl(self) -> bool:
        return any(path.suffix == ".vhd" for path in self.sources)

    @cached_property
    def folder(self) -> Path:
        command = (*self.part.router, *self.part.ram_placer)
        router = self.part.router and (command, require(command[0]).version, SEED)
        tools = [require("yosys").identity, self.is_vhdl and require("ghdl").identity, router]
        facts = [tools, dict(self.parameters), self._files(), self.mhz, self.route_options]
        return build_folder(self.build_dir, f"{self.top}-{self.part.name}", facts, self.sources)

    def synthesise(self, notify: Notify) -> None:
        self._once("synthesising", ["yosys", "synth.ys"], YOSYS_LOG, notify)

    def pack(self, notify: Notify) -> None:
        """Pack the cells, which counts them in seconds, where routing would take minutes."""
        self._once("packing", [*self._router(), "--pack-only"], PACK_LOG, notify)

    def route(self, notify: Notify, placer: Sequence[str] = ()) -> None:
        """Place and route. If the options `placer` fail, nextpnr's default placer takes over."""
        command = [*self._router(), "--timing-allow-fail", *self.route_options]
        command += ["--report", TIMING, "--detailed-timing-report"]
        if placer:
            with suppress(SynthesisError):  # it may fail where block RAMs or DSPs nearly run out
                self._once("placing and routing", [*command, *placer], ROUTE_LOG, notify)
        self._once("placing and routing", command, ROUTE_LOG, notify)

    def run_packer(self, command: Sequence[str], notify: Notify) -> None:
        """Run a program that comes with nextpnr, such as icepack, on the routed design."""
        program, *arguments = command
        command = [f"yowasp-{program}", *arguments]
        self._once("writing the bitstream", command, BITSTREAM_LOG, notify)

    def _router(self) -> list[str]:
        program, *options = self.part.router
        options += ["--json", NETLIST, "--freq", str(self.mhz), "--seed", str(SEED)]
        return [f"yowasp-{program}", *options]

    def _files(self) -> dict[str, str]:
        """Return Yosys's script and any wrapper. The script reads copies of the sources."""
        names = [f"{self.top}.v"] if self.is_vhdl else [path.name for path in self.sources]
        names += [name for name in self.texts if name.endswith((".sv", ".v"))]
        parameters = {} if self.is_vhdl else self.parameters
        files, top = {}, self.top
        if self.wrapped:
            files[pins.FILE] = pins.wrapper(top, parameters, self.ports)
            top, parameters = pins.TOP, {}
        outputs = [f"tee -q -o {CELLS} stat -json"]
        if self.part.router:
            outputs.append(f"write_json {NETLIST}")
        script = [
            f"read_verilog -sv -defer {' '.join([*names, *files])}",
            f"hierarchy -top {top}" + "".join(f" -chparam {k} {v}" for k, v in parameters.items()),
            "design -save elaborated",
            "proc; flatten; opt_expr; opt_clean",
            f"select -assert-none {_LATCHES} %u %u %co1:+[Q] w:* %i",
            f"memory_collect; json -o {MEMORIES} t:$mem_v2",
            "design -load elaborated",
            *synthesis_script(self.part, outputs),
        ]
        return {**self.texts, **files, "synth.ys": "\n".join(script) + "\n"}

    def _prepare(self, folder: Path) -> None:
        write_files(self._files(), folder)
        if self.is_vhdl:
            Conversion(self.top, self.sources, self.parameters, folder).run()
        else:
            write_files({path.name: path.read_text() for path in self.sources}, folder)

    def _once(self, doing: str, command: list[str], name: str, notify: Notify) -> None:
        folder, log = self.folder, self.folder / name

        def progress() -> int:
            size = log.stat().st_size
            if name == ROUTE_LOG and size > _MAX_ROUTE_LOG_BYTES:
                raise SynthesisError(f"{doing} does not converge; {log_tail(log)}")
            return size

        def run() -> None:
            notify(doing)
            if name == YOSYS_LOG:
                self._prepare(folder)
            log.write_text("")
            tool = "yosys" if name == YOSYS_LOG else self.part.router[0]
            environment = require(tool).environment()
            status = run_logged(
                command,
                folder=folder,
                environment=environment,
                log=log,
                timeout=_TIMEOUT,
                progress=progress,
            )
            if status is None:
                raise SynthesisError(
                    f"{doing} stood still, as it may in a part that is nearly full"
                )
            if status != 0:
                raise SynthesisError(_failure(doing, log))

        run_once(log.with_suffix(".done"), run)


def _failure(doing: str, log: Path) -> str:
    text = log.read_text(errors="replace")
    _, latched, signals = text.rpartition("Selection contains:")
    if latched:
        names = (line.partition("/")[2] for line in signals.split())
        return f"the design has a latch, on {', '.join(filter(None, names))}"
    if message := lost_drivers(text):
        return f"{message}; see {log}"
    return f"{doing} failed; {log_tail(log)}"
