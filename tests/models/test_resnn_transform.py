"""The 2-D transform, against scipy and against the zigzag order of JPEG."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.fft import dct, dctn, idctn

from neurocores.errors import InputError
from neurocores.resnn import Layer, Network, Precision, compress, restore
from neurocores.resnn.formats import VALUE
from neurocores.resnn.transform import forward, rows_of, zigzag

sides = st.integers(1, 12)


def test_the_order_of_8_by_8_is_that_of_jpeg():
    """ITU-T T.81, figure A.6: the place in the sequence of each of the first and last rows."""
    places = np.zeros((8, 8), dtype=int)
    places[zigzag(8, 8)] = range(64)
    assert places[0].tolist() == [0, 1, 5, 6, 14, 15, 27, 28]
    assert places[7].tolist() == [35, 36, 48, 49, 57, 58, 62, 63]


@given(sides, sides)
def test_zigzag_visits_each_place_once_by_single_steps(rows, columns):
    walk = np.array(zigzag(rows, columns))
    assert sorted(walk[0] * columns + walk[1]) == list(range(rows * columns))
    assert (abs(np.diff(walk)) <= 1).all()


def test_one_row_is_the_one_dimensional_transform():
    values = np.random.default_rng(0).normal(size=(3, 17))
    assert forward(values, 1) == pytest.approx(dct(values, norm="ortho"))


def test_an_image_of_the_lowest_frequencies_survives_only_as_an_image():
    spectrum = np.zeros((6, 10))
    spectrum[:2, :2] = [[40, -7], [12, 5]]
    values = idctn(spectrum, norm="ortho").ravel()
    assert restore(compress(values, 12, image="6x10"))[0] == pytest.approx(values)
    assert abs(restore(compress(values, 12))[0] - values).max() > 1


@given(sides, sides, st.sampled_from([1, 1.5, 4]))
def test_the_integer_model_restores_an_image_within_a_hundredth(rows, columns, fr):
    values = np.random.default_rng(0).uniform(-30, 50, (rows, columns))
    stored = compress(values.ravel(), min(fr, values.size), image=(rows, columns))
    spectrum, order = dctn(values, norm="ortho"), zigzag(rows, columns)
    kept, tail = np.split(spectrum[order], [stored.kept])
    spectrum[order] = [*kept.round(2), *[tail.mean() if tail.size else 0] * tail.size]
    (layer,) = Network([Layer(stored)], Precision()).layers
    expected = idctn(spectrum, norm="ortho").ravel()
    assert abs(VALUE.decode(layer.restored_weights[0]) - expected).max() <= 0.01


@pytest.mark.parametrize("image", ["3x4", " 3 X 4 ", "3*4", "3\N{MULTIPLICATION SIGN}4", (3, 4)])
def test_an_image_shape_is_read_as_people_type_it(image):
    assert rows_of(image, 12) == 3


@pytest.mark.parametrize("image", ["12", 12, "3x4x1", "0x12", (3.0, 4), "-3x-4", "4x4"])
def test_any_other_shape_is_refused(image):
    with pytest.raises(InputError, match="image is "):
        rows_of(image, 12)


def test_only_the_first_layer_is_an_image_and_its_delays_are_one_too():
    flat, image = compress(np.ones((4, 4)), 1), compress(np.ones((4, 4)), 1, image="2x2")
    with pytest.raises(InputError, match="only the first layer"):
        Network([Layer(flat), Layer(image)])
    with pytest.raises(InputError, match="not images of the same shape"):
        Layer(image, flat)
