# SPDX-License-Identifier: Apache-2.0
"""The facts of one export, as the templates read them."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurocores.build import CoreBuild
from neurocores.classifier import CoreClassifier
from neurocores.core import CoreModel
from neurocores.dump import DumpLayout
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.fixed import Format
from neurocores.raw import RawScaler
from neurocores.registers import WORD_MASK, RegisterMap, Requirement, register_map
from neurocores.regressor import LearningRegressor
from neurocores.table.encoding import Encoding
from neurocores_flow.export.options import PORT_BASE, SCALER_BASE, Block, Options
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
class Switch:
    """One bit of a register."""

    address: int
    mask: int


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
    options: Options = field(default_factory=Options)

    port_base, scaler_base = PORT_BASE, SCALER_BASE

    @property
    def frozen(self) -> bool:
        return self.options.frozen

    @property
    def raw(self) -> bool:
        return self.options.raw

    @property
    def mmio(self) -> bool:
        return self.options.mmio

    @property
    def dma(self) -> bool:
        return self.options.dma

    @property
    def model(self) -> CoreModel:
        model: CoreModel = self.estimator.model_
        return model

    @cached_property
    def toplevel(self) -> Toplevel:
        return toplevel_of(self.model)

    @property
    def is_vhdl(self) -> bool:
        """Whether the wrapper is VHDL. With a block in front of the core it never is."""
        return self.toplevel.language == "VHDL" and not self.options.has_blocks

    @cached_property
    def build(self) -> CoreBuild:
        build = self.estimator.build().with_values(self.options.parameters)
        if self.options.frozen and "LEARN" in build.values():
            build = build.with_values({"LEARN": 0})
        self.model.check_fit(build)
        return build

    @property
    def learns(self) -> bool:
        return bool(self.build.values().get("LEARN"))

    @property
    def learning_switch(self) -> Switch:
        """The bit of the image that the model's `learning` sets."""
        model = copy(self.model)
        model.learning = True
        off, on = self.model.image(self.build), model.image(self.build)
        (address,) = (each for each in on if on[each] != off[each])
        return Switch(address, on[address] ^ off[address])

    @cached_property
    def scaler(self) -> RawScaler | None:
        """The scaling in integers. A model that has none is an error only if it was asked for."""
        try:
            return RawScaler.of(self.estimator, self.options.steps)
        except InputError:
            if self.options.raw or self.options.mmio or self.options.steps:
                raise
            return None

    @property
    def rtl_scaler(self) -> RawScaler | None:
        return self.scaler if self.options.raw else None

    @property
    def sample_layout(self) -> np.dtype[np.void]:
        """The layout of a sample at the export's ports."""
        return (self.rtl_scaler or self.model).sample_layout

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks in front of the core, from the outside in."""
        training, result = (self.rtl_scaler or self.model).training_layout, self.model.result_layout
        width, blocks = {"DATA_W": self.build.data_w}, []
        if self.options.mmio:
            sizes = {"SAMPLE_BYTES": training.itemsize, "RESULT_BYTES": result.itemsize}
            blocks.append(Block("port", width | sizes, window=0, has_streams=False))
        if self.options.dma:
            layouts = {"SAMPLE": self.sample_layout, "TRAINING": training, "RESULT": result}
            beats = {f"{name}_BEATS": self.beats(each) for name, each in layouts.items()}
            blocks.append(Block("batch", width | beats))
        if scaler := self.rtl_scaler:
            blocks.append(Block("scaler", scaler.build(self.build).values(), 1, has_init=True))
        return blocks

    @property
    def windows(self) -> list[int]:
        """The windows of nc_bus_split that have a block."""
        windows = (each.window for each in self.blocks if not self.options.frozen)
        return [each for each in windows if each is not None]

    @property
    def port_registers(self) -> RegisterMap:
        return register_map("system/nc_port.rdl")

    @cached_property
    def image(self) -> NDArray[np.uint32]:
        """Return the bus writes, as rows of address and word, that suit every build that fits.

        A word may be wider in a larger build, as an ELM's bias is. A core ignores the bits that it
        does not keep, so the words of the largest build are right for all.
        """
        sizes = (each for each in self.build.parameters() if each.name in self.model.sizes)
        largest = self.build.with_values({each.name: each.legal[-1] for each in sizes})
        image = self.model.image(largest)
        if scaler := self.rtl_scaler:
            words = scaler.image(scaler.build(self.build))
            image |= {SCALER_BASE + address: word for address, word in words.items()}
        return np.fromiter(image.items(), np.dtype((np.uint32, 2)))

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
        for each in self.rtl_scaler.requirements if self.rtl_scaler else ():
            requirements.append(replace(each, address=SCALER_BASE + each.address))
        for block in self.blocks[:1] if self.mmio else ():
            for name in ("SAMPLE_BYTES", "RESULT_BYTES"):
                address = PORT_BASE + self.port_registers[name.lower()].address
                low = block.parameters[name]
                requirements.append(Requirement(f"port {name}", address, low, WORD_MASK))
        return requirements

    @cached_property
    def dump(self) -> DumpLayout:
        return DumpLayout.of(self.estimator)

    @property
    def init_prefix(self) -> str:
        """Return a prefix with the export's name, as some tools gather all files in one folder."""
        return f"init/{self.name}_"

    @cached_property
    def init_files(self) -> list[InitFile]:
        """The files that the wrapper reads. A converted core has its own built in."""
        converted = self.toplevel.language == "VHDL" and not self.is_vhdl
        files = [] if converted else self.core_init_files
        if scaler := self.rtl_scaler:
            tables = scaler.init_files(scaler.build(self.build))
            return files + [InitFile(self.init_prefix + k, text) for k, text in tables]
        return files

    @cached_property
    def core_init_files(self) -> list[InitFile]:
        image = self.model.image(self.build)
        return [
            InitFile(self.init_prefix + name, text)
            for memory in self.model.memories(self.build)
            for name, text in memory.init_files(image)
        ]

    @property
    def all_ports(self) -> list[CorePort]:
        return ports(self.build.data_w)

    @property
    def core_ports(self) -> list[CorePort]:
        """The ports of the core's own wrapper."""
        return [each for each in self.all_ports if not (each.on_bus and self.options.frozen)]

    @property
    def ports(self) -> list[CorePort]:
        return [each for each in self.core_ports if not (each.on_stream and self.options.mmio)]

    @property
    def interfaces(self) -> list[str]:
        return list(dict.fromkeys(each.name.rpartition("_")[0] for each in self.ports[2:]))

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
