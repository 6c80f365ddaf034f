# SPDX-License-Identifier: Apache-2.0
"""Reads the parameter `image`, which says that a row's features are pixels."""

import re
from math import prod

from neurocores.errors import InputError


def image_sizes(image: object, features: int, *, channels: bool = False) -> tuple[int, ...]:
    """Return the sizes in `"28x28"` or `(28, 28)`. With `channels`, a third may follow."""
    text = "x".join(map(str, image)) if isinstance(image, tuple | list) else str(image)
    parts = re.split("[xX*\N{MULTIPLICATION SIGN}]", text)
    are_numbers = all(re.fullmatch(r"\s*\d{1,9}\s*", each) for each in parts)
    if not (are_numbers and 2 <= len(parts) <= 2 + channels):
        more = ", or with channels, as in 32x32x3" if channels else ""
        raise InputError(f"image is {image!r}; give its rows and columns, as in 28x28{more}")
    sizes = tuple(map(int, parts))
    if prod(sizes) != features:
        raise InputError(
            f"image is {'x'.join(map(str, sizes))}, which has {prod(sizes)} "
            f"{'pixels' if len(sizes) == 2 else 'values'}, but there are {features} inputs"
        )
    return sizes
