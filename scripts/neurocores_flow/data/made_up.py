"""Rows for a model whose user gave no table."""

import numpy as np

from neurocores.fixed import Reals
from neurocores.scaling import Scaling


def made_up_rows(scaling: Scaling, count: int) -> Reals:
    """Even draws of many features all lie near the middle, and so in few classes.

    So each row has a level of its own, and leans to the ends of the ranges by its own degree.
    """
    random = np.random.RandomState(0)  # the one generator whose stream numpy never changes
    level, gain = random.uniform(size=(count, 1)), random.uniform(0.2, 4, size=(count, 1))
    shares = (level + gain * random.uniform(-0.5, 0.5, size=(count, len(scaling.low)))).clip(0, 1)
    return np.asarray(scaling.low * (1 - shares) + scaling.high * shares)
