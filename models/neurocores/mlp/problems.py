"""The paper's small problems, on pixels of ±1, and random weights to start from."""

import numpy as np

from neurocores.fixed import Ints
from neurocores.mlp.build import weight_format

XOR = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])

# A, I and E. The paper's are 24 pixels too, but it gives them only as a picture.
_GLYPHS = (
    ".##. #..# #..# #### #..# #..#",
    "#### .##. .##. .##. .##. ####",
    "#### #... ###. #... #... ####",
)
LETTER_SHAPE = (6, 4)  # rows and columns
LETTERS = np.array([[1 if dot == "#" else -1 for dot in each if dot != " "] for each in _GLYPHS])


def random_layer(random: np.random.RandomState, inputs: int, neurons: int, weight_w: int) -> Ints:
    """Glorot's uniform range, doubled since the sigmoid's slope at zero is a half."""
    limit = 2 * np.sqrt(6 / (inputs + neurons))
    weights = random.uniform(-limit, limit, (neurons, 1 + inputs))
    return np.asarray(np.round(np.ldexp(weights, weight_format(weight_w).frac)), dtype=np.int64)
