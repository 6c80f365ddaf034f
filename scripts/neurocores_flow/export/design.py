"""The facts of one export, as the templates read them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from neurocores.build import CoreBuild
from neurocores.core import CoreModel
from neurocores.estimator import CoreEstimator
from neurocores.registers import Image
from neurocores_flow.export.layout import Layout, result_layout, sample_layout
from neurocores_flow.ports import Port, ports
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.toplevel import Toplevel


@dataclass(frozen=True)
class Feature:
    name: str
    low: float
    high: float


@dataclass(frozen=True)
class Output:
    """Of a regressor: a prediction is the core's output times `scale`, plus `offset`."""

    scale: float
    offset: float


@dataclass(frozen=True)
class InitFile:
    path: str  # in the folder
    text: str

    @property
    def words(self) -> int:
        return self.text.count("\n")


@dataclass(frozen=True, eq=False)
class Design:
    name: str
    estimator: CoreEstimator[Any]

    @property
    def model(self) -> CoreModel:
        model: CoreModel = self.estimator.model_
        return model

    @cached_property
    def toplevel(self) -> Toplevel:
        return toplevel_of(self.model)

    @property
    def is_vhdl(self) -> bool:
        return self.toplevel.language == "VHDL"

    @cached_property
    def build(self) -> CoreBuild:
        return self.estimator.build()

    @cached_property
    def image(self) -> Image:
        return self.model.image(self.build)

    @property
    def init_prefix(self) -> str:
        """With the name in it, since some tools gather the files of a design in one folder."""
        return f"init/{self.name}_"

    @cached_property
    def init_files(self) -> list[InitFile]:
        return [
            InitFile(self.init_prefix + name, text)
            for memory in self.model.memories(self.build)
            for name, text in memory.init_files(self.image)
        ]

    @property
    def ports(self) -> list[Port]:
        return ports(self.build.data_w)

    @property
    def sample(self) -> Layout:
        return sample_layout(self.model.sample_layout, self.build.data_w)

    @property
    def result(self) -> Layout:
        return result_layout(self.model.result_layout, self.build.data_w)

    @cached_property
    def features(self) -> list[Feature]:
        low, high = self.estimator.scaling_.low, self.estimator.scaling_.high
        names = getattr(self.estimator, "feature_names_in_", [f"x{at}" for at in range(len(low))])
        ranges = zip(names, low, high, strict=True)
        return [Feature(str(name), float(least), float(most)) for name, least, most in ranges]

    @property
    def target(self) -> str | None:
        return getattr(self.estimator, "target_name_", None)

    @property
    def classes(self) -> list[str]:
        return [str(label) for label in getattr(self.estimator, "classes_", ())]

    @property
    def outputs(self) -> list[Output]:
        scales = np.ravel(getattr(self.estimator, "output_scale_", ()))
        offsets = np.ravel(getattr(self.estimator, "output_offset_", ()))
        return [Output(float(a), float(b)) for a, b in zip(scales, offsets, strict=True)]
