import tracemalloc
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import adjusted_rand_score

from neurocores import ART1, ARTMAPClassifier, load, save
from neurocores.art1 import NO_CATEGORY, Art1Model, vigilance_code
from neurocores.art1.fonts import FONTS
from neurocores.art1.reference import ReferenceArt
from neurocores.art1.search import min_overlap
from neurocores.errors import InputError
from neurocores_tb.datasets import split

fonts = pytest.mark.parametrize("font", FONTS.values(), ids=FONTS)


@settings(max_examples=300)
@given(
    arrays(
        np.int64,
        st.tuples(st.integers(1, 25), st.integers(1, 9)),
        elements=st.integers(0, 1),
        fill=st.nothing(),
    ),
    st.integers(0, 16),
    st.integers(1, 8),
    st.booleans(),
    st.booleans(),
)
def test_one_pass_equals_the_sequential_search_in_exact_fractions(
    patterns, sixteenths, categories, complement, supervised
):
    reference = ReferenceArt(categories, Fraction(sixteenths, 16))
    model = Art1Model(
        inputs=patterns.shape[1],
        categories=categories,
        vigilance=vigilance_code(sixteenths / 16),
        complement=complement,
        supervised=supervised,
        learning=True,
    )
    labels = np.arange(len(patterns)) % 3
    samples = model.samples(patterns, labels)
    coded = (np.c_[patterns, 1 - patterns] if complement else patterns).tolist()

    def answers():
        return [None if c == NO_CATEGORY else c for c in model.answer(samples)["category"].tolist()]

    assert answers() == [
        reference.present(pattern, learn=True, label=label if supervised else None)
        for pattern, label in zip(coded, labels.tolist(), strict=True)
    ]
    assert model.templates.tolist() == [node.top_down for node in reference.nodes]
    model.learning = False
    assert answers() == [
        reference.predict(pattern) if supervised else reference.present(pattern, learn=False)
        for pattern in coded
    ]


@fonts
def test_glyphs_stay_apart_in_any_order_with_complement_coding(font):
    for seed in range(20):
        order = np.random.default_rng(seed).permutation(10)
        assert ART1(vigilance=0.9375).fit_predict(font[order]).tolist() == list(range(10))


@pytest.mark.parametrize(
    ("name", "categories"),
    [("round", [0, 1, 0, 0, 2, 3, 3, 4, 0, 0]), ("seven-segment", [0, 0, 1, 1, 1, 2, 2, 0, 1, 1])],
)
def test_glyphs_merge_at_a_low_vigilance_as_the_reference_merges_them(name, categories):
    font, reference = FONTS[name], ReferenceArt(10, Fraction(5, 8))
    exact = [
        reference.present(each, learn=True) for each in np.c_[font, ~font].astype(int).tolist()
    ]
    assert ART1(vigilance=0.625, epochs=1).fit_predict(font).tolist() == exact == categories


def test_art1_finds_separate_blobs():
    truth = np.arange(90) % 3
    X = 10 * np.eye(3)[truth] + np.random.default_rng(0).normal(0, 0.4, (90, 3))
    assert adjusted_rand_score(truth, ART1().fit_predict(X)) == 1


def test_a_full_network_says_so_and_gives_no_category():
    fitted = ART1(vigilance=1, categories=2).fit(np.eye(3))
    assert (fitted.labels_.tolist(), fitted.out_of_categories_) == ([0, 1, -1], True)


@pytest.mark.parametrize(
    ("options", "message"), [({"vigilance": 2}, "vigilance is 2"), ({"levels": 1}, "levels is 1")]
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        ART1(**options).fit([[0.0], [0.5]])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"inputs": 0}, "inputs is 0"),
        ({"vigilance": 0.5}, "vigilance is 0.5"),
        ({"templates": [[1, 0, 1]]}, "row of 2 bits"),
        ({"templates": [[1, 2]]}, "only 0 and 1"),
        ({"templates": np.eye(2)[[0, 1, 0]]}, "3 templates do not fit"),
        ({"templates": np.eye(2), "labels": [0, -1]}, "labels must be"),
    ],
)
def test_a_bad_model_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        Art1Model(**{"inputs": 2, "categories": 2, "vigilance": 0} | fields)


