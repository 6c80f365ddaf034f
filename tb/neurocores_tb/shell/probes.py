# SPDX-License-Identifier: Apache-2.0
"""What the probes of the cores whose samples are a label and 16-bit features have in common."""

from collections.abc import Iterable, Mapping

import numpy as np

from neurocores_tb.env import Probe, Stages, indexed
from neurocores_tb.env.probes import LabelledValue

Step = tuple[str, Mapping[str, int | None]]
"""A label, and the value that each of some probes shows under it."""

_WORD_TAKEN = "in_valid & in_ready"


def input_probes(
    top_file: str, regs_file: str, settings: list[str], length: str = "length"
) -> list[Probe]:
    """Return the probes of the shell's words, and of these fields of the record `settings`."""
    record = "u_regs.settings"
    return [
        Probe("input words", "in_data", _WORD_TAKEN, "common/nc_frame_in.vhd", signed=True),
        Probe("model fits", f"{record}.fits", f"{_WORD_TAKEN} & in_last", regs_file),
        *(Probe(each, f"{record}.{each}", _WORD_TAKEN, regs_file) for each in settings),
        Probe("sample length", length, _WORD_TAKEN, top_file),
    ]


def input_stages(sample: np.void, **settings: int) -> Stages:
    """Return the values of `input_probes` for a good sample."""
    label = int(sample["label"].astype(np.int16))
    targets = sample["targets"] if "targets" in (sample.dtype.names or ()) else []
    features = list(indexed("feature {}", sample["features"]))
    words = [("label", label), *indexed("target {}", targets), *features]
    steady = {**settings, "sample length": 1 + len(features)}
    return {
        "input words": words,
        "model fits": [("its last word", 1)],
        **{name: [(f"at {word}", value) for word, _ in words] for name, value in steady.items()},
    }


def gathered(probes: Iterable[Probe], steps: Iterable[Step]) -> Stages:
    """Return the values of these probes, in the order of the steps. A probe may have none."""
    stages: dict[str, list[LabelledValue]] = {each.name: [] for each in probes}
    for label, values in steps:
        for name, value in values.items():
            stages.setdefault(name, []).append((label, value))
    return stages
