"""What the integer model of every core offers to testbenches, estimators and the flow."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from neurocores.build import CoreBuild
from neurocores.errors import InputError
from neurocores.frames import Status, pack
from neurocores.registers import Image, Memory, RegisterMap, register_map
from neurocores.storable import Storable

Records = NDArray[np.void]
"""Frames, one to an element, in a structured array."""


class CoreModel(Storable, ABC):
    """One network as a core holds it, and what the core then answers."""

    rdl: ClassVar[str]  # the register map, named from rtl/
    sizes: ClassVar[tuple[str, ...]]  # parameters that a build may have larger than it needs
    formats: ClassVar[tuple[str, ...]] = ()  # parameters that must be exactly the model's
    predicts_while_learning: ClassVar[bool] = (
        True  # else a lesson's result may just repeat its label
    )

    learning: bool = False  # the core's switch: answering then changes the model

    @classmethod
    def registers(cls) -> RegisterMap:
        return register_map(cls.rdl)

    @classmethod
    @abstractmethod
    def memories(cls, build: Any) -> list[Memory]:
        """The RAMs of a build that the bus and the init files reach."""

    @abstractmethod
    def smallest_build(self) -> CoreBuild:
        """The least sizes that hold the model. LANES and the like keep their defaults."""

    @abstractmethod
    def image(self, build: Any) -> Image:
        """Every bus write that loads the model into this build, which `check_fit` must pass."""

    @property
    @abstractmethod
    def sample_layout(self) -> np.dtype[np.void]: ...

    @property
    @abstractmethod
    def result_layout(self) -> np.dtype[np.void]: ...

    @abstractmethod
    def answer(self, samples: Records) -> Records:
        """The result of each sample, in order."""

    def refusal(self, status: Status) -> bytes:
        """The result of a bad frame."""
        return pack(self.result_layout, status=status)

    def worst_case_cycles(self, build: Any) -> int:
        """That any one sample takes, where that depends on what the sample holds; else 0."""
        return 0

    def stored_bits(self, build: CoreBuild) -> int:
        """Of the image as written: each word counts with every bit that its memory keeps."""
        image = self.image(build)
        memories = [each for each in self.memories(build) if not each.fixed]
        words = ((each, at) for each in memories for at in image if at in each)
        return sum(memory.mask(address).bit_count() for memory, address in words)

    def check_fit(self, build: CoreBuild) -> None:
        built, needed = build.values(), self.smallest_build().values()
        for name in self.sizes:
            if built[name] < needed[name]:
                raise InputError(f"{name} is {built[name]}, but the model needs {needed[name]}")
        for name in self.formats:
            if built[name] != needed[name]:
                raise InputError(f"{name} is {built[name]}, but the model has {needed[name]}")
