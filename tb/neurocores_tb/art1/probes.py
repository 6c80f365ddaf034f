# SPDX-License-Identifier: Apache-2.0
"""The probes of `nc_art1`, and the values that the integer model expects of them.

A row is a label followed by a pattern or a template. Inside the lanes, lane 0 stands for all.
A probe named "cause of" looks back from a strobe to the one before it, to find a strobe too many.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from math import gcd

import numpy as np

from neurocores.art1 import Art1Build, Art1Model
from neurocores.art1.build import LABEL_BITS, pieces, row_pieces
from neurocores.art1.search import CHOICE_BIAS, NO_CATEGORY, VIGILANCE_FRAC, Bits, Outcome, choose
from neurocores.art1.timing import COMPARE_CYCLES, count_cycles
from neurocores.frames import Status
from neurocores_tb.env import Probe, Stages
from neurocores_tb.env.probes import LabelledValue

_ENTERED = "u_shell.entered"
_LANE = "g_lane[0].u_lane"
_RESULT_FIELDS = ("outcome", "category", "label", "overlap")


def probes(build: Art1Build) -> list[Probe]:
    """Return the probes of a build, in pipeline order."""
    settings = [
        Probe(name, f"u_engine.{name}", _ENTERED, "art1/nc_art1_settings.sv", frac=frac)
        for name, frac in {
            "runnable": 0,
            "vigilance": VIGILANCE_FRAC,
            "last_bit": 0,
            "tail": 0,
        }.items()
    ]
    chunk, slicer = "chunk_valid & chunk_ready", "art1/nc_art1_slicer.sv"
    engine = [*_input(build), *_search(build), *_choice(build), *_update(build)]
    return [
        *settings,
        Probe("length", "length", _ENTERED, slicer),
        Probe("sample", "chunk_data", chunk, "common/nc_frame_in.sv", lanes=_chunk_bytes(build)),
        Probe("slices", "in_data", "in_valid & in_ready", slicer, lanes=build.slice_w // 8),
        Probe("status", "in_status", "in_valid & in_ready & in_last", slicer),
        *(replace(each.under("u_engine"), file=f"art1/nc_art1_{each.file}.sv") for each in engine),
    ]


def _input(build: Art1Build) -> list[Probe]:
    block = [
        Probe("counted bits", "u_ones.bits", "valid_q", "input"),
        Probe("first slice", "first", "valid_q", "input"),
        Probe("count", "counted", "valid_q & last_q", "count", delay=count_cycles(build.slice_w)),
        Probe("ones", "out_ones_q", "out_valid_q", "input"),
        Probe("train", "train_q", "out_valid_q", "input"),
        Probe("vigilance overlap", "min_overlap_q", "out_valid_q", "input"),
    ]
    return [each.under("u_input") for each in block]


def _search(build: Art1Build) -> list[Probe]:
    step, measure = "u_control.step_search", "u_array.measure"
    measured, lane = f"{measure} & u_array.last", f"u_array.{_LANE}"
    lanes, count = build.lanes, count_cycles((1 + build.complement) * build.slice_w)
    return [
        Probe("cause of step", "request_valid", step, "control"),
        Probe("committed", "committed", step, "settings"),
        Probe("search address", "u_control.step_address", step, "control"),
        Probe("first step", "u_control.step_first", step, "control"),
        Probe("last step", "u_control.step_last", step, "control"),
        Probe("pass end", "u_control.pass_over", step, "control"),
        Probe("request done", "request_done", step, "control"),
        Probe("min overlap", "u_control.step_min_overlap", step, "control"),
        Probe("pattern", "pattern", step, "input", delay=1),
        Probe("read address", "u_array.read_address", step, "array"),
        Probe("bits in use", "u_array.in_use", measure, "array"),
        Probe("coded pattern", "u_array.pattern_bits", measure, "array"),
        Probe("template", f"{lane}.u_template.slice", measure, "plane", lanes=build.slice_w // 8),
        Probe("shared bits", f"{lane}.u_overlap.bits", measure, "lane"),
        Probe("template bits", f"{lane}.u_weight.bits", measure, "lane"),
        Probe("overlaps", "overlaps", measured, "count", lanes=lanes, delay=count),
        Probe("weights", "weights", measured, "count", lanes=lanes, delay=count),
        Probe("labels", "labels", measured, "lane", lanes=lanes, delay=count),
        Probe("group valid", "group_valid", measure, "engine", delay=count),
        Probe("cause of group", measure, "group_valid", "engine", delay=-count),
    ]


def _choice(build: Art1Build) -> list[Probe]:
    last_compare = COMPARE_CYCLES if build.groups > 1 else 0
    last_block = "running" if build.groups > 1 else "compare"
    block = [
        Probe("free lanes", "free", "group_valid", "choice", lanes=build.lanes),
        Probe("eligible", "g_level[0].g_node[0].g_lane.eligible", "group_valid", "choice"),
        Probe("group found", "group_found", "valid", "compare"),
        Probe("group lane", "group_lane", "valid", "compare"),
        Probe("best valid", "best_valid", "valid", "choice", delay=last_compare),
        Probe("cause of best", "valid", "best_valid", "choice", delay=-last_compare),
        Probe("found", "best_found", "best_valid", last_block),
        Probe("best group", "best_group", "best_valid", last_block),
        Probe("best lane", "best_lane", "best_valid", last_block),
        Probe("best overlap", "best_overlap", "best_valid", last_block),
        Probe("best category", "best_category", "best_valid", "choice"),
    ]
    return [each.under("u_choice") for each in block]


def _update(build: Art1Build) -> list[Probe]:
    learn, plane = "u_control.step_learn", f"u_array.{_LANE}.u_template"
    updated, octets = "u_array.g_lane[0].updated", build.slice_w // 8
    return [
        Probe("full", "full", "best_valid", "settings"),
        Probe("search again", "u_control.again", "best_valid", "control"),
        Probe("refine", "u_control.refine", "best_valid", "control"),
        Probe("new category", "u_control.found_new", "best_valid", "control"),
        Probe("unchanged", "u_control.unchanged", "best_valid", "control"),
        Probe("update address", "u_control.step_address", learn, "control"),
        Probe("update lane", "update_lane", learn, "control"),
        Probe("kept bits", "u_array.keep", "u_array.learn", "array"),
        Probe("set bits", "u_array.set_bits", "u_array.learn", "array"),
        Probe("write address", "u_array.write_address", "u_array.learn", "array"),
        Probe("lane written", updated, "u_array.learn", "array"),
        Probe("update done", "update_done", "u_array.learn", "array"),
        Probe("commit", "commit", "u_array.learn", "control"),
        Probe("new template", f"{plane}.changed", "u_array.learn", "plane", lanes=octets),
        *(Probe(name, f"u_control.{name}_q", "result_valid", "control") for name in _RESULT_FIELDS),
    ]


def _chunk_bytes(build: Art1Build) -> int:
    return gcd(build.data_w, build.slice_w) // 8


def stages(build: Art1Build, model: Art1Model, sample: np.void) -> Stages:
    """Return the values that each probe shows for one sample. The model does not learn from it."""
    return _Sample(build, model, sample).stages()


def refusal_stages(status: Status) -> Stages:
    """Return the values that are known for a refused frame, whose pattern means nothing."""
    runnable = status != Status.NO_MODEL
    return {
        "runnable": [("setting", runnable)],
        "status": [("request", status if runnable else None)],
        "train": [("request", 0)],
        **{name: [("result", 0)] for name in _RESULT_FIELDS},
    }


class _Sample:
    """Follows one sample through a build, and notes what the model expects of each probe."""

    def __init__(self, build: Art1Build, model: Art1Model, sample: np.void) -> None:
        self.build, self.model, self.sample = build, model, sample
        samples = np.array([sample])
        self.search, self.coded = model.search(samples), model.coded(samples)[0]
        self.after = copy(model)
        (self.result,) = self.after.answer(samples)
        self.slices = row_pieces(model.inputs, build.slice_w)
        self.values: dict[str, list[LabelledValue]] = defaultdict(list)

    def stages(self) -> Stages:
        self._input()
        groups = pieces(self.model.committed, self.build.lanes)
        for number, needed in enumerate(self.search.pass_overlaps):
            for group in range(groups):
                self._group(number, needed, group, last_group=group == groups - 1)
            self._best(number, needed)
        if self.search.writes:
            self._update()
        self._note("result", {name: self.result[name] for name in _RESULT_FIELDS})
        return {each.name: self.values[each.name] for each in probes(self.build)}

    def _note(self, label: str, values: dict[str, int | None]) -> None:
        for name, value in values.items():
            self.values[name].append((label, value))

    def _input(self) -> None:
        model, search, width = self.model, self.search, self.build.slice_w
        last_bit, octets = LABEL_BITS + model.inputs - 1, self.sample.tobytes()
        chunk = _chunk_bytes(self.build)
        self._note(
            "setting",
            {
                "runnable": 1,
                "vigilance": model.vigilance,
                "last_bit": last_bit,
                "tail": (2 << (last_bit % width)) - 1,
                "length": pieces(len(octets), chunk),
            },
        )
        for name, size in (("sample", chunk), ("slices", width // 8)):
            padded = [*octets, *[None] * (-len(octets) % size)]
            self.values[name] = [(f"byte {at}", each) for at, each in enumerate(padded)]
        plain = self.coded[: model.inputs]
        for at in range(self.slices):
            self._note(
                f"slice {at}", {"counted bits": self._slice(plain, at), "first slice": at == 0}
            )
        self._note(
            "request",
            {
                "status": 0,
                "count": int(plain.sum()),
                "ones": search.ones,
                "train": search.update,
                "vigilance overlap": search.pass_overlaps[0],
            },
        )

    def _group(self, number: int, needed: int, group: int, *, last_group: bool) -> None:
        model, search, first = self.model, self.search, group * self.build.lanes
        plain = self.coded[: model.inputs]
        for at in range(self.slices):
            last, address = at == self.slices - 1, group * self.build.slices + at
            self._note(
                f"pass {number}, group {group}, slice {at}",
                {
                    "cause of step": 1,
                    "committed": model.committed,
                    "search address": address,
                    "first step": at == 0,
                    "last step": last,
                    "pass end": last and last_group,
                    "request done": last and last_group and not search.update,
                    "min overlap": needed,
                    "pattern": self._slice(plain, at, int(self.sample["label"])),
                    "read address": address,
                    "bits in use": self._slice(np.ones_like(self.coded), at),
                    "coded pattern": self._slice(self.coded, at),
                    "group valid": last,
                },
            )
            self._lane_0(first, at)
        for category in range(first, first + self.build.lanes):
            used = category < model.committed
            self._note(
                f"category {category}",
                {
                    "overlaps": search.overlaps[category] if used else None,
                    "weights": CHOICE_BIAS + search.sizes[category] if used else None,
                    "labels": model.labels[category] if used else None,
                    "free lanes": not used,
                },
            )
        eligible = first < model.committed and search.overlaps[first] >= needed
        self._note(f"pass {number}, category {first}", {"eligible": eligible})
        members = slice(first, first + self.build.lanes)
        lane = int(choose(search.overlaps[members], search.sizes[members], needed))
        self._note(
            f"pass {number}, group {group}",
            {
                "cause of group": 1,
                "group found": lane != NO_CATEGORY,
                "group lane": lane if lane != NO_CATEGORY else None,
                "best valid": last_group,
            },
        )

    def _lane_0(self, category: int, at: int) -> None:
        model, shared, bits = self.model, None, None
        if category < model.committed:
            template = model.templates[category]
            shared = self._slice((template & self.coded).reshape(-1, model.inputs).any(axis=0), at)
            bits = self._slice(template, at)
        self._note(
            f"category {category}, slice {at}", {"shared bits": shared, "template bits": bits}
        )
        self.values["template"] += self._row_bytes(model, category, at, category < model.committed)

    def _best(self, number: int, needed: int) -> None:
        search, model = self.search, self.model
        best = int(choose(search.overlaps, search.sizes, needed))
        found, last = best != NO_CATEGORY, number == search.passes - 1
        self._note(
            f"pass {number}",
            {
                "cause of best": 1,
                "found": found,
                "best group": best - best % self.build.lanes if found else None,
                "best lane": best % self.build.lanes if found else None,
                "best overlap": search.overlaps[best] if found else None,
                "best category": best if found else None,
                "full": model.committed == model.categories if search.update else None,
                "search again": not last,
                "refine": last and search.writes and search.outcome == Outcome.MATCHED,
                "new category": last and search.outcome == Outcome.NEW,
                "unchanged": last and search.update and not search.writes,
            },
        )

    def _update(self) -> None:
        build, category = self.build, self.search.category
        group, lane = divmod(category, build.lanes)
        new, label = self.search.outcome == Outcome.NEW, int(self.sample["label"])
        every_bit = (1 << ((1 + build.complement) * build.slice_w)) - 1
        for at in range(self.slices):
            self._note(
                f"category {category}, slice {at}",
                {
                    "update address": group * build.slices + at,
                    "update lane": lane,
                    "kept bits": 0 if new else every_bit ^ self._slice(~self.coded, at),
                    "set bits": self._slice(self.coded, at, label) if new else 0,
                    "write address": group * build.slices + at,
                    "lane written": lane == 0,
                    "update done": at == self.slices - 1,
                    "commit": new and at == self.slices - 1,
                },
            )
            # A new template owes nothing to the old row, so every lane computes it.
            known = new or lane == 0
            self.values["new template"] += self._row_bytes(self.after, category, at, known)

    def _slice(self, bits: Bits, at: int, label: int = 0) -> int:
        """Return one slice of a row. The same slice of any complement half stands above it."""
        width, word = self.build.slice_w, 0
        for plane, half in enumerate(bits.reshape(-1, self.model.inputs)):
            row = int.from_bytes(np.packbits(half, bitorder="little").tobytes(), "little")
            row = (row << LABEL_BITS) | (0 if plane else label)
            word |= ((row >> (at * width)) % (1 << width)) << (plane * width)
        return word

    def _row_bytes(
        self, model: Art1Model, category: int, at: int, known: bool
    ) -> Iterator[LabelledValue]:
        """Yield the bytes of a stored slice. Any bits beyond the template are stale."""
        count, word = self.build.slice_w // 8, 0
        if known:
            plain = model.templates[category, : model.inputs]
            word = self._slice(plain, at, int(model.labels[category]))
        for byte, value in enumerate(word.to_bytes(count, "little"), at * count):
            whole = known and 8 * (byte + 1) <= LABEL_BITS + model.inputs
            yield f"category {category}, byte {byte}", value if whole else None
