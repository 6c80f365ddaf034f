"""The model file. Those in tests/data/model_v* are never written again: they stand for users'."""

import json
import os
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_regressor
from sklearn.datasets import load_iris

from neurocores import ESTIMATORS, estimator_class, load, modelfile, save
from neurocores.errors import InputError

KEPT = sorted((Path(__file__).parents[1] / "data").glob("model_v*/*.npz"))
IRIS = load_iris(as_frame=True)
estimators = pytest.mark.parametrize("name", ESTIMATORS)


def fit(name):
    estimator = estimator_class(name)(lanes=2)
    small = {"epochs": 2, "hidden": (4, 3), "neurons": 8}
    estimator.set_params(**{k: v for k, v in small.items() if k in estimator.get_params()})
    if name == "ReSNNClassifier":
        estimator.set_params(hidden=5, image=(2, 2), fr=1.3)
    labels = np.array(["été", "b", "c"], dtype=object)[IRIS.target]
    return estimator.fit(IRIS.data, IRIS.target / 3 if is_regressor(estimator) else labels)


fitted = cache(fit)


def image(estimator):
    return estimator.model_.image(estimator.build())


@pytest.fixture
def path(tmp_path):
    save(fitted("LVQClassifier"), tmp_path / "mine.npz")
    return tmp_path / "mine.npz"


def rewrite(path, change):
    arrays = dict(np.load(path))
    header = json.loads(str(arrays.pop("header")))
    change(header)
    np.savez(path, header=json.dumps(header), **arrays)


def refused(path, cause=""):
    with pytest.raises(InputError, match=rf"mine\.npz is damaged, or is no neurocores.*{cause}"):
        load(path)


@estimators
def test_a_loaded_model_is_the_saved_one(tmp_path, name):
    save(before := fitted(name), tmp_path / "m.npz")
    after = load(tmp_path / "m.npz")
    assert (type(after), after.get_params()) == (type(before), before.get_params())
    assert (vars(after).keys(), image(after)) == (vars(before).keys(), image(before))
    assert after.feature_names_in_.tolist() == list(IRIS.data)
    assert after.predict(IRIS.data * 1.1).tolist() == before.predict(IRIS.data * 1.1).tolist()


@estimators
def test_the_same_seed_gives_the_same_bytes_at_any_time(tmp_path, monkeypatch, name):
    save(fitted(name), tmp_path / "a")
    monkeypatch.setattr("time.time", lambda: 1e9)
    save(fit(name), tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("kept", KEPT, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_kept_file_of_each_version_still_predicts_the_same(kept):
    model, exact = load(kept), {"ELMRegressor": float, "MLPRegressor": float}
    table = pd.read_csv(kept.with_name("expected.csv"), converters=exact)
    assert f"model_v{json.loads(str(np.load(kept)['header']))['version']}" == kept.parent.name
    assert model.predict(table[model.feature_names_in_]).tolist() == table[kept.stem].tolist()


def test_a_failed_write_leaves_the_old_file_and_no_other(path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"cannot write .*mine\.npz: No space left"):
        save(fitted("ART1"), path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_link_is_followed_and_a_pipe_is_not_replaced(path):
    (link := path.with_name("link")).symlink_to(path)
    save(fitted("ART1"), link)
    assert (link.is_symlink(), type(load(path)).__name__) == (True, "ART1")
    os.mkfifo(pipe := path.with_name("pipe"))
    with pytest.raises(InputError, match="not a file"):
        save(fitted("ART1"), pipe)


OTHER_FILES = {
    "text": lambda path: path.write_text("a,b\n1,2\n"),
    "arrays": lambda path: np.savez(path, weights=np.eye(2)),
    "arrays with a header": lambda path: np.savez(path, header=["a", "b"]),
    "another format": lambda path: rewrite(path, lambda header: header.update(format="other")),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:200]),
}


@pytest.mark.parametrize("write", OTHER_FILES.values(), ids=OTHER_FILES)
def test_a_file_of_another_kind_is_never_replaced(path, write):
    write(path)
    before = path.read_bytes()
    (link := path.with_name("link.npz")).symlink_to(path)
    for name in (path, link):
        with pytest.raises(InputError, match="would overwrite a file that is no neurocores model"):
            modelfile.check_writable(name)
        with pytest.raises(InputError, match="would overwrite a file that is no neurocores model"):
            save(fitted("ART1"), name)
    assert path.read_bytes() == before


def test_a_model_of_a_newer_version_and_an_empty_file_are_replaced(path):
    rewrite(path, lambda header: header.update(version=4, estimator="Unheard"))
    (empty := path.with_name("empty")).touch()
    for name in (path, empty):
        save(fitted("ART1"), name)
        assert type(load(name)).__name__ == "ART1"


def test_a_truncated_file_is_refused(path):
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 97), len(whole) - 1]:
        path.write_bytes(whole[:length])
        refused(path)


