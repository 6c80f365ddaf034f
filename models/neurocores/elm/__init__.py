# SPDX-License-Identifier: Apache-2.0
"""An extreme learning machine whose input weights are signed powers of two."""

from neurocores.elm.build import ElmBuild
from neurocores.elm.model import ElmModel

__all__ = ["ElmBuild", "ElmModel"]
