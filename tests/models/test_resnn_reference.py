"""The floating-point reference against the thesis's tables, and its listings run under Octave."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurocores.errors import InputError
from neurocores.resnn import MILLISECONDS, Layer, Neuron, compress, pair, restore, unpair
from neurocores.resnn.experiment import TABLE_5_2_DELAYS, TABLE_5_2_WEIGHTS, Experiment, respond
from neurocores.resnn.neuron import STEP_MS, reference_spikes, thesis_frequency
from neurocores.resnn.synapse import reference_currents
from neurocores_tb.resnn.reference import BUNDLED, read_pairs

LAYERS = json.loads((BUNDLED / "layers.json").read_bytes())
NEURONS = json.loads((BUNDLED / "neurons.json").read_bytes())


def near(expected):
    return pytest.approx(np.array(expected), abs=1e-8, rel=0)


def test_pairs_match_the_listing():
    x, y, z = np.array([(case.x, case.y, case.z) for case in read_pairs(BUNDLED)]).T
    assert len(z) == 200
    assert pair(x, y).tolist() == z.tolist()
    assert np.array(unpair(z)).tolist() == [x.tolist(), y.tolist()]


@given(st.integers(), st.integers())
def test_unpair_undoes_pair_at_any_size(x, y):
    assert unpair(pair(x, y)) == (x, y)


def test_pairs_of_b_bits_fill_the_words_of_2b_bits():
    x, y = np.mgrid[-16:16, -16:16]
    assert sorted(pair(x, y).ravel()) == list(range(1024))


def test_numpy_integers_do_not_wrap():
    assert pair(np.int8(-128), np.int8(-128)) == 2**16 - 1
    assert pair(np.int64(2**40), 0) == 2**82 + 2**41


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: unpair(-1), "never negative"),
        (lambda: pair(1.5, 2), "takes integers, but got 1.5"),
        (lambda: pair([2**40], [0]), "too wide"),
        (lambda: compress([1, 2, 3], 4), "fr is 4; it must be 1 to N, which is 3"),
        (lambda: compress([1, 2, 3], 0.5), "fr is 0.5"),
        (lambda: compress([1, np.nan], 1), "NaN"),
        (lambda: compress([], 1), "shape"),
        (lambda: compress([1e12], 1), "a coefficient's code"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_rounding_ties_go_away_from_zero():
    assert compress([[2.5], [-2.5]], 1, scale=1).codes.tolist() == [[3], [-3]]


def test_table_5_3():
    weights, delays = compress(TABLE_5_2_WEIGHTS, 4), compress(TABLE_5_2_DELAYS, 4)
    assert weights.words.tolist() == [[39627024, 297217], [37002888, 866545]]
    assert delays.words.tolist() == [[1800050328, 4334723]] * 2


@pytest.mark.parametrize(
    ("current", "count", "f", "synapses", "kept"),
    [(69, 61, 85.5777, 40, [20, 10, 6, 5, 4]), (887, 415, 471.5663, 495, [247, 123, 82, 61, 49])],
    ids=["5.7", "5.8"],
)
def test_tables(current, count, f, synapses, kept):
    spikes = reference_spikes(Neuron(), current)
    assert (spikes.sum(), round(thesis_frequency(spikes), 4)) == (count, f)
    assert [compress(np.ones(synapses), fr).kept for fr in (2, 4, 6, 8, 10)] == kept


@pytest.mark.parametrize("case", NEURONS, ids=lambda case: f"{case['type']}-{case['current']}")
def test_neuron_matches_the_listing(case):
    spikes = reference_spikes(Neuron(*(case[name] for name in "abcd")), case["current"])
    assert spikes.sum() == case["count"]
    assert (np.flatnonzero(spikes) * STEP_MS).tolist() == case["spike_times_ms"]
    assert thesis_frequency(spikes) == near(case["f"])


@pytest.mark.parametrize("case", LAYERS, ids=lambda case: f"{case['id']}-{case['kind']}")
def test_layer_matches_the_listing(case):
    times = np.array(case["input_times"])
    original = [np.array(case[kind]) for kind in ("weights", "delays")]
    stored = [compress(values, case["fr"]) for values in original]
    for kind, each in zip(("weights", "delays"), stored, strict=True):
        assert each.words.tolist() == case[f"paired_{kind}"]
        assert each.tail_sums == near(case[f"tail_sum_{kind}"])
        assert restore(each) == near(case[f"restored_{kind}"])
    for name, values in [("original", original), ("restored", [restore(each) for each in stored])]:
        response, expected = respond(times, *values), case[name]
        assert response.currents == near(expected["current"])
        assert response.counts == expected["count"]
        assert response.frequencies == near(expected["f"])
        in_ms = reference_currents(times, *values, MILLISECONDS.read_time, MILLISECONDS.tau)
        assert in_ms == near(expected["current_ms"])
    assert Layer(*stored, bias=2).reference_currents(times) - 2 == near(expected["current_ms"])


def test_experiment_feeds_a_tenth_of_f_to_the_output_neuron():
    case = LAYERS[11]
    weights, delays = np.full((1, case["neurons"]), 80.0), np.full((1, case["neurons"]), 20.0)
    arrays = (np.array(case[name]) for name in ("input_times", "weights", "delays"))
    experiment = Experiment(*arrays, weights, delays)
    for name, each in [("original", experiment), ("restored", experiment.reduced(case["fr"]))]:
        hidden, output = each.run()
        ratio = (550 - np.array(case[name]["f"]) / 10 - 20) / 1000 / 14
        assert hidden.counts == case[name]["count"]
        assert output.currents == near([(80 * ratio * np.exp(1 - ratio)).sum()])


def test_experiment_repeats_the_thesis_finding():
    """Its output frequency hardly ever moves, and never by more than 0.4% (Table 5.14)."""
    rng = np.random.default_rng(0)
    experiments = [Experiment.draw(rng, neurons=9, synapses=40) for _ in range(6)]
    assert all(each.run()[1].counts[0] > 10 for each in experiments)
    assert max(abs(each.difference(fr)) for each in experiments for fr in (2, 10)) <= 0.004
