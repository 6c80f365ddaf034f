"""The golden model of `frame_sum`, and its HDL parameters."""

from dataclasses import dataclass

import numpy as np

from neurocores.build import Build, parameter
from neurocores.fixed import Format, Ints


@dataclass(frozen=True, kw_only=True)
class SumBuild(Build):
    """The field `width` is the HDL parameter `WIDTH`: its default, its limits and its meaning."""

    width: int = parameter(8, 2, 16, "bits of a value, and of the sum")

    @property
    def value(self) -> Format:
        return Format(self.width)


def frame_sum(values: Ints, form: Format) -> int:
    """Return the sum of the values, saturated after every addition."""
    total = 0
    for value in values:
        total = np.clip(total + value, form.min, form.max)
    return int(total)
