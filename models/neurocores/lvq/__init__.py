# SPDX-License-Identifier: Apache-2.0
"""Learning vector quantisation: the nearest prototype by Manhattan distance."""

from neurocores.lvq.build import LvqBuild
from neurocores.lvq.model import LvqModel

__all__ = ["LvqBuild", "LvqModel"]
