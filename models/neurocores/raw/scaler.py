# SPDX-License-Identifier: Apache-2.0
"""The scaler of one model: its frames, its arithmetic, and the image that loads it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurocores.build import CoreBuild
from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.frames import NO_LABEL, Field, Packing, fields_of, frame_layout
from neurocores.raw.build import MAX_WORDS, ScalerBuild
from neurocores.raw.columns import RawColumn, Step, raw_columns
from neurocores.raw.entry import LIMB_MASK, LIMB_W, MISSING, RAW, Entry
from neurocores.registers import WORD_MASK, Image, Memory, RegisterMap, Requirement, register_map

if TYPE_CHECKING:  # it loads scikit-learn, which a simulation need not wait for
    from neurocores.estimator import CoreEstimator

FAR_OUTSIDE = 0x80  # in a result's status: a value was far outside the trained range

_SETTINGS_WORDS = 5
_MIN_WORDS = 256  # a block RAM holds no fewer
_MAX_SHIFT = 3  # of a spike's slope
_OVERHEAD = 10  # cycles of a frame beyond those of its header and its entries


@dataclass(frozen=True, eq=False, kw_only=True)
class RawScaler:
    """The integer model of `nc_scaler`, with the table for one model.

    Arrays of raw values are [row, column], with the columns in the table's order.
    """

    rdl: ClassVar[str] = "system/nc_scaler.rdl"
    sizes: ClassVar[tuple[str, ...]] = ("CORE_BYTES", "WORDS", "SPAN_W", "THERMOMETERS", "SPIKES")

    columns: tuple[RawColumn, ...]
    least: int  # the lowest code
    top: int  # the highest level
    fills: bool  # whether MISSING takes each feature's fill; otherwise it is a number
    packing: Packing
    core_sample: np.dtype[np.void]
    core_training: np.dtype[np.void]

    @classmethod
    def of(
        cls, estimator: "CoreEstimator[Any]", steps: Mapping[str, Step] = MappingProxyType({})
    ) -> Self:
        """Return the scaler whose samples equal `estimator.samples` for every raw value.

        `steps` gives, by a column's name or `*`, what a raw 1 stands for. By default that is 1.
        """
        scaling = estimator.scaling_
        return cls(
            columns=tuple(raw_columns(estimator, steps)),
            least=scaling.least,
            top=scaling.most - scaling.least,
            fills=hasattr(estimator, "encoding_"),
            packing=estimator.packing(),
            core_sample=estimator.model_.sample_layout,
            core_training=estimator.model_.training_layout,
        )

    def __post_init__(self) -> None:
        packing = self.packing
        if packing.planes > 1 and any(len(each.entries) > 1 for each in self.columns):
            raise InputError("a scaler cannot interleave the channels of an image of categories")
        is_shift = abs(packing.slope) in (1 << shift for shift in range(_MAX_SHIFT + 1))
        if not is_shift or self.silent > LIMB_MASK or (packing.thermometer and self.least):
            raise InputError("a scaler cannot pack this model's codes")
        if len(self.table) > MAX_WORDS:
            longest = max(self.columns, key=lambda each: len(each.entries[0].words))
            raise InputError(
                f"the scaler's table needs {len(self.table):,} words, and holds {MAX_WORDS:,}; "
                f"column {longest.name!r} takes most, so try another --raw-step for it"
            )

    @classmethod
    def registers(cls) -> RegisterMap:
        return register_map(cls.rdl)

    # Frames

    @cached_property
    def order(self) -> Ints:
        """Return the column of each value in a frame, which has them in the core's order."""
        return np.arange(len(self.columns)).reshape(self.packing.planes, -1).T.ravel()

    @property
    def labelled(self) -> bool:
        """Return whether the core's sample starts with a label."""
        return "label" in (self.core_sample.names or ())

    @property
    def targets(self) -> int:
        """Return the number of targets in a training sample."""
        has_targets = "targets" in (self.core_training.names or ())
        return int(self.core_training["targets"].shape[0]) if has_targets else 0

    @property
    def field(self) -> Field:
        """Return the field of the core's sample that holds the features."""
        return next(each for each in fields_of(self.core_sample) if each.packing)

    @cached_property
    def sample_layout(self) -> np.dtype[np.void]:
        meaning = "0xFFFF; the core does not learn"
        if self.labelled:
            meaning = fields_of(self.core_sample)[0].meaning
        return frame_layout(Field("label", "<u4", meaning, default=NO_LABEL), self._values_field)

    @cached_property
    def training_layout(self) -> np.dtype[np.void]:
        if not self.targets:
            return self.sample_layout
        label, targets, _ = fields_of(self.core_training)
        return frame_layout(
            Field("label", "<u4", label.meaning),
            Field("targets", "<i4", targets.meaning, targets.shape),
            self._values_field,
        )

    @property
    def _values_field(self) -> Field:
        order = ", by row, then column, then channel" if self.packing.planes > 1 else ""
        return Field("values", "<i4", f"the raw value of each column{order}", (len(self.columns),))

    def layout_of(self, frame: bytes) -> np.dtype[np.void]:
        """Return the layout that the scaler expects of a sample that starts with these bytes."""
        return self.sample_layout if frame[0] % 2 else self.training_layout

    def raw_values(self, features: ArrayLike) -> Ints:
        """Return the nearest raw values of encoded rows [row, feature]. NaN is missing."""
        table: Reals = np.asarray(features, np.float64)
        raw, at = np.empty((len(table), len(self.columns)), np.int64), 0
        for index, column in enumerate(self.columns):
            values = table[:, at : (at := at + len(column.entries))]
            if column.categories:
                raw[:, index] = np.where((values == 1).any(axis=1), values.argmax(axis=1), MISSING)
            else:
                with np.errstate(over="ignore"):
                    nearest = np.rint(values[:, 0] / float(column.step)).clip(MISSING + 1, RAW.max)
                raw[:, index] = np.nan_to_num(nearest, nan=MISSING)
        return raw

    def samples(self, raw: ArrayLike, labels: ArrayLike | None = None) -> Records:
        """Return the scaler's frames, with class indices or a regressor's target codes if given."""
        values = np.asarray(raw)
        if values.ndim != 2 or values.shape[1] != len(self.columns):
            raise InputError(f"the raw values must be rows of {len(self.columns)}")
        if values.dtype.kind not in "biu" or (values != values.astype(np.int32)).any():
            raise InputError("the raw values must be signed integers of 32 bits")
        if labels is not None and self.targets:
            samples = np.zeros(len(values), self.training_layout)
            samples["targets"] = labels
        else:
            samples = np.zeros(len(values), self.sample_layout)
            samples["label"] = NO_LABEL if labels is None else labels
        samples["values"] = values[:, self.order]
        return samples

    # Arithmetic

    @cached_property
    def entries(self) -> list[Entry]:
        """Return the entry of each feature, in the core's order."""
        return [entry for at in self.order for entry in self.columns[at].entries]

    def levels(self, values: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        """Return the levels [row, feature] of frames' values, and which of them are flagged."""
        sources = np.repeat(
            np.arange(len(self.order)), [len(self.columns[at].entries) for at in self.order]
        )
        levels = np.empty((len(values), len(sources)), np.int64)
        flags = np.empty(levels.shape, bool)
        for at, (entry, source) in enumerate(zip(self.entries, sources, strict=True)):
            raw = values[:, source].astype(np.int64)
            levels[:, at], flags[:, at] = entry.levels(raw, self.top)
            if self.fills:
                levels[raw == MISSING, at], flags[raw == MISSING, at] = entry.fill, False
        return levels, flags

    def convert(self, samples: Records) -> tuple[Records, NDArray[np.bool_]]:
        """Return the core's samples for the scaler's, and which have a value far outside."""
        levels, flags = self.levels(samples["values"])
        has_targets = "targets" in (samples.dtype.names or ())
        converted = np.zeros(len(samples), self.core_training if has_targets else self.core_sample)
        if self.labelled:
            converted["label"] = samples["label"] & LIMB_MASK
        if has_targets:
            converted["targets"] = samples["targets"].astype(np.int16)
        converted[self.field.name] = self._packed(levels).astype(self.field.element)
        return converted, np.asarray(flags.any(axis=1))

    def answer(self, model: CoreModel, samples: Records) -> Records:
        """Return the results that the scaler and the core give together."""
        converted, flags = self.convert(samples)
        results = model.answer(converted)
        results["status"][flags] |= FAR_OUTSIDE
        return results

    @property
    def origin(self) -> int:
        """Return the element that stands for level 0."""
        return self.packing.origin + self.packing.slope * self.least

    @property
    def silent(self) -> int:
        """Return the number of levels, from 0, whose element has every bit set."""
        return 0 if self.packing.first is None else max(self.packing.first - self.least, 0)

    def _packed(self, levels: Ints) -> NDArray[Any]:
        if not self.packing.thermometer:
            return np.where(levels < self.silent, -1, self.origin + self.packing.slope * levels)
        bits = levels[:, :, None] > np.arange(self.top)
        group = self.packing.group or levels.shape[1]
        groups = bits.reshape(len(levels), levels.shape[1] // group, group * self.top)
        return np.packbits(groups, axis=2, bitorder="little").reshape(-1, *self.field.shape)

    def cycles(self, data_w: int) -> int:
        """Return an upper bound for the cycles of a sample, if nothing stalls."""
        packing = 1 + self.field.element.itemsize
        if self.packing.thermometer:
            packing = 2 + -(-self.top // 8) + bool(self.packing.group)
        entries = sum(max(len(each.words), packing) for each in self.entries)
        return _OVERHEAD + (1 + self.targets) * max(-(-RAW.width // data_w), 3) + entries

    # Loading

    @cached_property
    def stored_entries(self) -> list[Entry]:
        """Return the shortest run of entries that, repeated, gives them all."""
        entries = self.entries
        periods = (each for each in range(1, len(entries) + 1) if len(entries) % each == 0)
        return next(entries[:each] for each in periods if entries[each:] == entries[:-each])

    @cached_property
    def table(self) -> list[int]:
        return [word for entry in self.stored_entries for word in entry.words]

    def smallest_build(self) -> ScalerBuild:
        """Return the minimum sizes that hold the table."""
        return ScalerBuild(
            core_bytes=self.core_training.itemsize,
            words=len(self.table),
            span_w=LIMB_W if max(each.width for each in self.entries) <= LIMB_MASK else RAW.width,
            thermometers=int(self.packing.thermometer),
            spikes=int(self.packing.slope != 1 or self.silent > 0),
        )

    def build(self, core_build: CoreBuild) -> ScalerBuild:
        """Return the scaler for this core. It has room for the table and ranges of a new fit."""
        roomy = 1 << (len(self.table) * 3 // 2 - 1).bit_length()
        widest = max(each.width for each in self.entries) * 3 // 2
        targets = self.core_training.itemsize - self.core_sample.itemsize
        return self.smallest_build().with_values(
            {
                "DATA_W": core_build.data_w,
                "CORE_BYTES": core_build.sample_bytes + targets,
                "WORDS": min(max(roomy, _MIN_WORDS), MAX_WORDS),
                "SPAN_W": LIMB_W if widest <= LIMB_MASK else RAW.width,
            }
        )

    def check_fit(self, build: ScalerBuild) -> None:
        built, needed = build.values(), self.smallest_build().values()
        for name in self.sizes:
            if built[name] < needed[name]:
                raise InputError(
                    f"the scaler's {name} is {built[name]}, but the model needs {needed[name]}"
                )

    @property
    def requirements(self) -> list[Requirement]:
        """Return its identity and what `check_fit` asks, with addresses from the scaler's base."""
        registers, needed = self.registers(), self.smallest_build().values()
        identity = registers["id"].fields[0].reset
        assert identity is not None
        return [Requirement("scaler id", registers["id"].address, identity, identity)] + [
            Requirement(
                f"scaler {name}", registers[f"built.{name.lower()}"].address, low, WORD_MASK
            )
            for name in self.sizes
            if (low := needed[name])
        ]

    @classmethod
    def memories(cls, build: ScalerBuild) -> list[Memory]:
        registers = cls.registers()
        return [
            Memory("scaler_table", registers.windows["entries"].address, build.words),
            Memory("scaler_settings", registers["frame"].address, _SETTINGS_WORDS),
        ]

    def image(self, build: ScalerBuild) -> Image:
        """Return the bus writes, from the scaler's base. They suit every build that fits."""
        self.check_fit(build)
        registers, packing = self.registers(), self.packing
        return (
            registers.windows["entries"].image(self.table)
            | registers.image(
                "frame", values=len(self.columns), targets=self.targets, labelled=self.labelled
            )
            | registers.image("levels", top=self.top, fills=self.fills)
            | registers.image(
                "elements",
                origin=self.origin,
                thermometer=packing.thermometer,
                wide=self.field.element.itemsize > 1,
                shift=abs(packing.slope).bit_length() - 1,
                falling=packing.slope < 0,
            )
            | registers.image("gaps", silent=self.silent, group=packing.group)
            | registers.image("table", words=len(self.table))
        )

    def init_files(self, build: ScalerBuild) -> Iterator[tuple[str, str]]:
        """Yield each init file's name and text. No name is also that of a core's file."""
        image = self.image(build)
        for memory in self.memories(build):
            yield from memory.init_files(image)
