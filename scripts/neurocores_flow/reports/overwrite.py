# SPDX-License-Identifier: Apache-2.0
"""Keeps a report from overwriting a file of another kind."""

import re
from pathlib import Path

from neurocores.errors import InputError

# How each kind of report that neurocores writes begins.
_STARTS = {
    "JUnit": rb"(<\?xml[^>]*>)?\s*<testsuites?\b",
    "Markdown": rb"<!-- Written by neurocores",
    "JSON": rb'\{\s*"processor":',
    "PNG": rb"(?s)\x89PNG.*Software\0neurocores",
}


def check_replaceable(path: Path, kind: str) -> None:
    """Raise `InputError` if `path` is a file that holds anything but an earlier such report."""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(256)
        if start and not re.match(_STARTS[kind], start):
            raise InputError(
                f"cannot write {path}: that would overwrite a file that is not an earlier report; "
                "choose another name, or remove it"
            )
