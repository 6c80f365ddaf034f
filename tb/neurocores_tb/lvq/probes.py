# SPDX-License-Identifier: Apache-2.0
"""The probes and the wave groups of `nc_lvq`. `stages.py` has the model's values for them."""

from typing import Any

from neurocores.lvq import LvqBuild
from neurocores_tb.env import Probe, Wave, WaveGroup
from neurocores_tb.shell.probes import input_probes

REGS_FILE = "lvq/nc_lvq_regs.vhd"
RESULT_FIELDS = ("status", "moved", "label", "prototype", "distance")

_STEP, _SUMMED, _WRITE = "u_distances.step", "summed_valid", "update_write"
_UPDATE = "g_learn.u_update"
# An update's only valid signal is its write, which comes this long after its read and its entry.
_READ_AT, _ENTRY_AT = -9, -5


def probes(build: LvqBuild) -> list[Probe]:
    """Return the probes of a build, in pipeline order."""
    settings = ["last_dimension", "last_prototype", "learning", "margin", "step"]
    sent = "out_valid & out_ready"
    return [
        *input_probes("lvq/nc_lvq.vhd", REGS_FILE, settings),
        *_search(build),
        *(_learning() if build.learn else []),
        *(_probe(f"result {each}", "engine", f"out_{each}", sent) for each in RESULT_FIELDS),
    ]


def _probe(name: str, block: str, signal: str, valid: str, delay: int = 0, **form: Any) -> Probe:
    file = f"lvq/nc_lvq_{block}.vhd"
    return Probe(name, signal, valid, file, delay=delay, **form).under("u_engine")


def _search(build: LvqBuild) -> list[Probe]:
    lanes = build.lanes
    return [
        _probe("scan dimension", "distances", "scan_dimension", _STEP),
        _probe("scan address", "distances", "scan_address", _STEP),
        _probe("scan ends", "distances", "scanned", _STEP),
        _probe("trains", "engine", "train", "scanned"),
        _probe("features", "engine", "feature_q", _STEP, 2, signed=True),
        _probe("prototypes", "prototypes", "scan_features", _STEP, 2, signed=True, lanes=lanes),
        _probe("distance's prototype", "distances", "summed_prototype", _SUMMED),
        _probe("last distance", "distances", "summed_last", _SUMMED),
        _probe("distances", "distances", "summed_distance", _SUMMED),
        _probe("labels", "engine", "label_rdata", _SUMMED, 1),
        _probe("first candidate", "engine", "u_winner.in_first", _SUMMED, 2),
        _probe("nearest distance", "nearest", "winner_distance", _SUMMED, 3),
        _probe("nearest label and prototype", "nearest", "winner_tag", _SUMMED, 3),
    ]


def _learning() -> list[Probe]:
    nearest = (
        _probe(f"nearest {kind} {field}", "nearest", f"{_UPDATE}.{kind}_{field}", _SUMMED, 3)
        for kind in ("right", "wrong")
        for field in ("found", "distance", "prototype")
    )
    return [
        _probe("class is right", "engine", "candidate_right_q", _SUMMED, 2),
        *nearest,
        _probe("moved prototype", "update", "update_prototype", _WRITE, _READ_AT),
        _probe("moves towards", "update", f"{_UPDATE}.towards_q", _WRITE, _READ_AT),
        _probe("read dimension", "update", "update_read_dimension", _WRITE, _READ_AT),
        _probe("entry prototype", "engine", "entry_prototype", _WRITE, _READ_AT),
        _probe("entry dimension", "engine", "entry_read_dimension", _WRITE, _READ_AT),
        _probe("old features", "prototypes", "entry_feature", _WRITE, _ENTRY_AT, signed=True),
        _probe("write dimension", "update", "update_write_dimension", _WRITE),
        _probe("moved features", "update", "update_wdata", _WRITE, signed=True),
        _probe("moves", "update", "moved", "update_done"),
    ]


def waves(build: LvqBuild) -> list[WaveGroup]:
    """Return the signals that no probe shows."""
    control = ("held", "u_samples.held_label", "scan", "pending_q", "updating_q")
    request = ("active", "label_write", "feature_write", "prototype", "dimension")
    groups = [
        WaveGroup("control", tuple(map(Wave, control))),
        WaveGroup("memory access", tuple(map(Wave, request))).under("request"),
    ]
    if build.learn:
        update = (
            Wave("state_q"),
            Wave("valid_at", "hex"),
            Wave("limit_q"),
            Wave("difference_q", "signed"),
            Wave("scaled_q", "signed", frac=1),
        )
        groups.append(WaveGroup("update", update).under(_UPDATE))
    return [each.under("u_engine") for each in groups]
