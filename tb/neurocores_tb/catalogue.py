"""Every toplevel, by name. A new core adds one line here."""

from neurocores.core import CoreModel
from neurocores_tb import art1, elm, lvq, mlp, resnn
from neurocores_tb.toplevel import Toplevel

_ALL = [
    *resnn.TOPLEVELS,
    *lvq.TOPLEVELS,
    *art1.TOPLEVELS,
    *mlp.TOPLEVELS,
    *elm.TOPLEVELS,
]

TOPLEVELS = {toplevel.name: toplevel for toplevel in _ALL}


def toplevel_of(model: CoreModel) -> Toplevel:
    """The core that runs a model."""
    return next(each for each in _ALL if getattr(each.bench, "model", None) is type(model))
