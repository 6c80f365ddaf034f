"""Every design that is measured, and its targets. A new core is one more `Core` here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from neurocores.art1.build import Art1Build
from neurocores.elm.build import ElmBuild
from neurocores.lvq.build import LvqBuild
from neurocores.mlp.build import MlpBuild
from neurocores.resnn.build import ResnnBuild
from neurocores.resnn.training import PRECISION
from neurocores_flow.bench import networks
from neurocores_flow.bench.designs import Design, Engine, Row, Small
from neurocores_flow.bench.networks import Network
from neurocores_flow.bench.targets import (
    CYCLES,
    DSPS,
    FMAX,
    LEARNING,
    LUTS,
    MEMORY_BITS,
    MICROSECONDS,
    Target,
)
from neurocores_flow.bench.unrolled import Unrolled
from neurocores_flow.cli.selection import chosen
from neurocores_flow.synth.parts import HX8K, TARGET_MHZ


@dataclass(frozen=True)
class Core:
    rows: Sequence[Row]  # of one network, by their lanes
    others: Sequence[Design] = ()  # builds that run no network here
    storage: Sequence[Row] = ()  # whose memories are compared
    rivalry: Sequence[Design] = ()  # other tools' designs, and ours beside them
    simulated: Row | None = None  # on which the simulators are timed

    @property
    def name(self) -> str:
        return self.rows[0].core

    @property
    def designs(self) -> list[Design]:
        every = [*self.rows, *self.others, *self.storage, *self.rivalry]
        return list({design.name: design for design in every}.values())


_CLOSES = Target(FMAX, "at least", TARGET_MHZ)
_NO_DSP = Target(DSPS, "at most", 0)


def _rows(
    core: str, size: str, network: Callable[[], Network], targets: Mapping[int, Sequence[Target]]
) -> list[Row]:
    """`targets` is by lanes."""
    return [
        Row(core=core, size=size, network=network, lanes=lanes, targets=(*own, _CLOSES))
        for lanes, own in targets.items()
    ]


def _lvq() -> Core:
    targets = {
        1: [Target(CYCLES, "at most", 2100), _NO_DSP],
        4: [],
        16: [Target(CYCLES, "at most", 140), _NO_DSP, Target(MICROSECONDS, "under", 1.4)],
    }
    engine = Engine(
        core="lvq",
        parameters={"DIMENSIONS": 64, "PROTOTYPES": 32, "WIDTH": 16, "LANES": 1, "LEARN": 0},
        targets=(Target(LUTS, "at most", 284),),  # the paper's
    )
    small = Small(core="lvq", build=LvqBuild(dimensions=4, prototypes=12, lanes=1), part=HX8K)
    return Core(_rows("lvq", "64 x 32", networks.lvq_digits, targets), [engine, small])


def _art1() -> Core:
    targets = {1: [], 4: [], 10: [Target(CYCLES, "at most", 1), Target(LEARNING, "at most", 16)]}
    build = Art1Build(inputs=45, categories=10, complement=0, lanes=1, data_w=32, slice_w=32)
    small = Small(core="art1", build=build, part=HX8K)
    return Core(_rows("art1", "45 x 10", networks.art1_glyphs, targets), [small])


def _mlp() -> Core:
    cycles = Target(CYCLES, "at most", 180), Target(LEARNING, "at most", 600)
    area = Target(DSPS, "at most", 20), Target(LUTS, "at most", 5000)
    rows = _rows("mlp", "64-32-10", networks.mlp_digits, {1: [], 4: [], 16: [*cycles, *area]})
    build = MlpBuild(inputs=4, hidden=8, outputs=3, layers=2, lanes=1)
    iris = Row(core="mlp", size="4-8-3", network=networks.mlp_iris, lanes=1, samples=45)
    rivalry = [
        rows[0],
        rows[-1],
        Unrolled(core="mlp", size=rows[0].size, network=rows[0].network, routed=False),
        iris,
        replace(iris, lanes=4),
        Unrolled(core="mlp", size=iris.size, network=iris.network),
    ]
    small = Small(core="mlp", build=build, part=HX8K)
    return Core(rows, [small], rivalry=rivalry, simulated=rows[1])


def _elm() -> Core:
    targets = {1: [], 4: [], 16: [Target(CYCLES, "at most", 22), _NO_DSP]}
    rows = _rows("elm", "2 x 300", networks.elm_surface, targets)
    build = ElmBuild(inputs=2, neurons=300, outputs=1, relu=0, lanes=1)
    return Core(rows, [Small(core="elm", build=build, part=HX8K)], simulated=rows[1])


def _resnn() -> Core:
    most = Target(CYCLES, "at most", 100_000), Target(MEMORY_BITS, "under", 100_000)
    *narrow, wide = _rows("resnn", "784-64-10", networks.resnn_mnist, {1: [], 4: [], 16: most})
    wide = replace(wide, samples=1000)  # every test image
    whole = Row(
        core="resnn",
        size="784-64-10 at fr = 1",
        network=networks.resnn_mnist_whole,
        lanes=wide.lanes,
        samples=0,
        routed=False,
    )
    small = ResnnBuild(synapses=8, columns=4, neurons=11, words=16, lanes=1, serial=1)
    build = small.with_values(PRECISION.values())  # it holds a trained 4-8-3 network
    return Core(
        [*(replace(row, samples=40) for row in narrow), wide],
        [Small(core="resnn", build=build, part=HX8K)],
        storage=[wide, whole],
    )


CORES = {core.name: core for core in (_lvq(), _art1(), _mlp(), _elm(), _resnn())}


def find_cores(names: Sequence[str]) -> list[Core]:
    return chosen("core", names, CORES)
