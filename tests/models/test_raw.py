# SPDX-License-Identifier: Apache-2.0
"""The scaler's integer model gives the samples that the estimator makes in doubles."""

from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from neurocores import LVQClassifier, MLPClassifier
from neurocores.errors import InputError
from neurocores.raw import FAR_OUTSIDE, MISSING, RawScaler
from neurocores.raw.fit import Range
from neurocores.scaling import Scaling
from raw_models import KINDS, STEPS, fitted, readings, scaler_of, sweep, table_of


@pytest.mark.parametrize("kind", KINDS)
def test_every_raw_value_gives_the_estimators_sample(kind):
    estimator, scaler = fitted(kind), scaler_of(kind)
    raw = sweep(scaler)
    converted, _ = scaler.convert(scaler.samples(raw))
    assert converted.tobytes() == estimator.samples(table_of(scaler, raw)).tobytes()
    scaler.check_fit(scaler.build(estimator.build()))


def test_these_models_have_ties_that_no_line_follows():
    lines = [entry.line for kind in KINDS for entry in scaler_of(kind).entries]
    assert {line.correction for line in lines if line.exceptions} == {-1, 1}


@settings(max_examples=150)
@given(
    top=st.sampled_from([1, 2, 15, 255, 256, 1024, 4094]),
    low=st.integers(-(2**31), 0) | st.integers(-1000, 1000),
    width=st.integers(1, 5000) | st.integers(1, 2**31 - 1001),
    step=st.sampled_from(["1", "0.1", "0.001", "0.3", "2.5", "1e-20", "1e12"]),
    skew=st.sampled_from([0, 0, 0.37]),
)
@example(top=65534, low=0, width=1, step="1", skew=0)
@example(top=65534, low=11, width=2 * 4681, step="0.1", skew=0)
@example(top=65790, low=-1000, width=2**31 - 1001, step="0.001", skew=0)
@example(top=255, low=-(2**31), width=2**32 - 1, step="1", skew=0)
@example(top=1, low=-(2**31), width=2**32 - 2, step="0.1", skew=0)
def test_an_entry_has_the_thresholds_that_a_search_finds(top, low, width, step, skew):
    ends = [float(Decimal(each) * Decimal(step)) for each in (low - skew, low + width + skew)]
    scaling = Scaling(np.array(ends[0]), np.array(ends[1]), 0, top)

    def levels(raw):
        return scaling.codes(np.array([float(each * Decimal(step)) for each in raw.tolist()]))

    sought = np.unique(np.linspace(1, top, 300).astype(int))
    under, over = np.full(len(sought), -(2**31)), np.full(len(sought), 2**31 - 1)
    for _ in range(32):
        middle = (under + over) // 2
        reached = levels(middle) >= sought
        under, over = np.where(reached, under, middle), np.where(reached, middle, over)
    everywhere = low + np.arange(-9, width + 9) if width < 10_000 else []
    raw = np.concatenate([under - 1, under, over, over + 1, everywhere, [-(2**31), 2**31 - 1]])
    raw = raw.astype(int).clip(-(2**31), 2**31 - 1)
    entry = Range(*ends, top, Fraction(step)).entry(0)
    assert entry.levels(raw, top)[0].tolist() == levels(raw).tolist()


def test_the_flag_starts_a_quarter_of_the_range_outside_it():
    estimator, scaler = fitted("LVQClassifier"), scaler_of("LVQClassifier")
    adc = [-66, -65, 700, 3760, 4525, 4526, MISSING]  # trained on 700 to 3760
    raw = np.array([[each, 0, 0, 0, 0] for each in adc] + [[700, 0, 99, 0, 0]])
    results = scaler.answer(estimator.model_, scaler.samples(raw))
    assert results["status"].tolist() == [FAR_OUTSIDE, 0, 0, 0, 0, FAR_OUTSIDE, 0, 0]
    assert estimator.decode(results).tolist() == estimator.predict(table_of(scaler, raw)).tolist()


def test_a_constant_flags_any_other_value_and_a_model_with_no_fills_a_missing_one():
    estimator = LVQClassifier(epochs=1).fit([[0, 7], [100, 7]], [0, 1])
    scaler = RawScaler.of(estimator)
    _, flags = scaler.convert(scaler.samples([[5, 7], [5, 8], [5, 6], [MISSING, 7]]))
    assert flags.tolist() == [False, True, True, True]


