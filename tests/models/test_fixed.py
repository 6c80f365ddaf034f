import numpy as np
import pytest
from apytypes import APyFixed, OverflowMode, QuantizationMode
from hypothesis import given
from hypothesis import strategies as st

from neurocores.errors import InputError
from neurocores.fixed import Format


@given(st.integers(-(2**23), 2**23 - 1), st.integers(0, 12), st.integers(2, 20))
def test_narrowing_agrees_with_apytypes(value, shift, width):
    wide = APyFixed(value % 2**24, bits=24, frac_bits=shift)
    narrow = wide.cast(
        bits=width, frac_bits=0, quantization=QuantizationMode.TIES_POS, overflow=OverflowMode.SAT
    )
    assert Format(width).narrow(np.array(value), shift) == float(narrow)


def test_ties_go_towards_plus_infinity():
    assert Format(8).narrow(np.array([-3, -1, 1, 3]), 1).tolist() == [-1, 0, 1, 2]
    assert Format(8).encode([-1.5, -0.5, 0.5, 1.5], "x").tolist() == [-1, 0, 1, 2]


@pytest.mark.parametrize("value", [8.0, -8.1, np.nan, np.inf])
def test_a_value_that_does_not_fit_is_refused_by_name(value):
    with pytest.raises(InputError, match=r"the gain is .*; it must be -8 to 7\.9375"):
        Format(8, 4).encode([0, value], "the gain")
