# SPDX-License-Identifier: Apache-2.0
"""Rendering the templates, and quoting the user's text for them."""

import re

import jinja2


def c_string(text: str) -> str:
    """Return a UTF-8 C literal. Escapes are octal, of fixed length; `?` could start a trigraph."""
    data = text.encode(errors="backslashreplace")
    plain = set(range(ord(" "), ord("~") + 1)) - set(b'"\\?')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in data) + '"'


def markdown(text: str) -> str:
    """Escape text so that it shows literally, on one line, even in a table."""
    visible = "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
    return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", visible)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("neurocores_flow.export"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def _expand(template: str, **values: object) -> str:
    """Render a template that a frame field carries."""
    return _TEMPLATES.from_string(template).render(values)


_TEMPLATES.filters |= {"c_string": c_string, "markdown": markdown, "expand": _expand}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.j2").render(values)
