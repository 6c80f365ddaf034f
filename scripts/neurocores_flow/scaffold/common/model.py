"""The golden model of `frame_sum`, and its HDL parameters."""

from dataclasses import dataclass

import numpy as np

from neurocores.build import Build, parameter
from neurocores.fixed import Format


@dataclass(frozen=True, kw_only=True)
class SumBuild(Build):
    """The field `width` is the HDL parameter `WIDTH`: its default, its limits and its meaning."""

    width: int = parameter(8, 2, 16, "bits of a value, and of the sum")

    @property
    def value(self) -> Format:
        return Format(self.width)


def running_sums(values: list[int], form: Format) -> list[int]:
    """Return the sum after each value, saturated after every addition. The last is the result."""
    sums = [0]
    for value in values:
        sums.append(int(np.clip(sums[-1] + value, form.min, form.max)))
    return sums[1:]
