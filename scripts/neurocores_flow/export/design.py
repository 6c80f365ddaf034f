# SPDX-License-Identifier: Apache-2.0
"""The facts of one export, as the templates read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.build import CoreBuild
from neurocores.classifier import CoreClassifier
from neurocores.core import CoreModel
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Format
from neurocores.registers import WORD_MASK
from neurocores.regressor import LearningRegressor
from neurocores.table.encoding import Encoding
from neurocores_flow.hdl.ports import CorePort, ports
from neurocores_tb.catalogue import toplevel_of
from neurocores_tb.env import Toplevel

_WRITES_PER_LINE = 3


@dataclass(frozen=True)
class Feature:
    name: str
    low: float
    high: float


@dataclass(frozen=True)
class Output:
    """A regressor's output. Its prediction is the core's output times `scale`, plus `offset`."""

    scale: float
    offset: float


@dataclass(frozen=True)
class Requirement:
    """The range in which a register must read for the core to run the model."""

    name: str
    address: int
    low: int
    high: int


@dataclass(frozen=True)
class InitFile:
    path: str  # in the folder
    text: str

    @property
    def words(self) -> int:
        return self.text.count("\n")

    @property
    def integers(self) -> list[int]:
        """Return the words as VHDL's integers, which have 32 bits and a sign."""
        words = np.fromiter((int(line, 16) for line in self.text.split()), np.uint32)
        integers: list[int] = words.view(np.int32).tolist()
        return integers


@dataclass(frozen=True, eq=False)
class Export:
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
    def image(self) -> NDArray[np.uint32]:
        """Return the bus writes, as rows of address and word, that suit every build that fits.

        A word may be wider in a larger build, as an ELM's bias is. A core ignores the bits that it
        does not keep, so the words of the largest build are right for all.
        """
        sizes = (each for each in self.build.parameters() if each.name in self.model.sizes)
        largest = self.build.with_values({each.name: each.legal[-1] for each in sizes})
        return np.fromiter(self.model.image(largest).items(), np.dtype((np.uint32, 2)))

    @property
    def image_lines(self) -> Iterator[str]:
        """Yield the image as lines of a C initialiser."""
        for start in range(0, len(self.image), _WRITES_PER_LINE):
            writes = self.image[start : start + _WRITES_PER_LINE].tolist()
            yield " ".join(f"{{0x{address:06x}, 0x{word:08x}}}," for address, word in writes)

    @property
    def requirements(self) -> list[Requirement]:
        """Return what `check_fit` asks of a build, after the identity of the core."""
        registers, needed = self.model.registers(), self.model.smallest_build().values()
        identity = registers["shell.id"]
        core_id = identity.fields[0].reset
        assert core_id is not None
        requirements = [Requirement("id", identity.address, core_id, core_id)]
        for name in (*self.model.sizes, *self.model.formats):
            if name in self.model.sizes and not needed[name]:
                continue  # any core will do, even one too old to have this register
            address = registers[f"built.{name.lower()}"].address
            high = WORD_MASK if name in self.model.sizes else needed[name]
            requirements.append(Requirement(name, address, needed[name], high))
        return requirements

    @property
    def init_prefix(self) -> str:
        """Return a prefix with the export's name, as some tools gather all files in one folder."""
        return f"init/{self.name}_"

    @cached_property
    def init_files(self) -> list[InitFile]:
        image = self.model.image(self.build)
        return [
            InitFile(self.init_prefix + name, text)
            for memory in self.model.memories(self.build)
            for name, text in memory.init_files(image)
        ]

    @property
    def ports(self) -> list[CorePort]:
        return ports(self.build.data_w)

    def beats(self, layout: np.dtype[np.void]) -> int:
        return -(-8 * layout.itemsize // self.build.data_w)

    @property
    def encoding(self) -> Encoding | None:
        return getattr(self.estimator, "encoding_", None)

    @cached_property
    def features(self) -> list[Feature]:
        low, high = self.estimator.scaling_.low, self.estimator.scaling_.high
        names = getattr(self.estimator, "feature_names_in_", [f"x{at}" for at in range(len(low))])
        if self.encoding and self.encoding.named:
            names = self.encoding.feature_names
        ranges = zip(names, low, high, strict=True)
        return [Feature(str(name), float(start), float(end)) for name, start, end in ranges]

    @property
    def target(self) -> str | None:
        return getattr(self.estimator, "target_name_", None)

    @property
    def classes(self) -> list[str]:
        return [str(label) for label in getattr(self.estimator, "classes_", ())]

    @property
    def score_text(self) -> str | None:
        """Return how to read a classifier's scores from a result."""
        if not isinstance(self.estimator, CoreClassifier):
            return None
        text = self.estimator.score_text()
        if len(self.classes) == 2:
            text += (
                " For a ROC curve or a threshold, take the score of class 1 less that of class 0."
            )
        return text

    @property
    def target_format(self) -> Format | None:
        """Return the format of a training sample's targets, or None if the core takes none."""
        estimator = self.estimator
        return estimator.output_format if isinstance(estimator, LearningRegressor) else None

    @property
    def outputs(self) -> list[Output]:
        scales = np.ravel(getattr(self.estimator, "output_scale_", ()))
        offsets = np.ravel(getattr(self.estimator, "output_offset_", ()))
        return [Output(float(a), float(b)) for a, b in zip(scales, offsets, strict=True)]
