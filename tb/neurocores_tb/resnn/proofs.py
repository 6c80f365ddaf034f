# SPDX-License-Identifier: Apache-2.0
"""The formal proof of nc_unpair, which the formal gate finds by this module's name."""

from pathlib import Path

from neurocores_tb.formal.proof import STREAM, Edit, Proof

_WIDTH = 8
_STAGES = {
    f"g_stage[{stage}].{name}": f"g_root[{stage}].{name}_q"
    for stage in range(_WIDTH)
    for name in ("root", "rest")
}

PROOFS = (
    Proof(
        source="resnn/nc_unpair.sv",
        folder=Path(__file__).parent,
        states=f"Every x and y come back from their Szudzik word. {STREAM}",
        plant=Edit("(folded >> 1) ^ {WIDTH{folded[0]}}", "folded >> 1"),
        parameters={"WIDTH": _WIDTH, "TAG_W": 1},
        probes=_STAGES | {"result": "u_out.in_data"},
        lemmas=True,
    ),
)
