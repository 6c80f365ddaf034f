"""The frames of `nc_resnn`."""

import numpy as np

from neurocores.frames import pack
from neurocores.resnn.network import Activity, Network

_HEADER = [("status", "u1"), ("reserved", "u1")]
_TRACE = np.dtype([("current", "<i4"), ("count", "<u2")])

BAD_RESULT = np.dtype(_HEADER)


def sample_layout(network: Network) -> np.dtype[np.void]:
    return np.dtype([("times", "<u2", (network.inputs,))])


def result_layout(network: Network, *, trace: bool) -> np.dtype[np.void]:
    traced = [("trace", _TRACE, (network.neurons,))] if trace else []
    return np.dtype([*_HEADER, ("winner", "<u2"), ("counts", "<u2", (network.outputs,)), *traced])


def result_frame(network: Network, activities: list[Activity], *, trace: bool) -> bytes:
    """The result of one sample."""
    records = [pair for each in activities for pair in zip(each.currents, each.counts, strict=True)]
    return pack(
        result_layout(network, trace=trace),
        winner=activities[-1].winner,
        counts=activities[-1].counts,
        **({"trace": records} if trace else {}),
    )
