# SPDX-License-Identifier: Apache-2.0
"""The paper's example problems, XOR and three letters, with pixels of ±1."""

import numpy as np

XOR = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])

# A, I and E. The paper's are 24 pixels too, but it gives them only as a picture.
_GLYPHS = (
    ".##. #..# #..# #### #..# #..#",
    "#### .##. .##. .##. .##. ####",
    "#### #... ###. #... #... ####",
)
LETTER_SHAPE = (6, 4)  # rows and columns
LETTERS = np.array([[1 if dot == "#" else -1 for dot in each if dot != " "] for each in _GLYPHS])
