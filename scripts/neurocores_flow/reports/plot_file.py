# SPDX-License-Identifier: Apache-2.0
"""Writes a plot where the user asks, and replaces nothing there but an earlier plot."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from neurocores.errors import InputError

if TYPE_CHECKING:  # only the commands that draw install matplotlib
    from matplotlib.figure import Figure

# How Matplotlib starts a file of each format. A paper that only includes a plot starts otherwise.
_STARTS = {".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF-1.4\n%\xac\xdc"}
_CREATOR = b"Matplotlib v"  # in the metadata of all three


def check_plot_path(path: Path) -> None:
    """Refuse a name of an unknown format, and a file that is anything but an earlier plot."""
    if (suffix := path.suffix.lower()) not in _STARTS:
        raise InputError(f"cannot draw {path}; end its name in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is a folder or a device, not a file")
    content = path.read_bytes() if path.exists() else b""
    if content and not (content.startswith(_STARTS[suffix]) and _CREATOR in content):
        raise InputError(f"{path} exists and is not a plot; give --plot another name")


def save_plot(figure: "Figure", path: Path) -> None:
    picture = io.BytesIO()  # so that a failure to draw leaves an earlier plot whole
    figure.savefig(picture, format=path.suffix[1:].lower())
    path.write_bytes(picture.getvalue())
