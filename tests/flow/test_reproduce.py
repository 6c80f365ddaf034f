"""`neurocores reproduce`. Slow experiments run with fewer trials than in the command."""

import re
from functools import cache, partial
from pathlib import Path

import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

from neurocores.elm.surfaces import SURFACES
from neurocores.lvq.model import LvqModel
from neurocores_flow.cli import app
from neurocores_flow.cores.art1 import experiments as art1
from neurocores_flow.cores.elm import experiments as elm
from neurocores_flow.cores.lvq import experiments as lvq
from neurocores_flow.cores.mlp import experiments as mlp
from neurocores_flow.cores.resnn import experiments as resnn
from neurocores_flow.cores.resnn.experiments.response import protocol_and_controls, single_neurons
from neurocores_flow.cores.resnn.experiments.storage import paired_words, storage
from neurocores_flow.cores.resnn.experiments.trace import membrane_trace
from neurocores_flow.reports.findings import Table
from neurocores_flow.reproduce import context
from neurocores_flow.reproduce.context import ExperimentContext
from neurocores_flow.verify.checked import RtlError

PAGE = Path(__file__).parents[2] / "docs/reproduce.md"


@cache
def tables(experiment, *options):
    return {
        each.name: each
        for each in experiment(ExperimentContext(), *options)
        if isinstance(each, Table)
    }


def column(table, name):
    return [row[table.header.index(name)] for row in table.rows]


def numbers(table, name):
    return [float(re.sub("[,%]", "", cell)) for cell in column(table, name) if cell]


def test_the_words_and_counts_are_the_thesiss_but_for_an_odd_layer():
    found = tables(paired_words) | tables(storage)
    for name in ("resnn_5_3", "resnn_5_10", "resnn_5_15"):
        assert column(found[name], "ours") == column(found[name], "thesis")
    assert numbers(found["resnn_5_15"], "share, ours") == [2, 1, 0.6, 0.4]
    differing = [row[:5] for row in found["resnn_5_11"].rows if row[3] != row[4]]
    assert differing == [("75", "50", "2", "1,875", "1,900"), ("75", "50", "10", "370", "380")]


def test_pairing_saves_at_most_a_bit_a_word():
    table = tables(storage)["resnn_5_11"]
    sides = (numbers(table, name) for name in ("ours", "bits unpaired", "bits paired"))
    for words, unpaired, paired in zip(*sides, strict=True):
        assert 0 <= unpaired - paired <= words


@pytest.mark.parametrize(("name", "f"), [("resnn_5_7", 85.5777), ("resnn_5_8", 471.5663)])
def test_single_neurons_keep_their_frequency(name, f):
    table = tables(single_neurons)[name]
    before, *after = numbers(table, "f, ours")
    assert before == f
    assert after == pytest.approx([f] * 5, rel=0.005)
    assert column(table, "K, ours") == column(table, "K, thesis")


def test_the_controls_score_as_high_as_compression_though_they_keep_nothing():
    table = tables(protocol_and_controls, 100)["resnn_controls"]
    assert column(table, "hidden layer") == ["compressed", "DC only", "unrelated"]
    assert min(numbers(table, "mean accuracy")) > 99.9
    assert numbers(table, "weights' variance kept") == pytest.approx([2, 0, -100], abs=1.5)


def test_the_rtls_membrane_follows_the_reference():
    table = tables(membrane_trace)["resnn_trace"]
    assert (numbers(table, "spikes"), numbers(table, "f")) == ([61] * 3, [85.5777] * 3)
    assert 0 < numbers(table, "largest error of v, mV")[0] < 0.01


def test_lvq_takes_a_cycle_a_dimension_and_the_papers_bits():
    found = tables(lvq.cycles_and_memory, (1,))
    assert numbers(found["lvq_cycles"], "cycles") == [8352, 64 * 32]
    assert numbers(found["lvq_memory"], "paper")[-1] == 34_816
    assert numbers(found["lvq_memory"], "ours")[:3] == [32_768, 2048, 32 * 16 + 2 * 32]


