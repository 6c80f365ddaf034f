"""The networks that are measured, each trained once, and the rows that they are measured on."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from neurocores.art1.build import Art1Build
from neurocores.art1.estimator import ART1
from neurocores.art1.fonts import FONTS
from neurocores.build import CoreBuild
from neurocores.elm.build import ElmBuild
from neurocores.elm.estimator import ELMRegressor
from neurocores.elm.surfaces import SURFACES, grid
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Ints, Reals
from neurocores.lvq.estimator import LVQClassifier
from neurocores.mlp.estimator import MLPClassifier
from neurocores.resnn.estimator import ReSNNClassifier
from neurocores.resnn.formats import SILENT
from neurocores_flow.bench import floats
from neurocores_tb.datasets import mnist, split
from neurocores_tb.shell.batch import Batch

SEED = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Network:
    estimator: CoreEstimator[Any]
    build: CoreBuild  # but for LANES
    rows: Reals
    classes: Ints | None = None  # of the rows
    work: Callable[[Reals], float]  # the mean steps of these rows that the lanes share
    serial_work: int = 0  # those that run beside them, a step a cycle
    in_floats: floats.Predict
    weights: int = 0  # that it would have uncompressed, if it is compressed
    coefficient_bits: int = 0

    @property
    def learns(self) -> bool:
        return hasattr(self.estimator, "partial_fit")

    def on(self, lanes: int) -> CoreBuild:
        return self.build.with_values({"LANES": lanes})

    def first(self, count: int) -> Ints:
        """The indices of so many rows. They repeat if there are fewer."""
        return np.arange(count) % len(self.rows)

    def batch(self, lanes: int, count: int, *, learning: bool = False) -> Batch:
        estimator, chosen = self.estimator, self.first(count)
        labels = self.classes[chosen] if learning and self.classes is not None else None
        samples = estimator.frames(estimator.scaling_.codes(self.rows[chosen]), labels)
        model = deepcopy(estimator.model_)
        model.learning = learning
        return Batch(model, self.on(lanes), samples, [])


@cache
def lvq_digits() -> Network:
    """The paper's size: 2 classes of 16 prototypes. The classes are odd and even."""
    digits = split("digits")
    lvq = LVQClassifier(prototypes=16, epochs=0, random_state=SEED)
    lvq.fit(digits.X_train, digits.y_train % 2)
    return Network(
        estimator=lvq,
        build=lvq.build(),
        rows=digits.X_test,
        classes=digits.y_test % 2,
        work=lambda rows: lvq.model_.prototypes.size,
        in_floats=floats.lvq(lvq.model_),
    )


@cache
def art1_glyphs() -> Network:
    """Each glyph has its template already, so every lesson searches all ten and writes one."""
    glyphs = FONTS["round"]
    art = ART1(vigilance=0.875, categories=len(glyphs), complement=False).fit(glyphs)
    art.model_ = replace(art.model_, templates=glyphs, labels=art.model_.labels[:0])
    return Network(
        estimator=art,
        build=Art1Build(inputs=45, categories=10, complement=0, data_w=64, slice_w=64),
        rows=glyphs.astype(float),
        work=lambda rows: len(glyphs),
        in_floats=floats.art1(art.model_),
    )


@cache
def mlp_digits() -> Network:
    return _mlp("digits", MLPClassifier(hidden=32, activation="ramp"))


@cache
def mlp_iris() -> Network:
    return _mlp("iris", MLPClassifier(hidden=8, activation="ramp"))


def _mlp(name: str, mlp: MLPClassifier) -> Network:
    """The core's speed is the same for each activation. The ramp is cheap for its rivals."""
    data = split(name)
    mlp.fit(data.X_train, data.y_train)
    return Network(
        estimator=mlp,
        build=mlp.build(),
        rows=data.X_test,
        classes=data.y_test,
        work=lambda rows: sum(layer[:, 1:].size for layer in mlp.model_.layers),
        in_floats=floats.mlp(mlp.model_),
    )


@cache
def elm_surface() -> Network:
    surface, points = SURFACES["sine-cosine"], np.random.default_rng(SEED).permutation(grid())
    train, test = points[:2000], points[2000:3000]
    elm = ELMRegressor(neurons=surface.neurons, activation="step", random_state=SEED)
    elm.fit(train, surface.heights(train))
    return Network(
        estimator=elm,
        build=ElmBuild(inputs=2, neurons=300, outputs=1, relu=0),
        rows=test,
        work=lambda rows: elm.model_.neurons,
        in_floats=floats.elm(elm),
    )


@cache
def resnn_mnist() -> Network:
    return _resnn(16)


@cache
def resnn_mnist_whole() -> Network:
    return _resnn(1)


def _resnn(fr: int) -> Network:
    data = mnist()
    resnn = ReSNNClassifier(fr=fr, image="28x28").fit(data.X_train, data.y_train)
    network = resnn.model_.network

    def products(rows: Reals) -> float:
        """A weight is restored only if its input spikes, with a product for each coefficient."""
        layers = zip(network.layers, network.run(resnn.samples(rows)["times"]), strict=True)
        total = sum(layer.weights.codes.size * (did.times != SILENT).sum() for layer, did in layers)
        return float(total / len(rows))

    return Network(
        estimator=resnn,
        build=resnn.build(),
        rows=data.X_test,
        classes=data.y_test,
        work=products,
        serial_work=sum(layer.source.neurons * layer.neuron.steps for layer in network.layers),
        in_floats=floats.resnn(resnn.model_),
        weights=sum(layer.restored_weights.size for layer in network.layers),
        coefficient_bits=resnn.bits,
    )
