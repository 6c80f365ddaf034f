"""docs/tutorial.md, run from the wheel in an empty folder, with the checkout out of reach."""

import re
from pathlib import Path

from wheel_install import shell

ROOT = Path(__file__).parents[2]


def test_the_wheel_simulates_its_own_rtl(installed, tmp_path):
    where = shell(
        "python -c 'from neurocores.rtl import RTL_DIR; print(RTL_DIR)'", tmp_path, installed
    )
    assert where.endswith("site-packages/neurocores/rtl\n")
    assert "1 passed, 0 failed" in shell(
        "neurocores sim nc_resnn --test Thesis", tmp_path, installed
    )


def test_the_tutorial(installed, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    (tmp_path / "top.v").write_text(re.search(r"```verilog\n(.*?)```", page, re.DOTALL)[1])
    printed = shell("".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)), tmp_path, installed)
    assert re.search(r"rows +48\n +mismatches +0\n", printed)
    assert "PASS" in printed
    assert len((tmp_path / "predictions.csv").read_text().splitlines()) == 1 + 48
    assert (tmp_path / "confusion.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "top.vvp").exists()
    assert b"\x7e\xaa\x99\x7e" in (tmp_path / "wine_board/wine.bin").read_bytes()[:64]  # iCE40's
    assert (tmp_path / "answers.csv").read_text() == (tmp_path / "predictions.csv").read_text()
    scores = re.findall(r"the RTL's score +accuracy ([\d.]+)%", printed)
    assert scores == re.findall(r"\| ([\d.]+)% \|$", page, re.MULTILINE)
    before, drifted, learnt = map(float, scores)
    assert min(before, learnt) > drifted + 20
