# SPDX-License-Identifier: Apache-2.0
"""A report as JUnit XML."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from neurocores_flow.reports.overwrite import check_replaceable

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f]")


@dataclass(frozen=True)
class Case:
    name: str  # as pytest's, with the group before the first `::`
    failure: str | None = None
    seconds: float = 0.0


def write_suite(path: Path, title: str, cases: Sequence[Case], output: str | None = None) -> None:
    counts = {"tests": str(len(cases)), "failures": str(sum(bool(each.failure) for each in cases))}
    root = ET.Element("testsuites")
    suite = ET.SubElement(root, "testsuite", counts, name=title, errors="0", skipped="0")
    for each in cases:
        group, _, name = each.name.partition("::")
        time = f"{each.seconds:.3f}"
        case = ET.SubElement(suite, "testcase", classname=group, name=name, time=time)
        if each.failure:
            text = _NOT_IN_XML.sub("", each.failure)
            ET.SubElement(case, "failure", message=text.partition("\n")[0]).text = text
    if output is not None:
        ET.SubElement(suite, "system-out").text = output
    check_replaceable(path, "JUnit")
    path.parent.mkdir(parents=True, exist_ok=True)
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
