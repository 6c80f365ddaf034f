"""The integer model against the reference, within the bounds that docs/resnn.md states."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.fft import idct

from neurocores.errors import InputError
from neurocores.resnn import (
    MILLISECONDS,
    NEURON_TYPES,
    THESIS,
    Layer,
    Network,
    Neuron,
    Precision,
    compress,
    spike_times,
)
from neurocores.resnn.formats import AGE, CURRENT, KERNEL, SILENT, TIME, VALUE
from neurocores.resnn.idct import basis
from neurocores.resnn.layer import OPEN_CLAMP
from neurocores.resnn.neuron import (
    NeuronCodes,
    _half_product,
    integer_counts,
    integer_states,
    plain_states,
)
from neurocores.resnn.synapse import integer_kernel, reference_kernel
from neurocores_tb.resnn.reference import BUNDLED, read_layers, read_neurons


@pytest.mark.parametrize("case", read_layers(BUNDLED))
def test_layer_is_within_its_bounds(case):
    times, size = spike_times(case.input_times), np.abs(case.restored_weights).sum(axis=1)
    thesis = Network([Layer(case.weights, case.delays, time_base=THESIS, clamp=OPEN_CLAMP)])
    (layer,), (activity,) = thesis.layers, thesis.run(times)
    assert abs(VALUE.decode(layer.restored_weights) - case.restored_weights).max() <= 0.01
    assert abs(VALUE.decode(layer.restored_delays) - case.restored_delays).max() <= 0.01
    assert (abs(CURRENT.decode(activity.currents) - case.restored.current) <= 0.00025 * size).all()
    assert abs(activity.counts - case.restored.count)[case.restored.count_stable].max() <= 1
    (activity,) = Network([Layer(case.weights, case.delays, neuron=Neuron(steps=1))]).run(times)
    assert (abs(CURRENT.decode(activity.currents) - case.restored.current_ms) <= 0.001 * size).all()


def test_neuron_counts_are_within_one_spike():
    for case in read_neurons(BUNDLED):
        count = integer_counts(case.neuron.codes(), CURRENT.encode(case.current, "current"))
        assert abs(count - case.count) <= 1, case


def test_kernel_is_within_its_bound_at_every_age():
    ages = np.arange(AGE.max + 1)
    exact = reference_kernel(AGE.decode(ages), tau=np.log2(np.e))
    assert abs(KERNEL.decode(integer_kernel(ages)) - exact).max() < 1e-4


@given(st.integers(1, 200))
def test_basis_is_the_orthonormal_one(size):
    precision = Precision()
    exact = idct(np.eye(size), norm="ortho")
    error = abs(precision.cosine.decode(basis(size, precision).matrix(size)) - exact).max()
    assert error <= 2.0 ** -(precision.basis_frac + 1) + 1e-12


@given(st.integers(-(2**31), 2**31 - 1), st.integers(-(2**33), 2**33 - 1))
def test_the_split_product_is_exact(a, gap):
    assert _half_product(a, np.array(gap)) == (a * gap + 2**30) >> 31


def assert_fast_equals_plain(neuron, currents):
    plain = np.array([list(plain_states(neuron, each)) for each in currents])  # [current, step, 2]
    fast = np.array(list(integer_states(neuron, np.array(currents))))
    assert fast.transpose(2, 0, 1).tolist() == plain.tolist()
    counts = (plain[:, :, 0] >= neuron.threshold).sum(axis=1)
    assert integer_counts(neuron, np.array(currents)).tolist() == counts.tolist()


@pytest.mark.parametrize("neuron", NEURON_TYPES.values(), ids=NEURON_TYPES)
def test_the_fast_neuron_equals_the_plain_one(neuron):
    assert_fast_equals_plain(neuron.codes(), CURRENT.encode([-240.7, 0, 69, 887], "I").tolist())


words = st.builds(
    lambda word, shift: word >> shift, st.integers(-(2**31), 2**31 - 1), st.integers(0, 9)
)
steps = st.integers(0, 13)


@given(
    st.builds(NeuronCodes, *[words] * 5, steps, steps, st.just(12)),
    st.lists(words, min_size=1, max_size=3),
)
def test_the_fast_neuron_equals_the_plain_one_at_any_settings(neuron, currents):
    assert_fast_equals_plain(neuron, currents)


def two_layers():
    rng = np.random.default_rng(0)
    hidden = Layer(compress(rng.uniform(-20, 60, (5, 12)), 3), bias=rng.uniform(-300, 0, 5))
    return [hidden, Layer(compress(rng.uniform(0, 40, (3, 5)), 1))]


def test_a_batch_equals_its_samples_one_by_one():
    network = Network(two_layers())
    times = spike_times(np.random.default_rng(1).uniform(86, 96, (4, 12)))
    for index, batch in enumerate(network.run(times)):
        alone = [network.run(sample)[index] for sample in times]
        assert batch.counts.tolist() == [each.counts.tolist() for each in alone]
        assert batch.currents.tolist() == [each.currents.tolist() for each in alone]


def test_the_default_relay_is_the_code_of_a_trained_network():
    """A share x of 64 spikes comes 4 + 10 x ms before the read time, and zero is silent."""
    times = Network(two_layers()).layers[0].relay(np.array([0, 16, 64, 200]))
    assert times[0] == SILENT
    assert (MILLISECONDS.read_time - TIME.decode(times[1:])).tolist() == [6.5, 14, 14]


def test_only_nan_is_silent():
    assert spike_times([np.nan, 255.997, 0]).tolist() == [SILENT, SILENT - 1, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Network([]), "1 to 16 layers, but got 0"),
        (lambda: Network(two_layers()[::-1]), "3 neurons feeds one of 12 synapses"),
        (lambda: Network(two_layers(), Precision(coef_w=8)), "with COEF_W=8, a code is"),
        (lambda: Network([Layer(compress(np.ones(1025), 100))]), "N is 1025"),
        (lambda: Network(two_layers()).run(np.full(12, 90.0)), "spike_times"),
        (lambda: Network(two_layers()).run([1, 2]), "for 12 inputs"),
        (lambda: Network(two_layers()).run([-1] * 12), "0 to 65535"),
        (lambda: spike_times([300]), "a spike time is 300"),
        (lambda: replace(two_layers()[0], bias=[1, 2]), "for 5 neurons"),
        (lambda: replace(two_layers()[0], delays=compress([1, 2], 1)), "delays have shape"),
        (lambda: replace(two_layers()[0], clamp=(5, 1)), "minimum current comes first"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
