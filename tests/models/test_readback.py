from copy import deepcopy
from functools import cache

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.utils import shuffle

import neurocores as nc
from model_files import saved
from neurocores.dump import DumpLayout, model_id
from neurocores.errors import InputError
from neurocores.readback import learnt_addresses, with_learnt

X, Y = shuffle(*load_iris(return_X_y=True), random_state=0)
OLD, NEW = slice(60), slice(60, None)
DRIFTED = X[NEW] * [1.1, 0.8, 1, 1.2]
CASES = {
    "lvq": ("LVQClassifier", {"epochs": 1}),
    "narrow lvq1": ("LVQClassifier", {"epochs": 1, "rule": "lvq1", "width": 9}),
    "reserved lvq": ("LVQClassifier", {"epochs": 1, "reserve": 2}),
    "art1": ("ART1", {"vigilance": 0.8}),
    "plain art1": ("ART1", {"vigilance": 0.9, "complement": False, "levels": 5}),
    "full art1": ("ART1", {"vigilance": 0.75, "categories": 12}),
    "artmap": ("ARTMAPClassifier", {}),
    "reserved artmap": ("ARTMAPClassifier", {"reserve": 2}),
    "mlp": ("MLPClassifier", {"epochs": 2, "hidden": (5, 3), "weight_w": 20}),
    "reserved mlp": ("MLPClassifier", {"epochs": 2, "hidden": 3, "reserve": 2}),
    "regressor": ("MLPRegressor", {"epochs": 2, "hidden": 3, "weight_w": 12}),
}

IDS = {"LvqModel": b"LVQ ", "Art1Model": b"ART1", "MlpModel": b"MLP "}


@cache
def fitted(case):
    name, settings = CASES[case]
    rows = Y[OLD] != settings.get("reserve")
    return getattr(nc, name)(**settings).fit(X[OLD][rows], Y[OLD][rows])


def core_after(estimator):
    """Return all words of a core that has learnt from the drifted rows, and its results."""
    model, build = deepcopy(estimator.model_), estimator.build()
    model.learning = True
    labels = estimator.target_codes(Y[NEW]) if hasattr(estimator, "target_codes") else Y[NEW]
    codes = estimator.scaling_.codes(DRIFTED)
    results = model.answer(estimator.frames(codes, None if type(estimator) is nc.ART1 else labels))
    stale = dict.fromkeys(model.learnt_addresses(build), 0xDEADBEEF)  # from an earlier model
    formats = {address(estimator, f"built.{k.lower()}"): build.values()[k] for k in model.formats}
    identity = {0: int.from_bytes(IDS[type(model).__name__])} | formats
    return identity | stale | model.image(build), results


def address(estimator, register):
    return estimator.model_.registers()[register].address


