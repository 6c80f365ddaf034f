# SPDX-License-Identifier: Apache-2.0
"""The interface that every core's integer model offers to testbenches, estimators and the flow."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from neurocores.build import CoreBuild
from neurocores.errors import InputError
from neurocores.frames import Status, pack
from neurocores.registers import Image, Memory, RegisterMap, register_map
from neurocores.storable import Storable

Records = NDArray[np.void]
"""A structured array with one frame per element."""


class CoreModel(Storable, ABC):
    """A network in a core's integer formats, and the results that the core must give for it."""

    rdl: ClassVar[str]  # the register map's path, relative to rtl/
    sizes: ClassVar[tuple[str, ...]]  # parameters that a build may have larger than it needs
    formats: ClassVar[tuple[str, ...]] = ()  # parameters that must be exactly the model's
    predicts_while_learning: ClassVar[bool] = True  # else a result may just repeat the label

    learning: bool = False  # the core's learning switch; if set, `answer` updates the model

    @classmethod
    def registers(cls) -> RegisterMap:
        return register_map(cls.rdl)

    @classmethod
    @abstractmethod
    def memories(cls, build: Any) -> list[Memory]:
        """Return the RAMs of a build that the bus and the init files reach."""

    @abstractmethod
    def smallest_build(self) -> CoreBuild:
        """Return the minimum sizes that hold the model. Other parameters keep their defaults."""

    @abstractmethod
    def image(self, build: Any) -> Image:
        """Return the bus writes that load the model into a build, which must pass `check_fit`."""

    def learnt_addresses(self, build: Any) -> list[int]:
        """Return every address that the image may have, whatever the model goes on to learn."""
        return list(self.image(build))

    def with_image(self, image: Image, build: Any) -> Self:
        """Return what this model has become in a core that learns: the inverse of `image`.

        Only what learning changes, and the settings that govern it, are taken from the image. A
        missing word raises KeyError, and a change that learning cannot make raises InputError.
        """
        raise NotImplementedError

    @property
    @abstractmethod
    def sample_layout(self) -> np.dtype[np.void]: ...

    @property
    def training_layout(self) -> np.dtype[np.void]:
        """Return the layout of a sample to learn from, which is longer if it has targets."""
        return self.sample_layout

    def layout_of(self, frame: bytes) -> np.dtype[np.void]:
        """Return the layout that the core expects of a sample that starts with these bytes."""
        return self.sample_layout if frame[0] % 2 else self.training_layout

    @property
    @abstractmethod
    def result_layout(self) -> np.dtype[np.void]: ...

    @abstractmethod
    def answer(self, samples: Records) -> Records:
        """Return the result of each sample, in order."""

    def refusal(self, status: Status) -> bytes:
        """Return the result frame that the core sends on an error."""
        return pack(self.result_layout, status=status)

    def worst_case_cycles(self, build: Any) -> int:
        """Return an upper bound for one sample, or 0 if latency does not depend on the data."""
        return 0

    def stored_bits(self, build: CoreBuild) -> int:
        """Return the size of the memory image, counting each word at the width of its memory."""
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
