"""Every toplevel, by name. A new core adds one line here."""

from neurocores_tb import elm, lvq, mlp, resnn

_ALL = [
    *resnn.TOPLEVELS,
    *lvq.TOPLEVELS,
    *mlp.TOPLEVELS,
    *elm.TOPLEVELS,
]

TOPLEVELS = {toplevel.name: toplevel for toplevel in _ALL}
