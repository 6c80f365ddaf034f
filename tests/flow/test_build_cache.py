"""The builds in the user's cache: what is left of each, and which of them are removed."""

import subprocess
import sys
import time

import pytest

from neurocores_flow.sim import build_cache
from neurocores_flow.sim.builds import build_folder, build_once, quiet
from neurocores_flow.sim.commands import commands
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate

HOLDER = """
import pathlib, sys
from neurocores_flow.sim.build_cache import claim
claim(pathlib.Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Returns a way to make or use a build of 100 bytes, in a cache with room for two."""
    monkeypatch.setenv("NEUROCORES_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(build_cache, "MAX_BYTES", 250)

    def use(name, where="cache"):
        folder = build_folder(tmp_path / where / "build", name, None, [])
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "program").write_bytes(bytes(100))
        build_cache.claim.cache_clear()  # as when a process ends
        time.sleep(0.02)  # a file's date is only as fine as the kernel's tick
        return folder

    return use


def names(folder):
    return sorted({path.name[0] for path in folder.parent.iterdir()})


def test_the_least_recently_used_build_makes_room(build):
    *_, last = map(build, "abcad")
    assert names(last) == ["a", "c", "d"]


def test_a_build_stays_while_another_process_uses_it(build):
    command = [sys.executable, "-c", HOLDER, build("a")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        *_, last = map(build, "bcde")
        assert names(last) == ["a", "d", "e"]
    assert names(build("f")) == ["d", "e", "f"]


def test_builds_outside_the_cache_are_left_alone(build):
    *_, last = (build(name, "checkout") for name in "abcd")
    assert names(last) == ["a", "b", "c", "d"]


def test_a_verilator_build_keeps_no_precompiled_header_and_still_runs(tmp_path):
    request = Request.parse("nc_unpair", simulator="verilator", test="FullRate", build_dir=tmp_path)
    recipe = commands(request).recipe
    recipe.commands[-1] += ["VM_PARALLEL_BUILDS=1", "OPT_FAST=-O0"]  # as a large design is built
    assert build_once(recipe, quiet).failure is None
    assert ".gch" in (recipe.folder / "build.log").read_text()
    assert {path.suffix for path in recipe.folder.iterdir()} & {".gch", ".o", ".a"} == set()
    assert simulate(request).passed