@pytest.mark.parametrize("kind", ["LVQClassifier", "ARTMAPClassifier", "MLPRegressor"])
def test_a_tables_rows_and_labels_come_through_their_raw_values(kind):
    estimator, scaler, (X, y) = fitted(kind), scaler_of(kind), readings()
    X.loc[3, "site"] = "elsewhere"
    features = estimator.encoding_.encode_frame(X)
    labels = np.c_[y - 1, -300 * y] if scaler.targets else y
    converted, flags = scaler.convert(scaler.samples(scaler.raw_values(features), labels))
    codes = estimator.scaling_.codes(estimator.encoding_.filled(features))
    assert converted.tobytes() == estimator.frames(codes, labels).tobytes()
    assert not flags.any()


@pytest.mark.parametrize("kind", [LVQClassifier, MLPClassifier])
def test_fractions_need_a_step_and_small_integers_do_not(kind):
    X, y = load_iris(return_X_y=True, as_frame=True)
    X = X.iloc[:, :2].set_axis(["length", "sepal width"], axis=1).assign(door=y % 2, share=y / 2)
    estimator = kind(epochs=1).fit(X, y)
    with pytest.raises(InputError, match="'length', 'sepal width', 'share' holds") as error:
        RawScaler.of(estimator)
    assert "--raw-step length=0.1 --raw-step 'sepal width=0.1' --raw-step share" in str(error.value)
    scaler = RawScaler.of(estimator, {"*": 0.1, "door": 1, "share": "1/2"})
    assert scaler.raw_values(X)[50].tolist() == [70, 32, 1, 1]


def test_a_model_that_has_no_record_of_its_decimals_asks():
    estimator = deepcopy(fitted("LVQClassifier"))
    del estimator.decimals_
    with pytest.raises(InputError, match=r"'door' holds .* may be fractions"):
        RawScaler.of(estimator, STEPS)
    assert RawScaler.of(estimator, STEPS | {"door": 1}).table == scaler_of("LVQClassifier").table


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({"celcius": 0.1}, "no column of numbers named 'celcius'; it has 'adc', 'celsius'"),
        ({"site": 1}, "no column of numbers named 'site'"),
        *(({"adc": bad}, "'adc' has the step") for bad in (0, -1, np.nan, np.inf, "x", "1/0")),
        ({"adc": 1e-9}, "column 'adc'.* does not fit 32 bits; give a larger step"),
        ({"door": 2}, "column 'door'.* fewer than two raw values; give a smaller step"),
    ],
)
def test_a_bad_step_is_refused(steps, message):
    with pytest.raises(InputError, match=message):
        RawScaler.of(fitted("LVQClassifier"), steps)


@pytest.mark.parametrize("raw", [[1] * 5, [[1] * 4], [[0.5] * 5], [[2**31] * 5]])
def test_bad_raw_values_are_refused(raw):
    with pytest.raises(InputError, match="the raw values must be"):
        scaler_of("LVQClassifier").samples(raw)


def test_an_images_pixels_share_the_entries_of_its_channels():
    assert len(scaler_of("planes of bytes").stored_entries) == 3


@pytest.mark.parametrize("kind", ["ART1", "ReSNNClassifier"])
def test_the_requirements_refuse_each_build_that_cannot_hold_the_table(kind):
    scaler = scaler_of(kind)
    registers, smallest = scaler.registers(), scaler.smallest_build()

    def unmet(build):
        words = {registers[f"built.{k.lower()}"].address: v for k, v in build.values().items()}
        words[0] = int.from_bytes(b"SCAL")
        needs = scaler.requirements
        return [each.name for each in needs if not each.low <= words[each.address] <= each.high]

    assert not unmet(smallest)
    assert scaler.image(smallest) == scaler.image(replace(smallest, words=4096, core_bytes=99))
    for each in smallest.parameters():
        less = smallest.values()[each.name] - each.legal.step
        if each.name != "DATA_W" and less in each.legal:
            smaller = smallest.with_values({each.name: less})
            assert unmet(smaller) == [f"scaler {each.name}"]
            with pytest.raises(InputError, match=each.name):
                scaler.image(smaller)