def test_a_decimal_vigilance_passes_a_match_exactly_at_it():
    ones = np.arange(1, 2033)
    for tenths in range(1, 11):
        assert (min_overlap(ones, vigilance_code(tenths / 10)) == -(-ones * tenths // 10)).all()


def test_bits_go_in_as_they_are_and_real_features_as_thermometers():
    bits = ART1(vigilance=1, complement=False, levels=9).fit([[1, 0, 1], [1, 1, 0]])
    assert bits.model_.templates.tolist() == [[1, 0, 1], [1, 1, 0]]
    reals = ART1(vigilance=1, complement=False, levels=4).fit([[10, 3], [20, 1], [40, 0]])
    assert np.unpackbits(reals.samples([[20, 2]])["pattern"], bitorder="little").tolist() == [
        *(1, 0, 0),
        *(1, 1, 0),
        *(0, 0),
    ]


def test_partial_fit_in_pieces_equals_one_stream():
    data = split("digits")
    X, y = data.X_train[:200] > 7, data.y_train[:200]
    whole, pieces = ARTMAPClassifier().partial_fit(X, y), ARTMAPClassifier()
    for at in range(0, 200, 7):
        pieces.partial_fit(X[at : at + 7], y[at : at + 7], classes=range(10))
    assert pieces.model_.image(pieces.build()) == whole.model_.image(whole.build())


def on_the_core(estimator, X, y):
    """Return the image that the exported model holds after learning these rows."""
    model, build = deepcopy(estimator.model_), estimator.build()
    labels = np.searchsorted(estimator.classes_, y) if model.supervised else None
    model.learning = True
    model.answer(estimator.frames(estimator.scaling_.codes(np.asarray(X)), labels))
    model.learning = False
    return build, model.image(build)


def exported(estimator):
    return estimator.build(), estimator.model_.image(estimator.build())


@pytest.mark.parametrize("kind", [ART1, ARTMAPClassifier])
def test_a_default_core_has_spare_capacity_and_partial_fit_has_the_same(tmp_path, kind):
    data = split("wine")
    save(kind().fit(data.X_train[:20], data.y_train[:20]), tmp_path / "m.npz")
    fitted = load(tmp_path / "m.npz")
    before, core = fitted.n_categories_, on_the_core(fitted, data.X_train, data.y_train)
    fitted.partial_fit(data.X_train, data.y_train)
    assert exported(fitted) == core
    assert (fitted.build().categories, fitted.out_of_categories_) == (128, False)
    assert fitted.n_categories_ > before

    noise = np.random.default_rng(0).uniform(fitted.scaling_.low, fitted.scaling_.high, (2000, 13))
    core = on_the_core(fitted, noise, np.arange(2000) % 3)
    with pytest.warns(UserWarning, match="all 128 categories are in use"):
        assert exported(fitted.partial_fit(noise, np.arange(2000) % 3)) == core


@pytest.mark.parametrize(("used", "room"), [(1, 128), (32, 128), (33, 256), (300, 1024)])
def test_the_capacity_grows_with_the_categories_in_use(used, room):
    assert ART1(vigilance=1, epochs=1).fit(np.eye(used)).build().categories == room


def test_a_model_that_starts_from_one_row_of_a_stream_has_full_capacity():
    rows = np.eye(300)
    assert ART1(vigilance=1).partial_fit(rows[:1]).partial_fit(rows[1:]).n_categories_ == 300


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize(("name", "room"), [("ART1", 5), ("ARTMAPClassifier", 11)])
def test_a_stored_full_model_keeps_its_core_until_it_is_given_more_categories(name, room):
    stored = load(Path(__file__).parents[1] / "data" / "model_v1" / f"{name}.npz")
    X, y = np.random.default_rng(0).uniform(-3, 5, (60, 3)), ["hiver", "mars"] * 30
    core = on_the_core(stored, X, y)
    with pytest.warns(UserWarning, match=f"all {room} categories"):
        assert exported(stored.partial_fit(X, y)) == core
    core = on_the_core(stored.set_params(categories=100), X, y)
    assert exported(stored.partial_fit(X, y)) == core
    assert room < stored.n_categories_ < stored.build().categories == 100


def test_a_new_capacity_holds_the_categories_in_use_and_fits_a_deployed_core():
    fitted = ART1(vigilance=1).fit(np.eye(3))
    assert fitted.set_params(categories=2).build().categories == 3
    fitted.use_build(fitted.build().with_values({"CATEGORIES": 5}))
    assert fitted.set_params(categories=9).partial_fit(1 - np.eye(3)).n_categories_ == 5


def test_a_new_vigilance_reaches_the_core_and_partial_fit():
    fitted = ART1(vigilance=0).fit(np.eye(4)[:1]).set_params(vigilance=1)
    assert exported(fitted)[1][0x10C] == 1 << 16
    assert fitted.partial_fit(np.eye(4)).labels_.tolist() == [0, 1, 2, 3]
    with pytest.raises(InputError, match="vigilance is 2"):
        fitted.set_params(vigilance=2)


def test_a_model_of_a_wider_table_can_be_made_to_fit_an_old_build():
    iris, wine = split("iris"), split("wine")
    old = ARTMAPClassifier().fit(iris.X_train, iris.y_train)
    params = old.params_to_fit_build(13, 3)
    assert params == {"categories": 128, "levels": 5}
    new = ARTMAPClassifier(**params).fit(wine.X_train, wine.y_train)
    new.use_build(old.build())
    assert new.build() == old.build()


def test_refused_samples_are_counted_by_cause():
    model = Art1Model(inputs=2, categories=1, vigilance=0, supervised=True, learning=True)
    results = model.answer(model.samples([[1, 0], [1, 0], [0, 1], [0, 1]], [0, 1, 1, 1]))
    assert model.refused(results) == {"no category left": 2, "contradicted by another label": 1}


def test_every_class_of_a_sorted_table_gets_a_category_before_they_run_out():
    X, y = np.random.default_rng(0).normal(size=(100, 8)), np.r_[[0] * 98, 1, 2]
    fitted = ARTMAPClassifier(categories=4).fit(X, y)
    assert fitted.out_of_categories_
    assert set(fitted.model_.labels) == {0, 1, 2}


def test_a_frozen_answer_needs_little_memory():
    rng = np.random.default_rng(0)
    model = Art1Model(
        inputs=64, categories=1024, vigilance=0, templates=rng.random((1024, 64)) < 0.5
    )
    samples = model.samples(rng.random((20_000, 64)) < 0.5)
    tracemalloc.start()
    model.answer(samples)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20e6  # all the overlaps at once would take 160 MB