def test_digits_stay_apart_preloaded_and_merge_when_learnt_at_a_low_vigilance():
    table = tables(art1.glyphs)["art1_merges"]
    assert set(column(table, "preloaded")) == {"none"}
    learnt = {row[:2]: row[-2:] for row in table.rows}
    assert "689" in learnt["seven-segment", "0.625"][0]
    assert learnt["round", "0.9375"] == ("89", "none")


def test_most_noisy_letters_are_told_right_and_more_after_noisy_training():
    table = tables(mlp.letters, 2)["mlp_noise"]
    clean, noisy, nearest = (numbers(table, name) for name in table.header[1:])
    assert clean[0] == 100
    assert 50 < clean[-1] < noisy[-1] < nearest[-1] < 100


def test_the_papers_elm_fits_the_plane_and_ours_fit_it_better():
    table, _ = elm.surfaces(ExperimentContext(), 1, {"plane": SURFACES["plane"]})
    published, recipe, step, relu = map(float, table.rows[0][2:])
    assert published == 0.9607 < recipe < step < relu


def test_least_squares_is_never_worse_than_the_mean():
    table = tables(elm.bias_bands, 5)["elm_2"]
    assert numbers(table, "ours") == [0, 0, 0]
    assert min(numbers(table, "least R²")) > 0.25
    assert max(numbers(table, "neurons that ever fire")) < 100


def test_the_page_has_the_quick_experiments_tables_and_no_empty_block():
    page = PAGE.read_text()
    for experiment in (paired_words, single_neurons, membrane_trace, storage, art1.glyphs):
        for table in tables(experiment).values():
            assert table.markdown() in page, "run `neurocores reproduce --docs`"
    assert "-->\n<!-- end -->" not in page


def test_the_command_prints_and_writes_and_refreshes_only_its_own_blocks(neurocores, tmp_path):
    page = tmp_path / "docs/reproduce.md"
    page.parent.mkdir()
    blocks = "<!-- reproduced art1_merges -->\n{}<!-- end -->\n"
    blocks += "<!-- reproduced elm_1 -->\nold\n<!-- end -->\n"
    page.write_text(blocks.format("old\n"))
    done = neurocores("reproduce", "art1", "--docs")
    table = tables(art1.glyphs)["art1_merges"]
    assert (done.returncode, done.stdout) == (0, f"art1: {table.title}\n{table.aligned()}\n\n")
    assert table.markdown() in (tmp_path / "build/reproduce/art1.md").read_text()
    assert page.read_text() == blocks.format(table.markdown())
    for folder in ("build", "docs"):
        assert imread(tmp_path / folder / "reproduce/art1_templates.png").std() > 0.1


def test_an_unknown_core_is_one_line_and_status_2(neurocores, tmp_path):
    done = neurocores("reproduce", "som")
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert re.fullmatch(r"error: no core 'som'; choose from resnn, lvq, [\w, ]+\n", done.stderr)


def test_a_wrong_trace_is_status_1_and_the_other_experiments_still_run(copy, monkeypatch, tmp_path):
    """Only the probe is wrong, so the testbench itself passes."""
    copy.edit("nc_izhikevich.sv", "<= {v, u_at[0],", "<= {v + 1'b1, u_at[0],")
    monkeypatch.setattr(
        context, "ExperimentContext", partial(ExperimentContext, rtl_dir=copy.rtl_dir)
    )
    monkeypatch.setattr(resnn, "EXPERIMENTS", (membrane_trace, paired_words))
    done = CliRunner().invoke(app, ["reproduce", "resnn", "-o", str(tmp_path)])
    assert done.exit_code == 1
    assert "FAIL  nc_izhikevich: v differs from the integer model's at step 0" in done.stdout
    assert "Table 5.3" in done.stdout


def test_no_cycles_are_reported_of_rtl_that_differs_from_the_model(monkeypatch):
    distances = LvqModel.distances
    monkeypatch.setattr(LvqModel, "distances", lambda *given: distances(*given) + 1)
    with pytest.raises(RtlError, match="nc_lvq: distance: expected"):
        next(lvq.cycles_and_memory(ExperimentContext(), (1,)))
