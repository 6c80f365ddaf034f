"""VECTORS=: the RTL against the results of the thesis's listings."""

import json

import numpy as np
import pytest

from neurocores.errors import InputError
from neurocores.resnn import compress, restore
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate
from neurocores_tb.resnn.reference import BUNDLED, read_layers, read_pairs


def one_case(folder, file, index, change):
    case = json.loads((BUNDLED / file).read_bytes())[index]
    change(case)
    (folder / file).write_text(json.dumps([case]))
    return folder


def add(amount, *path):
    def change(case):
        for key in path[:-1]:
            case = case[key]
        case[path[-1]] += amount

    return change


@pytest.mark.parametrize(
    ("name", "simulator"),
    [
        ("nc_unpair", "icarus"),
        ("nc_izhikevich", "icarus"),
        ("nc_idct", "verilator"),
        ("nc_resnn", "verilator"),
    ],
)
def test_the_rtl_meets_the_reference_vectors(name, simulator):
    outcome = simulate(Request.parse(name, simulator=simulator, vectors=BUNDLED))
    assert outcome.passed, "\n".join(outcome.failures)


# The weights of neuron 1 of this layer sum to about 250 in size.
@pytest.mark.parametrize(
    ("name", "file", "change", "message"),
    [
        ("nc_izhikevich", "neurons.json", add(2, "count"), "case 1, count"),
        ("nc_idct", "layers.json", add(0.012, "restored_weights", 4, 15), "weights[4][15]"),
        ("nc_idct", "layers.json", add(-0.012, "restored_delays", 0, 0), "delays[0][0]"),
        ("nc_resnn", "layers.json", add(0.07, "restored", "current", 1), "current[1]"),
        ("nc_resnn", "layers.json", add(0.28, "restored", "current_ms", 1), "current_ms[1]"),
        ("nc_resnn", "layers.json", add(2, "restored", "count", 4), "count[4]"),
    ],
)
def test_a_wrong_expected_value_fails(copy, tmp_path, name, file, change, message):
    outcome = copy.simulate(name, vectors=one_case(tmp_path, file, 11, change))
    assert f"{message}: expected" in "".join(outcome.failures)


def even_layer(folder, low, high, *, error=0.0):
    """Return one neuron of 16 evenly spaced weights, with all spikes at the kernel's peak."""
    stored = compress(np.linspace(low, high, 16), fr=4)
    total = restore(stored).sum()
    ratio = (550 - 86) / 14_000
    case = {
        "N": 16,
        "neurons": 1,
        "K": 4,
        "input_times": [86] * 16,
        "paired_weights": stored.words.tolist(),
        "tail_sum_weights": stored.tail_sums.tolist(),
        "restored_weights": restore(stored).tolist(),
        "paired_delays": [[0] * 4],
        "tail_sum_delays": [0],
        "restored_delays": [[0] * 16],
        "restored": {
            "current": [total * ratio * np.exp(1 - ratio)],
            "current_ms": [total * (1 + error)],
            "count": [0],
            "count_stable": [1],
        },
    }
    (folder / "layers.json").write_text(json.dumps([case]))
    return folder


@pytest.mark.parametrize(("error", "passes"), [(0, True), (0.002, False), (-0.002, False)])
def test_small_weights_have_the_same_relative_tolerance(copy, tmp_path, error, passes):
    outcome = copy.simulate("nc_resnn", vectors=even_layer(tmp_path, 0, 0.01, error=error))
    assert outcome.passed == passes
    assert passes or "current_ms[0]: expected" in "".join(outcome.failures)


@pytest.mark.parametrize("name", ["nc_idct", "nc_resnn"])
def test_weights_that_would_saturate_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="case 1: a restored weight"):
        Request.parse(name, vectors=even_layer(tmp_path, 2000, 2100))


def test_a_count_that_is_not_stable_is_not_checked(copy, tmp_path):
    folder = one_case(tmp_path, "neurons.json", 11, lambda c: c.update(count=0, count_stable=0))
    assert copy.simulate("nc_izhikevich", vectors=folder).passed


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [("nc_unpair", "WIDTH=8", "WIDTH is 8"), ("nc_idct", "SYNAPSES=64", "SYNAPSES is 64")],
)
def test_parameters_too_small_for_the_folder_are_refused(name, parameters, message):
    with pytest.raises(InputError, match=f"{message}, but the vectors need"):
        Request.parse(name, parameters=parameters, vectors=BUNDLED)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffX;Y;Z\r\n1;-2;11\r\n;;\r\n",
        "My pairs\n\nz\tx\ty\n\n11\t1\t-2\n",
        '"x", "y", "z", "note"\n1, -2, "11", fine\n',
    ],
)
def test_pairs_as_people_save_them(tmp_path, text):
    (tmp_path / "pairing.csv").write_text(text, newline="")
    assert [(case.x, case.y, case.z) for case in read_pairs(tmp_path)] == [(1, -2, 11)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n", "no header row"),
        ("x,y,z\n", "holds no pairs"),
        ("x,y,z\n1,2,1.29E+15\n", "line 2: x, y and z must be plain integers"),
        ("x;y;z\n1;2;1,296\n", "line 2: x, y and z must be plain integers"),
        ("x,y,z\n1,2,-3\n", "line 2: z must be"),
    ],
)
def test_bad_pairs_are_named(tmp_path, text, message):
    (tmp_path / "pairing.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda case: case.pop("K"), "case 1, K: Field required"),
        (lambda case: case["restored_weights"][1].pop(), "restored_weights must have the shape"),
        (lambda case: case["restored"]["count"].pop(), "restored.count must have the shape"),
        (add(float("nan"), "restored", "current", 0), "current.0: Input should be a finite"),
        (add(2000, "N"), "N: Input should be less than or equal to 1024"),
    ],
)
def test_bad_layers_are_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        read_layers(one_case(tmp_path, "layers.json", 11, change))
