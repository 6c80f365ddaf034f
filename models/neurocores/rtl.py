# SPDX-License-Identifier: Apache-2.0
"""Where the HDL sources and register maps are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries rtl/ inside this package; a checkout has it at its root.
RTL_DIR = _PACKAGE / "rtl" if (_PACKAGE / "rtl").is_dir() else _PACKAGE.parents[1] / "rtl"
