"""Every toplevel, by name. A new core adds one line here."""

from neurocores_tb import lvq, resnn

_ALL = [
    *resnn.TOPLEVELS,
    *lvq.TOPLEVELS,
]

TOPLEVELS = {toplevel.name: toplevel for toplevel in _ALL}
