"""`neurocores compress`: the thesis's own path, from a user's arrays."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.fft import dct, idct
from typer.testing import CliRunner

from neurocores import load
from neurocores.errors import InputError
from neurocores.resnn import compress_network, spike_times
from neurocores_flow.cli import app

RNG = np.random.default_rng(0)
SMOOTH = np.cumsum(np.cumsum(RNG.normal(0, 0.2, (4, 24)), axis=1), axis=1) + 5
ARRAYS = {
    "weights0": SMOOTH,
    "delays0": abs(SMOOTH[::-1]) / 4,
    "bias0": [1, 2, 3, 4],
    "weights1": RNG.uniform(-30, 60, (3, 4)),
    "delays1": 2.0,
}


@pytest.fixture
def compress(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(arrays, *words):
        np.savez("net.npz", **arrays)
        return CliRunner().invoke(app, ["compress", "net.npz", *words], catch_exceptions=False)

    return run


def test_the_error_is_that_of_truncation_and_the_bits_are_counted():
    done = compress_network([SMOOTH, ARRAYS["weights1"]], fr=4, bits=14)
    spectra = dct(SMOOTH, norm="ortho")
    spectra[:, 6:] = spectra[:, 6:].mean(axis=1, keepdims=True)
    errors = idct(spectra, norm="ortho") - SMOOTH
    hidden, output = done.losses
    assert (hidden.kept, output.kept, done.dense_bits) == (6, 4, 14 * (96 + 12))
    assert hidden.rms_error == pytest.approx(np.sqrt(np.mean(errors**2)), rel=0.01)
    assert hidden.largest_error == pytest.approx(abs(errors).max(), rel=0.02)
    assert output.largest_error < 0.01
    fixed, words, means = 2 * 21 * 32 + 7 * 32, 14 * (4 * 6 + 4 * 4), 4 * (14 + 6)
    assert fixed + words <= done.stored_bits <= fixed + words + means + 32


def test_small_weights_keep_their_precision():
    (loss,) = compress_network([SMOOTH / 100], fr=1).losses
    assert loss.rms_error < 0.01 * loss.spread


def test_delays_that_are_all_equal_are_not_stored():
    plain, equal = (compress_network([SMOOTH], [d], fr=4) for d in (3, np.full((4, 24), 3)))
    assert (equal.stored_bits, equal.network.layers[0].source.delays) == (plain.stored_bits, 3)


def test_the_saved_model_takes_spike_times_and_passes_on_the_rtl(compress):
    done = compress(ARRAYS, "--fr", "4", "--image", "2x12", "--lanes", "2", "-o", "m.npz")
    assert re.findall(r"layer \d \w+", done.stdout) == [
        *("layer 0 weights", "layer 0 delays", "layer 1 weights")
    ]
    model, ms = load("m.npz"), RNG.uniform(60, 99, (6, 24))
    assert f"{model.model_.stored_bits(model.build()):,}, the whole" in done.stdout
    ms[0, :3], ms[1, :9] = 0, np.nan
    assert (model.samples(np.nan_to_num(ms, nan=-1))["times"] == spike_times(ms)).all()
    pd.DataFrame(ms).fillna(-1).to_csv("times.csv", index=False, header=False)
    report = json.loads(CliRunner().invoke(app, ["verify", "m.npz", "times.csv", "--json"]).stdout)
    assert (report["samples"], report["passed"]) == (6, True)


def test_other_arrays_are_not_replaced_by_the_model(compress):
    np.savez("other.npz", weights=SMOOTH)
    with pytest.raises(InputError, match="would overwrite"):
        compress(ARRAYS, "--fr", "4", "-o", "other.npz")
    assert (np.load("other.npz")["weights"] == SMOOTH).all()


def test_names_are_read_as_people_write_them(compress):
    names = ["Weight_1", "DELAYS 1", "biases1", "weights.2", "delay-2"]
    renamed = dict(reversed(list(zip(names, ARRAYS.values(), strict=True))))
    assert compress(renamed, "--fr", "4").stdout == compress(ARRAYS, "--fr", "4").stdout


def test_it_warns_only_when_much_is_lost(compress):
    assert "warning" in compress({"weights": RNG.normal(size=(4, 24))}, "--fr", "4").stderr
    assert compress({"weights": SMOOTH}, "--fr", "4").stderr == ""


@pytest.mark.parametrize(
    ("changes", "words", "message"),
    [
        ({"gains0": [1]}, "", "has an array 'gains0'"),
        ({"weight_0": SMOOTH}, "", "twice"),
        ({"bias7": [1]}, "", "no weights for layer 7"),
        ({"bias0": ["a"]}, "", "does not hold real numbers"),
        ({"bias0": np.array([{}])}, "", "is no file of numpy.savez"),
        ({"bias0": [1, 2]}, "", "layer 0: the bias has shape"),
        ({"delays0": SMOOTH.T}, "", "layer 0: the delays have shape"),
        ({"weights1": np.ones((4, 3))}, "", "a layer of 4 neurons feeds one of 3"),
        ({"weights1": np.full((3, 4), np.nan)}, "", "layer 1: a weight or a delay is nan"),
        ({"weights0": np.ones((2, 2, 2))}, "", r"must be \[neuron, synapse\]"),
        ({}, "--fr 2 --fr 2", "fr is for 3 layers"),
        ({}, "--bits 40", "bits is 40"),
        ({}, "-o net.npz", "would overwrite"),
    ],
)
def test_wrong_input_is_named(compress, changes, words, message):
    with pytest.raises(InputError, match=message):
        compress(ARRAYS | changes, "--fr", "4", *words.split())
