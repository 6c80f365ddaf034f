# SPDX-License-Identifier: Apache-2.0
"""The integer model of `nc_art1`: its state, its frames, and its answer to samples."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from neurocores.art1.build import MAX_CATEGORIES, MAX_INPUTS, Art1Build, pieces, row_pieces
from neurocores.art1.memory import Plane
from neurocores.art1.search import (
    FULL_VIGILANCE,
    NO_CATEGORY,
    Bits,
    Outcome,
    Packed,
    Search,
    choose,
    count_ones,
    min_overlap,
    packed,
)
from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.fixed import Ints
from neurocores.frames import (
    LABEL,
    NO_LABEL,
    STATUS,
    WINNER,
    Field,
    Packing,
    frame_layout,
)
from neurocores.registers import WORD_BITS, Image, Memory

RESULT = frame_layout(
    STATUS,
    Field(
        "outcome", "u1", "0: a category matched. 1: a new one. 2: none. 3: none, and none is left"
    ),
    Field("category", "<u2", "the winning category; 0xFFFF for none"),
    WINNER,
    Field("overlap", "<u2", "the ones that the pattern shares with its template"),
)
_PATTERN = Field(
    "pattern",
    "u1",
    "a thermometer for each feature, from the lowest bit of the first byte",
    c_packing="const size_t first = feature * {{ estimator.scaling_.most }};\n"
    "for (size_t bit = first; bit < first + (size_t)code; bit++)\n"
    "    field[bit / 8] |= (uint8_t)(1u << (bit % 8));",
    encoding="Its thermometer has {{ estimator.scaling_.most }} bits, "
    "and a code of k sets the first k.",
    packing=Packing(thermometer=True),
)
_WORDS_AT_ONCE = 1 << 18  # of patterns against templates, which bounds the memory of `answer`


@dataclass(kw_only=True, eq=False)
class Art1Model(CoreModel):
    """The integer model of `nc_art1`. Learning replaces its arrays, so a copy is a snapshot."""

    inputs: int
    categories: int  # the maximum number of committed categories
    vigilance: int  # UQ1.16, from `vigilance_code`
    complement: bool = False
    supervised: bool = False
    learning: bool = False
    templates: Bits = field(default_factory=lambda: np.zeros((0, 0), bool))  # [committed, bits]
    labels: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # empty: all NO_LABEL

    rdl = "art1/nc_art1.rdl"
    sizes = ("INPUTS", "CATEGORIES", "COMPLEMENT", "LEARN")
    predicts_while_learning = False

    def __post_init__(self) -> None:
        for name, low, high in [
            ("inputs", 1, MAX_INPUTS),
            ("categories", 1, MAX_CATEGORIES),
            ("vigilance", 0, FULL_VIGILANCE),
        ]:
            value = getattr(self, name)
            if not isinstance(value, int | np.integer) or not low <= value <= high:
                raise InputError(f"{name} is {value!r}; it must be a whole number, {low} to {high}")
        given = self.templates if len(self.templates) else np.zeros((0, self.bits))
        self.templates = _binary("templates", given, self.bits)
        if self.committed > self.categories:
            raise InputError(f"{self.committed} templates do not fit {self.categories} categories")
        self.labels = _labels(self.labels if len(self.labels) else NO_LABEL, self.committed)

    @property
    def bits(self) -> int:
        """Return the number of bits in a template."""
        return self.inputs * (1 + self.complement)

    @property
    def committed(self) -> int:
        return len(self.templates)

    @classmethod
    def planes(cls, build: Art1Build) -> list[Plane]:
        windows = cls.registers().windows
        return [
            Plane(
                name,
                windows[name].address,
                build.categories,
                columns=row_pieces(build.inputs, WORD_BITS),
                stride=windows[name].words // MAX_CATEGORIES,
                lanes=build.lanes,
                slice_words=build.slice_w // WORD_BITS,
                label="category {}, word {}",
            )
            for name in ("template", "complement")[: 1 + build.complement]
        ]

    @classmethod
    def memories(cls, build: Art1Build) -> list[Memory]:
        registers = cls.registers().registers
        settings = [each.address for path, each in registers.items() if path.startswith("settings")]
        return [Memory("settings", settings[0], len(settings)), *cls.planes(build)]

    def smallest_build(self) -> Art1Build:
        return Art1Build(
            inputs=self.inputs,
            categories=self.categories,
            complement=int(self.complement),
            learn=int(self.learning),
        )

    def image(self, build: Art1Build) -> Image:
        self.check_fit(build)
        registers, planes = self.registers(), self.planes(build)
        image = planes[0].rows(self.labels, self.templates[:, : self.inputs])
        if self.complement:
            image |= planes[1].rows(np.zeros_like(self.labels), self.templates[:, self.inputs :])
        for name in ("inputs", "categories", "committed"):
            image |= registers.image(f"settings.{name}", count=getattr(self, name))
        image |= registers.image("settings.vigilance", share=self.vigilance)
        return image | registers.image(
            "settings.mode",
            learning=self.learning,
            supervised=self.supervised,
            complement=self.complement,
        )

    def learnt_addresses(self, build: Art1Build) -> list[int]:
        rows = np.zeros((self.categories, self.bits), bool)
        return list(replace(self, templates=rows, labels=self.labels[:0]).image(build))

    def with_image(self, image: Image, build: Art1Build) -> Self:
        def setting(register: str, name: str = "count") -> int:
            return self.registers().values(f"settings.{register}", image)[name]

        committed, categories = setting("committed"), setting("categories")
        if not self.committed <= committed <= categories:
            raise InputError(
                f"{committed} of {categories} categories are in use, and the model starts with "
                f"{self.committed}"
            )
        planes = self.planes(build)[: 1 + self.complement]
        labels, halves = zip(
            *(plane.stored_rows(image, committed, self.inputs) for plane in planes), strict=True
        )
        templates, old = np.hstack(halves), slice(self.committed)
        # Learning only clears a template's bits, and never changes its label.
        foreign = (templates[old] & ~self.templates).any(axis=1) | (labels[0][old] != self.labels)
        if foreign.any():
            raise InputError(f"category {foreign.argmax()} is not one that learning could leave")
        return replace(
            self,
            categories=categories,
            vigilance=setting("vigilance", "share"),
            learning=bool(setting("mode", "learning")),
            templates=templates,
            labels=labels[0],
        )

    @property
    def sample_layout(self) -> np.dtype[np.void]:
        return frame_layout(LABEL, replace(_PATTERN, shape=(pieces(self.inputs, 8),)))

    @property
    def result_layout(self) -> np.dtype[np.void]:
        return RESULT

    def samples(self, patterns: ArrayLike, labels: ArrayLike = NO_LABEL) -> Records:
        """Return the sample frames for binary patterns [row, input]."""
        bits = _binary("patterns", patterns, self.inputs)
        samples = np.zeros(len(bits), self.sample_layout)
        samples["label"] = _labels(labels, len(bits))
        samples["pattern"] = np.packbits(bits, axis=1, bitorder="little")
        return samples

    def coded(self, samples: Records) -> Bits:
        """Return the patterns as they are compared: with any complement, and without padding."""
        bits = np.unpackbits(samples["pattern"], axis=-1, count=self.inputs, bitorder="little") > 0
        return np.concatenate([bits, ~bits], axis=-1) if self.complement else bits

    def answer(self, samples: Records) -> Records:
        results = np.zeros(len(samples), RESULT)
        rows = pieces(_WORDS_AT_ONCE, pieces(self.bits, 64) * max(self.committed, 64))
        respond = self._learn if self.learning else self._recall
        for at in range(0, len(samples), rows):
            respond(samples[at : at + rows], results[at : at + rows])
        return results

    def refused(self, results: Records) -> dict[str, int]:
        """Count, by cause, the training samples that these results show were not learnt."""
        useless = "contradicted by another label" if self.supervised else "all zero"
        causes = {Outcome.FULL: "no category left", Outcome.NONE: useless}
        counts = np.bincount(results["outcome"], minlength=len(Outcome))
        return {cause: int(counts[each]) for each, cause in causes.items() if counts[each]}

    def search(self, sample: Records) -> Search:
        """Return the search for the single sample in the array, without learning from it."""
        templates, (pattern,) = packed(self.templates), packed(self.coded(sample))
        label = int(sample["label"][0])
        return self._search(pattern, label, templates, count_ones(templates), self.labels)

    def _recall(self, samples: Records, results: Records) -> None:
        patterns, templates = packed(self.coded(samples)), packed(self.templates)
        overlaps = count_ones(patterns[:, None] & templates)
        min_shared = 0 if self.supervised else min_overlap(count_ones(patterns), self.vigilance)
        winners = choose(overlaps, count_ones(templates), min_shared)
        found = winners != NO_CATEGORY
        results["category"], results["label"] = winners, NO_LABEL
        results["outcome"] = np.where(found, Outcome.MATCHED, Outcome.NONE)
        results["label"][found] = self.labels[winners[found]]
        results["overlap"][found] = overlaps[found, winners[found]]

    def _learn(self, samples: Records, results: Records) -> None:
        templates, labels = packed(self.templates), self.labels
        sizes = count_ones(templates)
        for at, pattern in enumerate(packed(self.coded(samples))):
            label = int(samples["label"][at])
            search = self._search(pattern, label, templates, sizes, labels)
            if search.outcome == Outcome.NEW:
                templates = np.vstack([templates, pattern])
                sizes, labels = np.append(sizes, search.ones), np.append(labels, label)
            elif search.writes:
                templates[search.category] &= pattern
                sizes[search.category] = search.overlap
            given = NO_LABEL if search.category == NO_CATEGORY else labels[search.category]
            results[at] = 0, search.outcome, search.category, given, search.overlap
        self.templates = np.unpackbits(templates.view(np.uint8), axis=1, count=self.bits) > 0
        self.labels = labels

    def _search(
        self, pattern: Packed, label: int, templates: Packed, sizes: Ints, labels: Ints
    ) -> Search:
        ones, overlaps = int(count_ones(pattern)), count_ones(templates & pattern)
        update = self.learning and not (self.supervised and label == NO_LABEL)
        min_shared = 0 if self.supervised and not update else int(min_overlap(ones, self.vigilance))
        category, passes = int(choose(overlaps, sizes, min_shared)), [min_shared]
        while update and self.supervised and category != NO_CATEGORY and labels[category] != label:
            min_shared = int(overlaps[category]) + 1
            category = int(choose(overlaps, sizes, min_shared))
            if min_shared <= ones:
                passes.append(min_shared)
        if category != NO_CATEGORY:
            outcome = Outcome.MATCHED
        elif not update or min_shared > ones:  # a new template would share `ones`, and fail too
            outcome = Outcome.NONE
        elif len(templates) == self.categories:
            outcome = Outcome.FULL
        else:
            outcome, category = Outcome.NEW, len(templates)
        return Search(update, ones, overlaps, sizes, min_shared, tuple(passes), category, outcome)


def _binary(name: str, values: ArrayLike, width: int) -> Bits:
    table = np.asarray(values)
    if table.ndim != 2 or table.shape[1] != width:
        raise InputError(f"{name} have the shape {table.shape}; each must be a row of {width} bits")
    if table.dtype != bool and not np.isin(table, (0, 1)).all():
        raise InputError(f"{name} must hold only 0 and 1")
    return np.asarray(table, bool)


def _labels(values: ArrayLike, count: int) -> Ints:
    labels = np.asarray(values)
    whole = labels.dtype.kind in "iu" and ((labels >= 0) & (labels <= NO_LABEL)).all()
    if labels.shape not in ((), (count,)) or not whole:
        raise InputError(f"labels must be {count} whole numbers from 0 to {NO_LABEL}")
    return np.full(count, labels, np.int64)
