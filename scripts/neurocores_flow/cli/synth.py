# SPDX-License-Identifier: Apache-2.0
"""`neurocores synth`."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

import neurocores
from neurocores.build import CoreBuild
from neurocores.estimator import CoreEstimator
from neurocores_flow.cli.console import err, out, report_notes
from neurocores_flow.cli.design_options import (
    Dma,
    Frozen,
    Mmio,
    Params,
    Raw,
    RawSteps,
    design_options,
)
from neurocores_flow.cli.table_options import Decimal, Header
from neurocores_flow.cli.waiting import install, spinner
from neurocores_flow.synth.parts import PARTS, TARGET_MHZ, find_part
from neurocores_flow.synth.result import SynthesisResult

_ROWS = 32  # on which the cycles are counted


def synth(
    model: Annotated[Path, typer.Argument(metavar="MODEL.npz")],
    family: Annotated[str | None, typer.Option(help="ecp5 (the default), ice40 or xc7.")] = None,
    part: Annotated[str | None, typer.Option(help="For ice40: hx8k (the default) or up5k.")] = None,
    params: Params = "",
    route: Annotated[
        bool, typer.Option(help="Place and route. --no-route only counts cells, much faster.")
    ] = True,
    data: Annotated[
        Path | None, typer.Option(metavar="DATA.csv", help="Count the cycles on its first rows.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    frozen: Frozen = False,
    raw: Raw = False,
    raw_steps: RawSteps = None,
    mmio: Mmio = False,
    dma: Dma = False,
    header: Header = None,
    decimal: Decimal = None,
) -> None:
    """Synthesise, place and route a model's core, and report its size and its speed."""
    from neurocores_flow.data import made_up_rows, rows_for
    from neurocores_flow.export import Export
    from neurocores_flow.export.size import measure_export
    from neurocores_flow.verify.checked import checked_rows

    device, estimator = find_part(family, part), neurocores.load(model)
    options = design_options(params, raw_steps, frozen=frozen, raw=raw, mmio=mmio, dma=dma)
    design = Export("model", estimator, options)
    toplevel, build = design.toplevel, design.build
    behind = "".join(f", behind nc_{each.name}" for each in reversed(design.blocks))
    rows = made_up_rows(estimator.scaling_, _ROWS)
    if data is not None:
        table = rows_for(estimator, data, with_target=False, header=header, decimal=decimal)
        report_notes(table.notes)
        rows = table.features[:_ROWS]
    install(toplevel, "yosys", "verilator")
    with spinner() as notify:
        result = measure_export(design, device, notify, route=route)
        cycles = checked_rows(estimator, build, rows, notify).cycles_per_sample
    assert cycles is not None

    if as_json:
        print(json.dumps(_facts(toplevel.name, build, result, cycles), indent=2))
    counted_on = f"{len(rows)} {'made-up rows' if data is None else f'rows of {data.name}'}"
    counted_on += ", in the core alone" if design.blocks else ""
    title = (
        f"{toplevel.name}{', frozen' if frozen else ''}{behind}{',' if frozen or behind else ''}"
    )
    for line in _summary(title, build, result, cycles, counted_on):
        (err if as_json else out).print(line)
    if not result.fits:
        (err if as_json else out).print(_advice(estimator, build, result), style="red")
    raise typer.Exit(0 if result.fits else 1)


def _facts(
    name: str, build: CoreBuild, result: SynthesisResult, cycles: float
) -> dict[str, object]:
    timing = result.timing
    return {
        "toplevel": name,
        "parameters": build.values(),
        "family": result.part.family,
        "part": result.part.name,
        "fits": result.fits,
        **asdict(result.used),
        "capacity": asdict(result.part.capacity),
        "ram_bits": result.ram_bits,
        "memory_bits": result.memory_bits,
        "memories": [asdict(each) for each in result.memories],
        "fmax_mhz": timing and round(timing.fmax_mhz, 2),
        "critical_path": timing and {"from": timing.start, "to": timing.end},
        "cycles_per_sample": cycles,
        "samples_per_second": timing and round(timing.fmax_mhz * 1e6 / cycles, 1),
    }


def _summary(
    name: str, build: CoreBuild, result: SynthesisResult, cycles: float, counted_on: str
) -> Iterator[Text]:
    yield Text(f"{name} on {result.part.title}", "bold")
    yield Text(build.text(), "dim")
    for title, used, capacity in result.shares():
        share = f"{used / capacity:5.0%}" if capacity else ""
        style = "red" if used > capacity else ""
        yield Text(f"  {title:<18}{used:>7,} of {capacity:>7,} {share}", style)
    yield Text(f"  cycles a sample   {cycles:,.1f}, on {counted_on}")
    if timing := result.timing:
        yield Text(f"  Fmax              {timing.fmax_mhz:.1f} MHz, routed for {TARGET_MHZ}")
        yield Text(f"  samples a second  {timing.fmax_mhz * 1e6 / cycles:,.0f}")
        yield Text(f"  critical path     {timing.start}\n                 to {timing.end}")
    yield Text(f"Memories: {result.memory_bits:,} bits declared, in {result.ram_bits:,} of RAM")
    for each in result.memories:
        copies = f"{each.copies} of " if each.copies > 1 else ""
        size = f"{copies}{each.depth:,} x {each.width}"
        mapping = f"{each.mapping}, as asked" if each.on_purpose else each.mapping
        yield Text(f"  {size:>18}  {mapping:<21}{each.name}", "yellow" if each.by_accident else "")
    if any(each.by_accident for each in result.memories):
        yield Text("warning: a memory fell into flip-flops", "yellow")
    yield Text(f"The tools' logs are in {result.folder}", "dim")


def _advice(estimator: CoreEstimator[Any], build: CoreBuild, result: SynthesisResult) -> str:
    """Say why the design does not fit, and name only the remedies that are open to it."""
    over = [title for title, used, capacity in result.shares() if used > capacity]
    smallest = {name.upper(): int(value) for name, value in estimator.smallest_logic().items()}
    remedies = []
    if changes := build.with_values(smallest).changes(build):
        remedies.append(f"--params '{changes}'")
    if roomy := [each.name for each in PARTS if replace(result, part=each).fits]:
        remedies.append(f"--part {roomy[0]}")
    remedies.append("a smaller model")
    return f"It does not fit: too many {' and '.join(over)}; try {', or '.join(remedies)}."
