"""The forward transform's integer model, against the reference in floating point."""

from dataclasses import replace

import numpy as np
import pytest

from neurocores.errors import InputError
from neurocores.resnn import (
    NEURON_TYPES,
    THESIS,
    Compressed,
    Layer,
    Network,
    Neuron,
    ResnnBuild,
    ResnnModel,
    TimeBase,
    compress,
    restore,
    spike_times,
)
from neurocores.resnn.formats import CURRENT, TIME
from neurocores.resnn.forward import SPECTRUM
from neurocores.resnn.narrow_neuron import LEVEL, NarrowCodes, narrow_counts
from neurocores.resnn.neuron import reference_spikes
from neurocores.resnn.synapse import reference_kernel
from neurocores.resnn.training import NEURON, PRECISION


def layer_of(synapses=4, kept=2, rows=1, scale=0.5, **settings):
    rng = np.random.default_rng(synapses)
    weights = Compressed.from_codes(
        synapses, rng.integers(-8, 8, (5, kept)), np.zeros(5), scale, rows
    )
    return Layer(weights, **{"bias": rng.uniform(0, 100, 5), "neuron": NEURON} | settings)


def forward(layer):
    return Network([layer], PRECISION, forward=True)


@pytest.mark.parametrize(("read_time", "tau"), [(30, 2), (100, 14), (250, 77.7), (400, 250)])
def test_the_kernel_of_every_time_is_within_0_004(read_time, tau):
    (layer,) = forward(layer_of(time_base=TimeBase(read_time, tau), delays=1.5)).layers
    times = np.arange(TIME.max)
    expected = reference_kernel(read_time - 1.5 - TIME.decode(times), tau)
    assert abs(SPECTRUM.decode(layer.forward.kernels(times)) - expected).max() < 0.004


@pytest.mark.parametrize(
    ("synapses", "kept", "rows"), [(1, 1, 1), (13, 13, 1), (30, 7, 5), (784, 49, 28), (1024, 9, 1)]
)
@pytest.mark.parametrize("scale", [2**-11, 0.3, 1.7])
def test_a_current_is_within_its_bound(synapses, kept, rows, scale):
    layer, rng = layer_of(synapses, kept, rows, scale), np.random.default_rng(0)
    times = TIME.decode(TIME.encode(rng.uniform(30, 101, (50, synapses)), "a time"))
    times[rng.random(times.shape) < 0.5] = np.nan
    currents = CURRENT.decode(forward(layer).run(spike_times(times))[0].currents)
    bound = 0.05 + 0.004 * abs(restore(layer.weights)).sum(axis=1)
    assert (abs(currents - layer.reference_currents(times).clip(-400, 400)) < bound).all()


@pytest.mark.parametrize("name", NEURON_TYPES)
def test_the_narrow_neuron_counts_as_the_reference_does(name):
    neuron = replace(NEURON_TYPES[name], window_start=0, steps=NEURON.steps)
    levels = np.arange(LEVEL.code(2.55, "the clamp"))
    expected = reference_spikes(neuron, 100 * LEVEL.decode(levels)).sum(axis=0)
    errors = abs(narrow_counts(NarrowCodes.of(neuron), levels) - expected)
    assert expected.max() > 20
    assert errors.max() <= 2
    assert errors.mean() < 0.01


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"delays": compress(np.ones((5, 4)), 2, scale=1)}, "one delay for a layer"),
        ({"weights": compress(np.eye(5, 4), 2, scale=0.25)}, "and no tail"),
        ({"time_base": THESIS}, "tau is 14000; the forward transform needs 2 to 250"),
        ({"neuron": Neuron(steps=200)}, "current on at every step"),
        ({"neuron": Neuron(window_start=0, steps=256)}, "steps is 256"),
        ({"clamp": (0, 400)}, "the clamp / 100 is 4"),
    ],
)
def test_what_it_cannot_run_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        forward(replace(layer_of(), **settings))


@pytest.mark.parametrize("asked", [False, True])
def test_a_network_runs_only_in_a_build_with_its_own_arithmetic(asked):
    model = ResnnModel(Network([layer_of()], PRECISION, forward=asked))
    with pytest.raises(InputError, match=f"FORWARD is {1 - asked}, but the model has {+asked}"):
        model.image(replace(model.smallest_build(), forward=1 - asked))


def test_serial_is_only_for_the_inverse_dct():
    with pytest.raises(InputError, match="SERIAL is 1"):
        ResnnBuild(serial=1, forward=1)
