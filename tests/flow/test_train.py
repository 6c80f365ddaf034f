"""`neurocores train` and `predict`."""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris
from sklearn.neighbors import KNeighborsClassifier

from neurocores import ESTIMATORS, ELMRegressor, estimator_class, load, save
from neurocores.holdout import hold_out
from neurocores_flow import cli
from neurocores_flow.data import Rows
from neurocores_flow.training import choice, fitting

# Settings that shorten a core's training. Any other core trains with its defaults.
QUICK = dict.fromkeys(ESTIMATORS.values(), "") | {
    "resnn": "--set fr=1 --set hidden=16",
    "lvq": "--set epochs=3",
}
cores = pytest.mark.parametrize("core", QUICK)


@dataclass(frozen=True)
class Done:
    status: int
    out: str
    err: str

    def line(self, heading):
        return re.search(rf"^{heading} +(.*)$", self.out, re.MULTILINE)[1]

    def score(self, heading="held out"):
        return float(self.line(heading).split()[1])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in a folder with iris.csv."""
    monkeypatch.chdir(tmp_path)
    iris = load_iris()
    write(iris.data, iris.target_names[iris.target], "iris.csv")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["neurocores", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        done = Done(stop.value.code, *capsys.readouterr())
        assert done.status == status, done.err
        return done

    return run


def write(features, target, name="t.csv"):
    pd.DataFrame(features).add_prefix("x").assign(kind=target).to_csv(name, index=False)


def blobs(counts, features=3):
    labels = np.repeat(np.arange(len(counts)), counts)
    noise = np.random.default_rng(0).normal(size=(len(labels), features))
    return noise + 8 * np.eye(features)[labels], labels


@cores
def test_train_reports_saves_a_model_of_all_rows_and_predict_runs_it(run, core):
    done = run(f"train {core} iris.csv -o m.npz --set lanes=2 {QUICK[core]}")
    assert done.err == ""
    assert 0.85 < done.score() < 1
    assert 0.9 < done.score("baseline") < 1
    model, iris = load("m.npz"), pd.read_csv("iris.csv")
    assert done.line("stored bits") == f"{model.model_.stored_bits(model.build()):,}"
    assert re.match(f"nc_{core} .*LANES=2", done.line("core"))
    again = type(model)(**model.get_params()).fit(iris.iloc[:, :-1], iris.kind)
    assert again.model_.image(again.build()) == model.model_.image(model.build())
    iris.iloc[:, ::-1].rename(columns=str.upper).to_csv("other.csv", index=False, sep=";")
    expected = again.predict(iris.iloc[:, :-1])
    assert run("predict m.npz other.csv").out.splitlines() == ["kind", *expected]


@cores
def test_the_seed_decides_the_file(run, core):
    write(*blobs([8, 8]))
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        run(f"train {core} t.csv -o {name} --seed {seed} {QUICK[core]}")
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()


def test_elm_regresses_a_quantity_and_the_task_overrides(run):
    features, target = load_diabetes(return_X_y=True)
    write(features, target)
    done = run("train elm t.csv -o m.npz")
    assert done.line("task") == "regression of 'kind', from 25 to 346"
    assert "--task classify" in done.err
    assert 0.3 < done.score() < 0.7
    assert 0.3 < done.score("baseline") < 0.7
    printed = run("predict m.npz t.csv").out.split()[1:]
    assert list(map(float, printed)) == load("m.npz").predict(features).tolist()
    write(*blobs([8, 8, 8]))
    assert run("train elm t.csv -o m.npz").line("task").startswith("classification")
    assert run("train elm t.csv -o m.npz --task regress").line("task").startswith("regression")


def test_art1_clusters_with_no_target(run):
    pd.DataFrame([[1, 1, 0, 0], [0, 0, 1, 1]] * 2, columns=[*"abcd"]).to_csv("t.csv", index=False)
    assert "into 2 clusters" in run("train art1 t.csv -o m.npz --target none").line("task")
    assert run("predict m.npz t.csv").out.split() == ["cluster", *"0101"]


def test_a_table_with_no_header_keeps_the_place_of_its_target(run):
    Path("t.csv").write_text("5,0.5,9\n7,8.5,1\n" * 4)
    run("train art1 t.csv -o m.npz --target 1")
    Path("bare.csv").write_text("8.5,1\n")
    assert run("predict m.npz t.csv").out.split() == ["label", *"57" * 4]
    assert run("predict m.npz bare.csv").out.split() == ["label", "7"]


def test_set_takes_tuples_words_and_none(run):
    write(*blobs([2, 2]))
    settings = "--set hidden=16,8 --set ACTIVATION=relu --set epochs=None --set epochs=1"
    done = run(f"train mlp t.csv -o m.npz {settings}")
    model = load("m.npz")
    assert (model.hidden, model.activation, model.epochs) == ((16, 8), "relu", 1)
    assert "hidden=16,8" in done.line("estimator")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("resnn iris.csv --set fr=5", "fr is 5; it must be a number from 1 to 4"),
        ("resnn iris.csv --set image=3x3", "9 pixels, but there are 4 inputs"),
        ("resnn iris.csv --set image=big", "give its rows and columns"),
        ("svm iris.csv", f"no core 'svm'; choose from {', '.join(sorted(QUICK))}"),
        ("lvq t.csv", "'kind', looks continuous, and lvq does not regress; train elm or mlp"),
        ("lvq iris.csv --task regress", "lvq does not regress; train elm or mlp"),
        ("lvq iris.csv --target none", "lvq does not cluster; train art1"),
        ("art1 iris.csv --target none --task classify", "needs a target"),
        ("lvq iris.csv --set size=3", "no parameter 'size'; choose from balance, epochs, lanes"),
        ("elm iris.csv --reserve new", "--reserve is for the classifiers of art1, lvq, mlp"),
        ("lvq iris.csv --reserve ' '", "a reserved class needs a name"),
        ("lvq iris.csv --set lanes", "write lanes=VALUE"),
        ("lvq iris.csv --set lanes=0", "lanes is 0"),
        ("lvq iris.csv --set lanes=true", "lanes is True"),
        ("lvq iris.csv --set whole_range=2", "whole_range is 2"),
        ("lvq iris.csv --set width=wide", "width is 'wide'"),
        ("mlp iris.csv --set hidden=4,x", "hidden is"),
        ("lvq iris.csv --set random_state=1", "--seed"),
        ("lvq iris.csv --decimal x", "--decimal is 'x'"),
        ("lvq t.csv --target x1 --set epochs=100000", "the maximum is 20,000,000"),
        ("lvq t.csv --target x2", "'0' in every row"),
        ("lvq one.csv", "one row"),
        ("lvq flat.csv", "every feature is constant"),
        ("lvq absent.csv", "cannot read absent.csv"),
    ],
)
def test_wrong_use_is_one_line_and_no_file(run, words, message):
    write({0: np.arange(300) / 2, 1: np.arange(300) % 2, 2: 0}, np.arange(300) / 8)
    write([[1]], "p", "one.csv")
    write([[1], [1]], ["p", "q"], "flat.csv")
    done = run(f"train {words} -o m.npz", status=2)
    assert message in done.err
    assert (done.out, done.err.count("\n"), Path("m.npz").exists()) == ("", 1, False)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("iris.csv", "no neurocores model"),
        ("link.npz", "no neurocores model"),
        ("test.csv", "named like a table"),
        ("absent/m.npz", "cannot write absent/m.npz"),
        (".", "is a folder"),
    ],
)
def test_the_output_is_checked_before_training(run, monkeypatch, output, message):
    Path("link.npz").symlink_to("iris.csv")
    before = Path("iris.csv").read_bytes()
    monkeypatch.delattr(fitting, "train")
    assert message in run(f"train elm iris.csv -o {output}", status=2).err
    assert Path("iris.csv").read_bytes() == before


def test_the_next_command_survives_a_shell(run):
    Path("iris.csv").rename("it's $x.csv")
    done = run("""train art1 "it's $x.csv" -o './-a b.npz' --header""")
    words = ["neurocores", "verify", "./-a b.npz", "it's $x.csv", "--header"]
    assert shlex.split(done.line("next")) == words


def test_a_model_of_noise_is_called_no_better_than_guessing(run):
    random = np.random.default_rng(0)
    for core, target in [("art1", random.integers(0, 2, 200)), ("elm", random.normal(size=200))]:
        write(random.normal(size=(200, 4)), target)
        done = run(f"train {core} t.csv -o m.npz")
        assert "no better than guessing" in done.err
        assert done.score() < done.score("constant") + 0.1


def test_running_out_of_categories_is_reported(run):
    assert "ran out of categories at 3" in run("train art1 iris.csv -o m --set categories=3").err


def test_a_class_that_is_never_found_and_a_weak_model_are_reported(run):
    features, labels = blobs([40, 40, 2])
    features[-2:] = features[[0, 40]]
    write(features, labels)
    assert "no held-out row of these classes right: '2'" in run("train elm t.csv -o m").err
    assert "far behind the baseline" in run("train art1 iris.csv -o m --set levels=2").err


@cores
def test_few_rows_a_class_of_one_and_extreme_scales(run, core):
    features, labels = blobs([9, 6, 1])
    write(np.c_[features * [1e-200, 1e300, 1], np.ones(16)], labels)
    done = run(f"train {core} t.csv -o m.npz")
    assert done.score() > 0.9
    assert "on 15 rows" in done.line("held out")
    assert "one row are learnt, but not scored: '2'" in done.err
    assert "constant, so of no use to the model: 'x3'" in done.err
    assert run("predict m.npz t.csv").out.split()[1:] == list(map(str, labels))


def test_a_clock_does_not_score_and_predict_answers_rows_with_gaps(run):
    noise = np.random.default_rng(0).normal(size=90)
    table = {"ms": np.arange(90) * 16, "x": noise, "site": [*"ab"] * 45, "y": np.arange(90) // 30}
    pd.DataFrame(table).to_csv("t.csv", index=False)
    done = run("train elm t.csv -o m.npz")
    assert "no better than guessing" in done.err
    assert done.line("held out").endswith("in 5 blocks of each class's time")
    Path("new.csv").write_text("x,site,y\n1,a,0\n?,c,\n,,1\n")
    assert len(run("predict m.npz new.csv").out.splitlines()) == 1 + 3
    assert run("train elm t.csv -o m.npz --keep ms --drop x --drop site").score() > 0.7
    run("train elm t.csv -o new.npz --like m.npz")
    assert load("new.npz").feature_names_in_.tolist() == ["ms"]


@pytest.mark.parametrize("header", [True, False])
def test_like_keeps_the_old_target_and_task(run, header):
    x = np.random.default_rng(0).normal(size=60).round(3)
    table = pd.DataFrame({"level": (x > 0) + 1 * (x > 1), "x": x, "side": [*"ab"] * 30})
    table.to_csv("t.csv", index=False, header=header)
    for core, options in (("elm", "1 --task regress"), ("art1", "1"), ("art1", "none")):
        first = run(f"train {core} t.csv -o old.npz --target {options}")
        assert run(f"train {core} t.csv -o new.npz --like old.npz").line("task") == first.line(
            "task"
        )


def test_like_gives_a_classifier_for_the_core_of_a_clusterer(run):
    run("train art1 iris.csv -o old.npz --target none --drop 5 --set categories=64")
    assert run("train art1 iris.csv -o new.npz --like old.npz --target 5").score() > 0.8
    assert load("new.npz").build() == load("old.npz").build()


def test_a_reserved_label_is_the_same_class_in_any_spelling(run):
    for labels, classes in (([0.0, 1.0], ["0.0", "1.0", "2.0"]), ([0, 1], [0, 1, 2])):
        pd.DataFrame({"x": [0.5, 1.5], "y": labels}).to_csv("t.csv", index=False)
        run("train art1 t.csv -o m.npz --reserve 1 --reserve 2.0")
        assert load("m.npz").classes_.tolist() == classes


def test_too_few_rows_give_a_model_and_no_score(run):
    write(np.c_[np.eye(10), np.arange(10)], np.arange(10))
    done = run("train art1 t.csv -o m.npz")
    assert done.line("held out").startswith("no score")
    assert "left out, as a row counter: 'x10'" in done.err


def test_outliers_saturate_only_where_that_scores_better(run):
    features, labels = blobs([30, 30, 30])
    features[[0, 1, 30, 31, 60, 61], [0, 0, 1, 1, 2, 2]] = 1e6
    write(features, labels)
    whole, done = run("train art1 t.csv -o m --whole-range"), run("train art1 t.csv -o m")
    assert whole.score() < 0.6 < 0.95 < done.score()
    assert "outliers saturate" in done.err
    assert load("m").scaling_.high.max() < 100
    tail = np.exp(2 * np.random.default_rng(0).normal(size=(400, 1)))
    write(tail, tail[:, 0])
    assert "saturate" not in run("train elm t.csv -o m").err
    assert load("m").scaling_.high == tail.max()


@cores
def test_fit_in_python_treats_outliers_as_train_does(run, core):
    features, labels = blobs([12, 12, 12])
    features = features.round(3)
    features[[0, 12], [1, 2]] = -9999
    write(features, labels)
    assert "outliers saturate" in run(f"train {core} t.csv -o m.npz {QUICK[core]}").err
    model, table = load("m.npz"), pd.read_csv("t.csv")
    again = type(model)(**model.get_params()).fit(table.iloc[:, :-1], table.kind)
    assert again.model_.image(again.build()) == model.model_.image(model.build())
    assert again.samples(table.iloc[:, :-1]).tobytes() == model.samples(features).tobytes()


@cores
@pytest.mark.parametrize(
    ("fault", "message"), [("lost", "has lost classes"), ("noisy", "where a fit that had not seen")]
)
def test_a_final_fit_that_is_worse_than_its_score_is_not_saved(
    run, monkeypatch, core, fault, message
):
    write(*blobs([15, 15, 15]))
    kind = type(choice.estimator_of(core, choice.CLASSIFIER))
    fit = kind._fit

    def faulty(self, features, labels):
        if len(labels) == 45:  # all rows
            labels = labels.copy()
            if fault == "lost":
                features, labels[labels == 2] = features.copy(), [2] + [1] * 14
                features[30] = -features[30]
            else:
                labels = np.where(features[:, 0] + features[:, 1] > 8, 1 - labels, labels) % 3
        fit(self, features, labels)

    monkeypatch.setattr(kind, "_fit", faulty)
    assert message in run(f"train {core} t.csv -o m.npz {QUICK[core]}", status=1).err
    assert not Path("m.npz").exists()


@cores
def test_like_gives_a_model_for_the_old_build_or_says_why_not(run, core):
    others = {"resnn": "bits=3", "art1": "levels=8", "mlp": "weight_w=14", "bnn": "hidden=60"}
    other = others.get(core, "width=10")
    run(f"train {core} iris.csv -o old.npz --set lanes=2 --set {other} {QUICK[core]}")
    write(*blobs([10, 10]))
    assert run(f"train {core} t.csv -o new.npz --like old.npz").score() > 0.8
    old, new = load("old.npz"), load("new.npz")
    assert new.build() == old.build()
    assert new.model_.image(old.build())
    refused = run(f"train {core} t.csv -o no.npz --like old.npz --set lanes=3", status=2)
    assert "lanes is 3, but the core of old.npz has 2" in refused.err
    write(*blobs([10, 10], features=40))
    refused = run(f"train {core} t.csv -o no.npz --like old.npz", status=2)
    assert "does not fit the core of old.npz" in refused.err
    stranger = "elm" if core == "lvq" else "lvq"
    assert f"for nc_{core}" in run(f"train {stranger} t.csv -o no --like old.npz", status=2).err
    assert not Path("no.npz").exists()


@pytest.mark.parametrize(("rows", "held"), [(100, 100), (1000, 200)])
def test_no_held_out_row_is_trained_on(rows, held):
    """Each row's nearest other row has the other class, so only a leak can score."""
    holdout = hold_out(np.arange(rows)[:, None], np.arange(rows) % 2, seed=0)
    assert np.bincount(holdout.truth).tolist() == [held // 2] * 2
    assert holdout.score(holdout.predictions(KNeighborsClassifier(1).fit)) < 0.2


@pytest.mark.parametrize("name", ESTIMATORS)
def test_progress_rises_to_the_end_and_moves_within_a_fit(name):
    features, labels = blobs([700, 700])
    template, shares = estimator_class(name)(), []
    template.set_params(**{"epochs": 1} if "epochs" in template.get_params() else {})
    rows = Rows(features, None if name == "ART1" else labels, np.arange(1400), None, None)
    fitting.train(template, rows, seed=0, on_progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] < (1 if rows.target is None else 0.5)
    assert shares[-1] == 1


def test_predict_prints_labels_as_written_and_no_formula(run):
    labels = ["007", "NA", "EU", "a,b", "é", "-1", "+", "=1+1", "@x", "-A1"]
    write(np.eye(len(labels)), labels)
    Path("t.csv").write_text(Path("t.csv").read_text().replace("kind", "=kind"))
    run("train art1 t.csv -o m.npz")
    expected = ["'=kind", "007", "NA", "EU", '"a,b"', "é", "-1", "+", "'=1+1", "'@x", "'-A1"]
    assert run("predict m.npz t.csv").out.splitlines() == expected


def test_predict_counts_values_outside_the_range_and_saturates_them(run):
    write([[0, 0], [1, 2], [4, 4]], [0.5, 1.5, 3.5])
    run("train elm t.csv -o m.npz")
    write([[-1, 1], [0, 1], [1e300, 1], [4, 1]], "", "new.csv")
    done = run("predict m.npz new.csv")
    _, below, lowest, above, highest = done.out.split()
    assert below == lowest != highest == above
    assert done.err.splitlines()[1:] == ["  x0: 2 of 4 (trained on 0 to 4)"]


def test_predict_gives_a_column_to_each_output_of_a_long_table(run):
    features = np.arange(20_000)[:, None] % 7
    model = ELMRegressor(neurons=8).fit(features[:7], np.c_[features[:7], -features[:7]])
    save(model, "m.npz")
    np.savetxt("t.csv", features, "%d")
    header, *lines = run("predict m.npz t.csv").out.splitlines()
    seven = [f"{first},{second}" for first, second in model.predict(features[:7]).tolist()]
    assert (header, lines) == ("value1,value2", [seven[at] for at in features[:, 0]])


def test_the_real_command_reads_a_pipe_and_leaves_a_closed_one_quietly(run):
    run("train art1 iris.csv -o m.npz")
    command = [Path(sys.executable).with_name("neurocores"), "predict", "m.npz", "/dev/stdin"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        process.stdin.write(Path("iris.csv").read_bytes())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_command_line_starts_without_the_libraries_of_training():
    code = "import sys, neurocores_flow.cli; print({'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_rare_class_is_weighed_and_judged_by_balanced_accuracy(run):
    labels = (np.arange(2000) % 50 == 0).astype(int)
    write(np.random.default_rng(0).normal(size=(2000, 3)) + np.outer(labels, [2, 0, 0]), labels)
    done = run("train elm t.csv -o m.npz")
    recalls = re.fullmatch(r"'0' (\S+) of 392, '1' (\S+) of 8", done.line("recall")).groups()
    common, rare = map(float, recalls)
    assert rare > 0.6
    assert float(done.line("held out").split()[3]) == pytest.approx((common + rare) / 2, abs=0.006)
    assert done.score() < done.score("constant")
    assert float(done.line("baseline").split()[3]) > 0.7
    assert "rare classes count for more" in done.err
    assert "warning" not in done.err
    off = run("train elm t.csv -o m.npz --set balance=false")
    assert "balanced" not in off.out
    assert "no better than guessing" in off.err
    write(np.random.default_rng(0).normal(size=(2000, 3)), labels)
    assert "no better than guessing" in run("train elm t.csv -o m.npz").err


def test_the_recalls_of_many_classes_start_with_the_lowest(run):
    features, labels = blobs([5] * 33, features=33)
    features[-2:] = features[[0, 5]] + 0.01
    write(features, [f"c{each}" for each in labels])
    done = run("train elm t.csv -o m.npz")
    recalls = re.findall(r"'(c\d+)' (\S+) of 5", done.out)
    assert (len(recalls), recalls[0][0]) == (30, "c32")
    assert "and 3 more, none below 1.00" in done.out


@pytest.mark.parametrize("core", ["art1", "lvq", "mlp"])
def test_a_reserved_class_has_room_in_the_core_and_in_a_model_like_it(run, core):
    iris = pd.read_csv("iris.csv")
    iris[50:].to_csv("t.csv", index=False)
    done = run(f"train {core} t.csv -o m.npz --reserve setosa --reserve 007 {QUICK[core]}")
    assert done.line("reserved").startswith("'007', 'setosa': never predicted")
    assert "setosa" not in run("predict m.npz iris.csv").out
    run(f"train {core} iris.csv -o new.npz --like m.npz")
    assert load("new.npz").classes_.tolist() == load("m.npz").classes_.tolist()
    assert "setosa" in run("predict new.npz iris.csv").out


def test_a_detector_from_the_command_line_is_that_from_python(run):
    normal = pd.DataFrame(blobs([200, 200])[0].round(3)).add_prefix("x")
    normal.to_csv("normal.csv", index=False)
    (rows := pd.concat([normal, normal[:5] - 9])).to_csv("t.csv", index=False)
    done = run("train art1 normal.csv --target none --set false_alarms=0.01 -o m.npz")
    detector = estimator_class("ART1")(false_alarms=0.01).fit(normal)
    assert done.line("it chose") == f"vigilance={detector.vigilance_:g}"
    printed = list(map(int, run("predict m.npz t.csv").out.split()[1:]))
    assert printed == detector.predict(rows).tolist()
    assert printed[-5:] == [-1] * 5
    assert printed[:-5].count(-1) <= 4
