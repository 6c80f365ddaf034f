from dataclasses import replace

import numpy as np
import pytest

from neurocores.errors import InputError
from neurocores.resnn import Compressed, Layer, Network, Precision, ResnnModel, pair
from neurocores.resnn.image import packed_words


def network(codes, synapses, tails=None):
    codes = np.array(codes)
    tails = np.zeros(len(codes)) if tails is None else np.array(tails)
    weights = Compressed.from_codes(synapses, codes, tails, 1.0)
    return Network([Layer(weights)], Precision(coef_w=8, mean_frac=0))


def test_words_are_packed_with_no_gaps_and_the_mean_first():
    packed = packed_words(network([[7, -8], [1, 0]], synapses=3, tails=[-1, 1]))
    assert packed == [pair(-1, 1) | (pair(7, 1) << 4) | (pair(-8, 0) << 12)]


def test_four_bit_coefficients_cost_four_bits_each():
    """The hidden layer of a 784-64-10 network at fr 16: no tail and no delay is stored."""
    codes = np.random.default_rng(0).integers(-8, 8, (64, 49))
    assert 32 * len(packed_words(network(codes, synapses=784))) == 64 * 49 * 4


def test_the_image_lies_within_the_memories_of_its_smallest_build():
    small = ResnnModel(network(np.arange(-60, 60).reshape(3, 40), synapses=50, tails=[9, -90, 0]))
    build = small.smallest_build()
    mapped = {address for memory in small.memories(build) for address in memory.addresses}
    assert set(small.image(build)) - mapped == {small.registers()["options"].address}


@pytest.mark.parametrize(
    "change", [{"synapses": 49}, {"neurons": 2}, {"words": 1}, {"coef_w": 7}, {"basis_frac": 18}]
)
def test_a_build_that_cannot_hold_the_network_is_refused_by_name(change):
    small = ResnnModel(network(np.arange(-60, 60).reshape(3, 40), synapses=50))
    ((name, value),) = change.items()
    with pytest.raises(InputError, match=f"{name.upper()} is {value}, but the model"):
        small.image(replace(small.smallest_build(), **change))
