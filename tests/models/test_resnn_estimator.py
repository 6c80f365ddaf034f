"""`ReSNNClassifier` on tables. tests/rtl/test_resnn_mnist.py has it on images, in the RTL."""

from pathlib import Path

import numpy as np
import pytest
from scipy.fft import idct

from neurocores import ReSNNClassifier, load
from neurocores.errors import InputError
from neurocores.resnn import Network
from neurocores.resnn.formats import CURRENT, SILENT
from neurocores.resnn.inputs import STRENGTHS
from neurocores.resnn.training import PRECISION, Trainer, basis_matrix, input_strengths, quantise
from neurocores_tb.datasets import split


def signals(order):
    """Return 32-point signals whose class is the sign of the DCT coefficient of this order."""
    rng, labels = np.random.default_rng(0), np.arange(600) % 2
    spectra = rng.normal(size=(len(labels), 32))
    spectra[:, order] += 8 * labels - 4
    return idct(spectra, norm="ortho"), labels


@pytest.mark.parametrize(("order", "fr"), [(1, 16), (6, 4), (31, 1)])
def test_it_takes_the_strongest_reduction_that_keeps_what_matters(order, fr):
    model = ReSNNClassifier(hidden=8, epochs=12, image="1x32").fit(*signals(order))
    assert (model.fr_, model.model_.network.layers[0].source.weights.kept) == (fr, 32 // fr)


def test_under_a_hundred_rows_get_no_reduction():
    X, y = signals(1)
    assert ReSNNClassifier(hidden=8, epochs=1).fit(X[:99], y[:99]).fr_ == 1


@pytest.mark.parametrize("bits", [2, 5])
def test_the_image_holds_the_coefficients_at_their_bits_and_no_delay_or_tail(bits):
    model = ReSNNClassifier(fr=2, hidden=8, bits=bits, epochs=20).fit(*signals(3))
    words, biases, descriptors = 8 * 16 * bits + 2 * 8 * 8, 10 * 32, 2 * 15 * 32
    assert model.model_.stored_bits(model.build()) == words + biases + descriptors


def test_the_lowest_value_is_silent_and_a_larger_one_spikes_earlier():
    model = ReSNNClassifier(hidden=2, epochs=1).fit([[0, 10], [4, 20]], [0, 1])
    times = model.samples([[0, 20], [1, 15], [-9, 99]])["times"]
    assert times.tolist() == [[SILENT, 92 * 256], [98 * 256, 96 * 256], [SILENT, 92 * 256]]


def test_the_pixels_of_an_image_share_one_range():
    model = ReSNNClassifier(hidden=2, epochs=1, image="2x1").fit([[0, 1], [4, 2]], [0, 1])
    assert model.samples([[2, 2]])["times"].tolist() == [[96 * 256] * 2]


@pytest.mark.parametrize(("forward", "bound"), [(False, 0.5), (True, 1)])
def test_the_forward_pass_of_training_is_the_integer_model(forward, bound):
    data = split("digits")
    codes = 16 * data.X_train.astype(int)
    spectra = input_strengths(codes) @ basis_matrix(64, 20, rows=8).T
    fit = Trainer(16, 10, lambda values: quantise(values, 4), 200).fit(spectra, data.y_train, 0)
    network = Network(
        [fit.hidden.layer(64, rows=8), fit.output.layer(16)], PRECISION, forward=forward
    )
    hidden, output = network.run(STRENGTHS.times(codes[:200]))
    assert abs(CURRENT.decode(hidden.currents) - fit.hidden.currents(spectra[:200])).max() < bound
    assert (output.winner == fit.labels(spectra[:200])).mean() >= 0.98


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fr": 0}, "fr is 0"),
        ({"fr": "much"}, "fr is 'much'"),
        ({"forward": "yes"}, "forward is 'yes'"),
        ({"bits": 9}, "bits is 9"),
        ({"hidden": (8, 8)}, "hidden is"),
        ({"epochs": 10**9}, "epochs is 1000000000"),
    ],
)
def test_a_wrong_parameter_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        ReSNNClassifier(**settings).fit(*signals(1))


def test_a_model_like_a_stored_one_keeps_the_inverse_dct():
    old = load(Path(__file__).parents[1] / "data/model_v1/ReSNNClassifier.npz")
    assert old.build().forward == 0
    assert old.params_to_fit_build(4, 3)["forward"] is False


def test_too_many_features_are_refused():
    with pytest.raises(InputError, match=r"holds 1024 features .* has 1025"):
        ReSNNClassifier().fit(np.eye(1025)[:2], [0, 1])
