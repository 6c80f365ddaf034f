# SPDX-License-Identifier: Apache-2.0
"""cocotb embeds Python in the simulator, which takes Python's shared library."""

import functools
import sys

from find_libpython import find_libpython

from neurocores.errors import InputError


@functools.cache
def require_libpython() -> None:
    """Raise InputError unless cocotb will find a shared libpython."""
    if find_libpython() is None:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise InputError(
            f"cocotb needs the shared library of Python {version}, which was not found. Install "
            f"libpython{version} (Debian, Ubuntu) or python3-libs (Fedora), or use a Python built "
            "with --enable-shared."
        )