def test_a_flipped_bit_is_refused_or_changes_nothing(path):
    """Some bits of a zip file, such as those of its dates, mean nothing."""
    whole, again, refusals = path.read_bytes(), path.with_name("again"), []
    places = range(0, len(whole), 5)
    for at in places:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ (1 << (at % 8))]) + whole[at + 1 :])
        try:
            save(load(path), again)
        except InputError as error:
            refusals.append(str(error))
        else:
            assert again.read_bytes() == whole
    assert len(refusals) > len(places) / 2
    assert all("mine.npz is damaged" in each and "\n" not in each for each in refusals)


def test_a_pickle_is_refused_and_never_run(path):
    class Trace:
        def __reduce__(self):
            return os.mkdir, (str(path.with_name("ran")),)

    np.savez(path, **np.load(path), more=np.array([Trace()]))
    refused(path, "pickle")
    path.write_bytes(pickle.dumps(Trace()))
    refused(path)
    assert not path.with_name("ran").exists()


def test_a_foreign_or_missing_file_is_refused(path):
    np.savez(path, weights=np.eye(2))
    refused(path, "lacks 'header'")
    path.write_text("a,b\n1,2\n")
    refused(path)
    path.unlink()
    with pytest.raises(InputError, match=r"cannot read .*mine\.npz"):
        load(path)


def test_a_newer_file_is_refused_with_its_version(path):
    rewrite(path, lambda header: header.update(version=4, estimator="Unheard"))
    with pytest.raises(InputError, match=r"mine\.npz has format version 4.*upgrade"):
        load(path)


def test_a_file_that_unpacks_too_large_is_refused(path, monkeypatch):
    monkeypatch.setattr(modelfile, "MAX_BYTES", 100)
    refused(path, "unpacks to more than")


def scaling(header):
    return header["state"]["scaling_"]["fields"]


def first_column(header):
    return header["state"]["encoding_"]["fields"]["columns"][0]["fields"]


DISAGREEMENTS = {
    "format": lambda header: header.update(format="other"),
    "estimator": lambda header: header.update(estimator="Other"),
    "parameter": lambda header: header["parameters"].update(lanes=0),
    "method": lambda header: header["state"].update(predict=1),
    "no model": lambda header: header["state"].pop("model_"),
    "features": lambda header: header["state"].update(n_features_in_=3),
    "kind": lambda header: first_column(header).update(kind="other"),
    "fill": lambda header: first_column(header).update(fill=float("nan")),
    "categories": lambda header: first_column(header).update(kind="category", categories=[*"ab"]),
    "target": lambda header: header["state"].update(target_at_=5),
    "range": lambda header: scaling(header).update(
        low=scaling(header)["high"], high=scaling(header)["low"]
    ),
}


@pytest.mark.parametrize("change", DISAGREEMENTS.values(), ids=DISAGREEMENTS)
def test_a_file_whose_parts_disagree_is_refused(path, change):
    rewrite(path, lambda header: None)
    load(path)
    rewrite(path, change)
    refused(path)
