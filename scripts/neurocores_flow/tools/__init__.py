# SPDX-License-Identifier: Apache-2.0
"""The external tools: taken from PATH if their version works, else installed on first need."""

from neurocores_flow.tools._cache import cache_folder
from neurocores_flow.tools._libpython import require_libpython
from neurocores_flow.tools._libraries import require_library
from neurocores_flow.tools._require import require
from neurocores_flow.tools._tool import Tool

__all__ = ["Tool", "cache_folder", "require", "require_libpython", "require_library"]
