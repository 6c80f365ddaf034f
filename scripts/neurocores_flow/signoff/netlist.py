"""A core's small build in Yosys, with its init files inside, and the netlists made from it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from neurocores.build import CoreBuild
from neurocores.errors import CheckError
from neurocores_flow.hdl.ports import ports
from neurocores_flow.hdl.vhdl import Conversion
from neurocores_flow.jobs.cache import run_once
from neurocores_flow.jobs.process import log_tail, run_logged
from neurocores_flow.signoff.gate import Scope
from neurocores_flow.sim.builds import build_folder, write_files
from neurocores_flow.sim.request import Request, Variant
from neurocores_flow.synth.script import lost_drivers
from neurocores_flow.tools import require
from neurocores_tb.env.job import INIT_PREFIX

INNER = "netlist"  # the name of the top module in Yosys
# How Yosys writes its Verilog, and no fault of a core.
VERILATOR_ARGS = ("-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-UNOPTFLAT")

_TIMEOUT = 900  # seconds


@dataclass(frozen=True)
class Design:
    scope: Scope

    @property
    def build(self) -> CoreBuild:
        build = self.scope.toplevel.small or self.scope.toplevel.build
        assert isinstance(build, CoreBuild)
        return build

    @cached_property
    def source(self) -> Path:
        """A folder with the Verilog, the init files, and `design.il`, which is made of them."""
        scope, top = self.scope, self.scope.toplevel.name
        files = {INIT_PREFIX + k: v for k, v in scope.toplevel.init_files(self.build).items()}
        is_vhdl = scope.toplevel.language == "VHDL"
        facts = [require("yosys").identity, is_vhdl and require("ghdl").identity, self.build, files]
        paths = [*scope.sources, Path(__file__)]
        folder = build_folder(scope.build_dir, f"{top}-yosys", facts, paths)
        values: dict[str, object] = dict(self.build.values())
        if is_vhdl:
            script = [f"read_verilog -sv {top}.v"]
        else:
            files |= {path.name: path.read_text() for path in scope.sources}
            settings = " ".join(f"-set {name} {value}" for name, value in values.items())
            script = [
                f"read_verilog -sv -defer {' '.join(path.name for path in scope.sources)}",
                f'chparam {settings} -set INIT "{INIT_PREFIX}" {top}',
            ]
        script += [f"hierarchy -top {top}", f"rename -top {INNER}", "write_rtlil design.il"]
        conversion = Conversion(top, scope.sources, values | {"INIT": INIT_PREFIX}, folder)
        return _run(folder, script, files, conversion if is_vhdl else None)

    def derive(
        self, name: str, script: Sequence[str], files: Mapping[str, str] | None = None
    ) -> Path:
        """The folder in which Yosys has run the script, which it does only once."""
        folder = build_folder(self.scope.build_dir, name, [script, files], [])
        return _run(self.source / folder.name, script, files or {})

    def wrapper(self, body: str = "", connections: Sequence[str] = ()) -> str:
        """It has the core's name. cocotb sees only its signals, so the rest can be optimised."""
        every = ports(self.build.data_w)
        declared = ",\n".join(
            f"  {'input' if port.is_input else 'output'} wire [{port.width - 1}:0] {port.name}"
            for port in every
        ).replace("[0:0] ", "")
        joined = ", ".join([*(f".{port.name}({port.name})" for port in every), *connections])
        return (
            f"module {self.scope.toplevel.name} (\n{declared}\n);\n{body}"
            f"  {INNER} u_{INNER} ({joined});\nendmodule\n"
        )

    def request(self, simulator: str, variant: Variant, test: str | None = None) -> Request:
        scope = self.scope
        return Request(
            toplevel=scope.toplevel,
            simulator=simulator,
            build=self.build,
            seed=scope.seed,
            test=test,
            variant=variant,
            build_dir=scope.build_dir,
        )


def _run(
    folder: Path,
    script: Sequence[str],
    files: Mapping[str, str],
    conversion: Conversion | None = None,
) -> Path:
    log = folder / "yosys.log"

    def run() -> None:
        write_files({**files, "script.ys": "\n".join(script) + "\n", log.name: ""}, folder)
        if conversion:
            conversion.run()
        status = run_logged(
            ["yosys", os.fspath(folder / "script.ys")],
            folder=folder,
            environment=require("yosys").environment(),
            log=log,
            timeout=_TIMEOUT,
        )
        if status != 0:
            undriven = lost_drivers(log.read_text(errors="replace"))
            raise CheckError(undriven or f"Yosys failed; {log_tail(log)}")

    run_once(folder / "done", run)
    return folder
