"""Every toplevel, by name. A new core adds one line here."""

from neurocores_tb import resnn

_ALL = [
    *resnn.TOPLEVELS,
]

TOPLEVELS = {toplevel.name: toplevel for toplevel in _ALL}
