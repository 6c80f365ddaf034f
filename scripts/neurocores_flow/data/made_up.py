# SPDX-License-Identifier: Apache-2.0
"""Generates synthetic rows for a model when the user gives no table."""

import numpy as np

from neurocores.fixed import Reals
from neurocores.scaling import Scaling


def made_up_rows(scaling: Scaling, count: int) -> Reals:
    """Return synthetic rows that reach many classes.

    Uniform draws of many features all lie near the centre, so each row has its own mean and spread.
    """
    random = np.random.RandomState(0)  # the one generator whose stream numpy never changes
    level, gain = random.uniform(size=(count, 1)), random.uniform(0.2, 4, size=(count, 1))
    shares = (level + gain * random.uniform(-0.5, 0.5, size=(count, len(scaling.low)))).clip(0, 1)
    return np.asarray(scaling.low * (1 - shares) + scaling.high * shares)