@pytest.mark.parametrize("deployed", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_the_words_give_the_file_of_partial_fit(case, deployed, tmp_path):
    estimator = deepcopy(fitted(case))
    if deployed:  # as `train --like` leaves it
        sizes = [each for each in estimator.model_.sizes if each not in ("LEARN", "TARGETS")]
        built = estimator.build().values()
        larger = {name: 1 if name == "COMPLEMENT" else built[name] + 1 for name in sizes}
        estimator.use_build(estimator.build().with_values(larger | {"LANES": 3}))
    before = saved(estimator, tmp_path)
    words, results = core_after(estimator)
    assert sorted(words) == learnt_addresses(estimator)
    learnt = with_learnt(estimator, words, results)
    expected = deepcopy(estimator).partial_fit(DRIFTED, Y[NEW])
    assert before == saved(estimator, tmp_path) != saved(expected, tmp_path)
    assert saved(learnt, tmp_path) == saved(expected, tmp_path)
    for each in (learnt, expected):
        each.partial_fit(X[OLD], Y[OLD])
    assert saved(learnt, tmp_path) == saved(expected, tmp_path)
    assert before == saved(estimator, tmp_path)


@pytest.mark.parametrize(("case", "is_full"), [("art1", False), ("full art1", True)])
def test_without_results_art_has_no_labels_and_is_out_of_categories_if_full(case, is_full):
    assert not fitted(case).out_of_categories_
    learnt = with_learnt(fitted(case), core_after(fitted(case))[0])
    assert (learnt.labels_.tolist(), learnt.out_of_categories_) == ([], is_full)


@pytest.mark.parametrize(
    ("case", "register", "word", "name", "value"),
    [
        ("lvq", "learning", 0x301, "step", 3),
        ("lvq", "learning", 0x301, "margin", False),
        ("mlp", "learning", 0xB00, "rate", 11),
        ("art1", "settings.vigilance", 0x10000, "vigilance", 0x10000),
    ],
)
def test_a_setting_that_the_firmware_changed_is_kept(case, register, word, name, value):
    words = core_after(fitted(case))[0] | {address(fitted(case), register): word}
    model = with_learnt(fitted(case), words).model_
    assert (getattr(model, name), model.learning) == (value, False)


@pytest.mark.parametrize("case", CASES)
def test_the_words_of_every_other_model_are_refused(case):
    for other in CASES.keys() - {case}:
        with pytest.raises(InputError, match="not those of this model"):
            with_learnt(fitted(case), core_after(fitted(other))[0])


@pytest.mark.parametrize(
    ("case", "where", "change", "said"),
    [
        ("lvq", "shell.id", lambda _: 0x4D4C5020, "shell.id is 0x4d4c5020, and should be 0x4c56"),
        ("lvq", "built.width", lambda _: 12, "built.width is 0xc, and should be 0x10"),
        ("lvq", "shape", lambda word: word + 1, "register shape is"),
        ("lvq", 0x1004, lambda word: word + 1, r"\(labels: prototype 1\) is"),
        ("lvq", 0x401008, lambda word: word | 1 << 16, "prototype 1, dimension 2"),
        ("lvq", 0x401008, None, r"dimension 2\) is missing"),
        ("lvq", "shape", None, "shape is missing"),
        ("mlp", "layer[1]", lambda word: word ^ 1 << 16, r"layer\[1\] is"),
        ("artmap", "settings.committed", lambda _: 1, "1 of 128 categories are in use"),
        ("artmap", "settings.committed", lambda _: 129, "129 of 128"),
        ("artmap", "settings.categories", lambda _: 129, "CATEGORIES is 128"),
        ("artmap", "settings.vigilance", lambda _: 0x10001, "vigilance is 65537"),
        ("artmap", "settings.mode", lambda word: word ^ 2, "settings.mode is"),
        ("artmap", 0x40100, lambda word: word ^ 1, "category 1 is not one"),
        ("artmap", 0x80104, lambda _: 0xFFFFFFFF, "category 1 is not one"),
    ],
)
def test_an_inconsistent_word_is_named(case, where, change, said):
    words = core_after(fitted(case))[0]
    at = address(fitted(case), where) if isinstance(where, str) else where
    word = words.pop(at)
    with pytest.raises(InputError, match=said):
        with_learnt(fitted(case), words | ({at: change(word)} if change else {}))


def test_a_new_category_must_have_one_of_the_classes():
    estimator = fitted("artmap")
    words = core_after(estimator)[0]
    last = 0x40000 + 0x100 * (words[address(estimator, "settings.committed")] - 1)
    with pytest.raises(InputError, match="label 3, and there are 3 classes"):
        with_learnt(estimator, words | {last: words[last] | 3})


def test_a_core_that_does_not_learn_is_refused():
    estimator = nc.ELMClassifier(neurons=3).fit(X, Y)
    for call in (lambda: learnt_addresses(estimator), lambda: with_learnt(estimator, {})):
        with pytest.raises(InputError, match="ELMClassifier does not learn"):
            call()


@pytest.mark.parametrize("case", CASES)
def test_a_dump_has_every_address_in_a_few_blocks(case):
    blocks = DumpLayout.of(fitted(case)).blocks
    covered = [
        block.address + row * block.stride + 4 * word
        for block in blocks
        for row, word in np.ndindex(block.rows, block.words)
    ]
    assert covered == learnt_addresses(fitted(case))
    assert len(blocks) <= 6


def test_the_id_is_that_of_the_words_and_their_meaning_in_any_build(tmp_path):
    estimator = deepcopy(fitted("lvq"))
    estimator.use_build(estimator.build().with_values({"PROTOTYPES": 99, "LANES": 4}))
    nc.save(estimator, tmp_path / "model.npz")
    assert model_id(nc.load(tmp_path / "model.npz")) == model_id(fitted("lvq"))
    ids = {model_id(estimator)}
    for array in (estimator.classes_, estimator.scaling_.high, estimator.model_.prototypes[0]):
        array[-1] += 1
        ids.add(model_id(estimator))
    assert len(ids) == 4
