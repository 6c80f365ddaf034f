# SPDX-License-Identifier: Apache-2.0
"""The results as tables. A figure that is not measured is a dash."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace

from neurocores_flow.bench import targets as t
from neurocores_flow.bench.designs import Benchmark, Design
from neurocores_flow.bench.results import Results, run_verdict
from neurocores_flow.bench.simulators import HARNESS, MAX_SIM_SECONDS
from neurocores_flow.bench.software import USUAL_ROWS
from neurocores_flow.bench.targets import BLANK, Quantity, shown
from neurocores_flow.reports.findings import Table
from neurocores_flow.synth.parts import ECP5
from neurocores_tb.catalogue import CORES

_DENSE_BITS = 8
_SIMULATORS = {
    HARNESS: "Verilator, C++ harness",
    "verilator": "Verilator, cocotb",
    "icarus": "Icarus, cocotb",
    "ghdl": "GHDL, cocotb",
}

Cells = tuple[str, ...]


def core_tables(cores: Sequence[Benchmark], results: Results) -> Iterator[Table]:
    rows = [row for core in cores for row in core.rows]
    columns = (t.CYCLES, t.LIMIT, t.LEARNING, t.FMAX, *t.RESOURCES, t.RATE)
    yield _designs("cores", f"The cores on an {ECP5.title}", rows, columns, results)
    yield _targets(cores, results)
    yield _others(cores, results)
    yield _stages(cores, results)
    yield _storage(cores, results)
    yield _floats(cores, results)
    yield _designs(
        "rivals",
        "Beside " + "; ".join(core.rival for core in cores if core.rival),
        [design for core in cores for design in core.comparison],
        (t.AGREEMENT, t.CYCLES, t.FMAX, *t.RESOURCES, t.RATE, t.RATE_PER_LUT, t.LUT_CYCLES),
        results,
    )


def suite_tables(results: Results) -> Iterator[Table]:
    yield Table(
        "simulators",
        f"The simulators, on one core of: {results.processor}",
        ("design", "simulator", "cycles/s", "seconds to start"),
        [
            (name, _SIMULATORS[simulator], BLANK, BLANK)
            if run is None
            else (
                name,
                _SIMULATORS[simulator],
                _rough(run.cycles_per_second),
                f"{run.start_seconds:.2f}",
            )
            for name, runs in results.simulators.items()
            for simulator, run in runs.items()
        ],
    )
    yield Table(
        "models",
        "The integer models, in rows a second",
        ("core", "one row", f"{USUAL_ROWS:,} rows", f"{10 * USUAL_ROWS:,} rows", "learning"),
        [
            (core, *map(_rough, astuple(rates) if rates else [None] * 4))
            for core, rates in results.models.items()
        ],
    )
    yield Table(
        "testbenches",
        "A warm `make sim`, in seconds",
        ("toplevel", "of the processor", "in all", f"under {MAX_SIM_SECONDS}"),
        [
            (
                name,
                *(shown(each, ".1f") for each in (astuple(run) if run else [None] * 2)),
                run_verdict(run),
            )
            for name, run in results.testbenches.items()
        ],
    )


def _designs(
    name: str, title: str, designs: Iterable[Design], columns: Sequence[Quantity], results: Results
) -> Table:
    rows = [(design.name, *_cells(design, columns, results)) for design in designs]
    return Table(name, title, ("design", *(column.title for column in columns)), rows)


def _cells(design: Design, columns: Sequence[Quantity], results: Results) -> Cells:
    return tuple(column.show(results.designs[design.name]) for column in columns)


def _targets(cores: Sequence[Benchmark], results: Results) -> Table:
    rows = []
    for design in (design for core in cores for design in core.designs):
        figures = results.designs[design.name]
        for target in design.targets:
            verdict = target.verdict(target.quantity.read(figures))
            rows.append((design.name, str(target), target.quantity.show(figures), verdict))
    return Table("targets", "Targets", ("design", "target", "measured", "verdict"), rows)


def _others(cores: Sequence[Benchmark], results: Results) -> Table:
    columns, rows = (t.FMAX, *t.RESOURCES), []
    for design in (design for core in cores for design in core.others):
        area, defaults = results.designs[design.name].area, CORES[design.core].build
        changed = area.parameters.items() - defaults.values().items() if area else set()
        parameters = " ".join(f"{name}={value}" for name, value in sorted(changed)) or BLANK
        fits = BLANK if area is None else "yes" if area.fits else "NO"
        rows.append((design.name, *_cells(design, columns, results), fits, parameters))
    header = ("design", *(column.title for column in columns), "fits", "other than the defaults")
    return Table("others", "Other builds", header, rows)


def _stages(cores: Sequence[Benchmark], results: Results) -> Table:
    speeds = ((core.rows[-1].name, results.designs[core.rows[-1].name].speed) for core in cores)
    rows: list[Cells] = []
    for name, speed in speeds:
        if speed and speed.stages:
            rows += [
                (name, at.name, shown(at.cycles), shown(at.limit or None)) for at in speed.stages
            ]
            rows.append((name, "in all, measured", shown(speed.cycles), shown(speed.limit)))
    header = ("design", "stage", "cycles", "limit")
    return Table("stages", "Where the cycles go", header, rows or [(BLANK,) * len(header)])


def _storage(cores: Sequence[Benchmark], results: Results) -> Table:
    columns = (t.COEFFICIENT_BITS, t.IMAGE_BITS, t.MEMORY_BITS, t.BLOCK_RAMS, t.LUTS)
    designs = [design for core in cores for design in core.storage]
    table = _designs("storage", "Memory", designs, columns, results)
    stored = (results.designs[design.name].storage for design in designs)
    dense = [
        (f"dense {_DENSE_BITS}-bit weights", BLANK, shown(weights * _DENSE_BITS), *[BLANK] * 3)
        for weights in sorted({each.weights for each in stored if each})
    ]
    return replace(table, rows=[*table.rows, *dense])


def _floats(cores: Sequence[Benchmark], results: Results) -> Table:
    rows = []
    for core in cores:
        widest, rates = core.rows[-1], results.floats[core.name]
        rate = results.designs[widest.name].samples_per_second
        alone, batched, agreement = astuple(rates) if rates else [None] * 3
        ratios = (
            shown(rate and each and float(f"{rate / each:.2g}"), ",g") for each in (alone, batched)
        )
        speeds = map(_rough, (rate, alone, batched))
        rows.append((widest.name, *speeds, *ratios, shown(agreement, ".1%")))
    return Table(
        "floats",
        f"Samples a second, beside floating point on one core of: {results.processor}",
        (
            *("design", "core", "CPU, one at a time", "CPU, batched"),
            *("core / one at a time", "core / batched", "same answer"),
        ),
        rows,
    )


def _rough(rate: float | None) -> str:
    """Round to three significant digits; timings do not repeat more closely."""
    return shown(rate and float(f"{rate:.3g}"))
