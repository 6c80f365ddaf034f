"""Finding and installing tools, against stand-in programs and a conda channel on disk."""

import dataclasses
import io
import json
import os
import shutil
import socket
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from neurocores.errors import InputError
from neurocores_flow.tools import Tool, _libpython, require, require_libpython
from neurocores_flow.tools._catalogue import RECIPES
from neurocores_flow.tools._conda import CondaPackages
from neurocores_flow.tools._tool import Settings
from neurocores_flow.tools._trial import Trial

fresh_require = require.__wrapped__


def script(body):
    return f"#!/bin/sh\n{body}\n"


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """A machine with an empty PATH and cache, and no network. Returns a way to add programs."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    for name, recipe in RECIPES.items():  # a stand-in's job is to run, and the log counts its runs
        job = f'{recipe.program} job >/dev/null && echo {name} >>"{tmp_path}/jobs" && echo done'
        trial = Trial("unused", "", (("/bin/sh", "-c", job),), "done")
        monkeypatch.setitem(RECIPES, name, dataclasses.replace(recipe, trial=trial))
    monkeypatch.setenv("NEUROCORES_CACHE", str(tmp_path / "cache"))

    def add(name, body):
        (folder / name).write_text(script(body))
        (folder / name).chmod(0o755)

    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        for name in ("https_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{refusing.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield add


@pytest.fixture
def channel(on_path, tmp_path, monkeypatch):
    """Icarus comes from a channel on disk, whose one package prints a version."""
    folder = tmp_path / "channel/noarch"
    folder.mkdir(parents=True)
    index = {"name": "iverilog", "version": "13.1", "build": "0", "build_number": 0}
    index |= {"subdir": "noarch", "noarch": "generic", "depends": []}
    paths = {"paths_version": 1, "paths": [{"_path": "bin/iverilog", "path_type": "hardlink"}]}
    with tarfile.open(folder / "iverilog-13.1-0.tar.bz2", "w:bz2") as package:
        for name, text in [
            ("info/index.json", json.dumps(index)),
            ("info/paths.json", json.dumps(paths)),
            ("bin/iverilog", script("echo Icarus Verilog version 13.1")),
        ]:
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text), 0o755
            package.addfile(member, io.BytesIO(text.encode()))
    repodata = {"info": {"subdir": "noarch"}, "packages": {"iverilog-13.1-0.tar.bz2": index}}
    (folder / "repodata.json").write_text(json.dumps(repodata))
    source = CondaPackages(("iverilog 13.*",), origin=folder.parent.as_uri())
    monkeypatch.setitem(RECIPES, "icarus", dataclasses.replace(RECIPES["icarus"], source=source))
    return folder.parent


@pytest.fixture
def verilator_on_path(on_path, tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/verilated.mk").write_text("CXX = its-c++\nLDLIBS += -llz4 -lz\n")
    on_path("verilator", f'[ "$1" = --getenv ] && echo "{tmp_path}" || echo Verilator 5.036 2025')
    on_path("perl", "")
    on_path("its-c++", "")


def output(tool, *command):
    return subprocess.check_output(command, env=tool.environment(), text=True)


@pytest.mark.parametrize(
    ("name", "program", "body", "version"),
    [
        ("icarus", "iverilog", "echo 'Icarus Verilog version 13.0 (stable) ()'", "13.0"),
        ("ghdl", "ghdl", "echo 'GHDL 2.0.0 (Debian 2.0.0+dfsg-6.2+b2)'", "2.0.0"),
        ("yosys", "yosys", "echo 'Yosys 0.100+12 (git sha1 0)'", "0.100"),
        ("gtkwave", "gtkwave", "exit 1 # GTKWave Analyzer v3.3.118 (w)1999-2023", "3.3.118"),
    ],
)
def test_a_working_version_on_path_is_used_as_it_is(on_path, name, program, body, version):
    on_path(program, body)
    tool = fresh_require(name)
    assert (tool.name, tool.version, tool.environment()) == (name, version, dict(os.environ))


@pytest.mark.parametrize(
    ("name", "body", "facts"),
    [
        ("verilator", "echo Verilator 5.006 2023", ["5.036 or later", "5.006", "no network"]),
        ("yosys", "echo Yosys 0.9", ["Yosys 0.50 or later", "version 0.9", "put yosys on PATH"]),
        ("ghdl", "exit 1", ["GHDL 2.0 or later", "not report a version", "the package ghdl"]),
    ],
)
def test_an_unusable_tool_with_no_network_is_explained_in_one_line(on_path, name, body, facts):
    on_path(name, body)
    with pytest.raises(InputError) as error:
        fresh_require(name)
    (message,) = str(error.value).splitlines()
    assert [fact for fact in facts if fact not in message] == []


def test_an_unknown_tool_lists_the_choices():
    with pytest.raises(InputError, match=r"'vcs'.*icarus, verilator, ghdl"):
        require("vcs")


@pytest.mark.usefixtures("verilator_on_path")
def test_verilator_on_path_uses_ccache_if_there_is_one(on_path):
    assert "OBJCACHE" not in fresh_require("verilator").environment({})
    on_path("ccache", "")
    assert fresh_require("verilator").environment({})["OBJCACHE"] == "ccache"


@pytest.mark.usefixtures("verilator_on_path")
@pytest.mark.parametrize("lacking", ["perl", "its-c++", "zlib.h", "lz4.h"])
def test_verilator_on_path_is_refused_if_it_cannot_build(on_path, tmp_path, lacking):
    on_path("its-c++", f'read line; [ "$line" != "#include <{lacking}>" ]')
    (tmp_path / "bin" / lacking).unlink(missing_ok=True)
    with pytest.raises(InputError) as error:
        fresh_require("verilator")
    assert f"verilator lacks {lacking}" in str(error.value)


def test_an_old_tool_is_shadowed_by_an_install_that_then_works_offline(on_path, channel, capfd):
    on_path("iverilog", "echo Icarus Verilog version 10.3")
    tool = fresh_require("icarus")
    assert tool.version == "13.1"
    assert "13.1" in output(tool, "iverilog")
    stdout, stderr = capfd.readouterr()
    assert (stdout, len(stderr.splitlines())) == ("", 1)

    shutil.rmtree(channel)
    assert fresh_require("icarus") == tool
    assert capfd.readouterr() == ("", "")


@pytest.mark.usefixtures("channel")
def test_concurrent_callers_share_one_install(capfd):
    with ThreadPoolExecutor(4) as pool:
        tools = set(pool.map(fresh_require, ["icarus"] * 4))
    assert [tool.version for tool in tools] == ["13.1"]
    assert capfd.readouterr().err.count("Installing") == 1


@pytest.mark.usefixtures("channel")
def test_an_interrupted_install_is_started_afresh(tmp_path, monkeypatch):
    def interrupted(self, prefix, scratch):
        (prefix / "half-written").touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(CondaPackages, "install", interrupted)
        with pytest.raises(KeyboardInterrupt):
            fresh_require("icarus")
    assert "13.1" in output(fresh_require("icarus"), "iverilog")
    assert not list(tmp_path.rglob("half-written"))


@pytest.mark.usefixtures("channel")
def test_a_moved_cache_is_not_trusted(tmp_path, monkeypatch, capfd):
    fresh_require("icarus")
    monkeypatch.setenv("NEUROCORES_CACHE", str((tmp_path / "cache").rename(tmp_path / "moved")))
    fresh_require("icarus")
    assert capfd.readouterr().err.count("Installing") == 2


@pytest.mark.usefixtures("channel")
def test_an_unwritable_cache_names_the_variable(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(InputError, match="NEUROCORES_CACHE"):
        fresh_require("icarus")


def test_a_tool_does_its_job_once_and_again_when_it_is_another_build(on_path, tmp_path):
    identities = []
    for build in ("0.69", "0.69+12"):
        on_path("yosys", f"echo Yosys {build}")
        identities += [fresh_require("yosys").identity for _ in range(2)]
    assert (tmp_path / "jobs").read_text().split() == ["yosys", "yosys"]
    assert identities[0] == identities[1] != identities[2] == identities[3]


@pytest.mark.usefixtures("channel")
def test_a_tool_on_path_that_only_prints_its_version_is_passed_over(on_path):
    on_path("iverilog", '[ "$1" = -V ] && echo Icarus Verilog version 14.0')
    assert fresh_require("icarus").version == "13.1"


@pytest.mark.usefixtures("channel")
def test_an_install_that_fails_its_job_does_not_count(monkeypatch, capfd):
    trial = Trial("unused", "", (("/bin/sh", "-c", "echo no library >&2; exit 1"),), "")
    with monkeypatch.context() as patch:
        patch.setitem(RECIPES, "icarus", dataclasses.replace(RECIPES["icarus"], trial=trial))
        with pytest.raises(InputError, match="iverilog fails a small job: no library"):
            fresh_require("icarus")
    fresh_require("icarus")
    assert capfd.readouterr().err.count("Installing") == 2


@pytest.mark.parametrize("name", ["icarus", "ghdl", "yosys"])
def test_the_real_jobs_fail_on_a_wrong_result(name):
    trial, environment = RECIPES[name].trial, require(name).environment()
    assert trial.failure(environment) is None
    wrong = trial.text.replace("* 7", "* 8").replace("a ^ b", "a")
    assert "did not print" in dataclasses.replace(trial, text=wrong).failure(environment)


@pytest.mark.parametrize("below", ["", "/vhdl"], ids=["Debian 13", "Debian 12"])
@pytest.mark.parametrize("folder", ["ghdl/mcode/vhdl", "x86_64-linux-gnu/ghdl/mcode"])
def test_the_installed_ghdl_finds_its_libraries_in_any_layout(on_path, tmp_path, folder, below):
    """Releases differ in where the libraries are, and in what GHDL adds to GHDL_PREFIX."""
    package = tmp_path / "package"
    (package / "usr/bin").mkdir(parents=True)
    (package / "usr/lib" / folder / "std/v08").mkdir(parents=True)
    (package / "usr/lib" / folder / "std/v08/std-obj08.cf").touch()
    found = f'[ -f "$GHDL_PREFIX{below}/std/v08/std-obj08.cf" ]'
    (package / "usr/bin/ghdl-mcode").write_text(script(f"echo GHDL 5.0.1; {found}"))
    (package / "usr/bin/ghdl-mcode").chmod(0o755)
    on_path("apt-get", ": >ghdl.deb")
    on_path("apt-cache", "")
    on_path("dpkg-deb", f'cp -R "{package}/usr" "$3"')
    assert fresh_require("ghdl").version == "5.0.1"


def test_environments_chain_and_leave_their_base_alone(tmp_path):
    a, b = tmp_path / "a", tmp_path / "b"
    first = Tool("a", "1", Settings((("PATH", a), ("CPATH", a)), (("ROOT", "x"),)))
    second = Tool("b", "1", Settings((("PATH", b),)))
    base = {"PATH": "/usr/bin"}
    chained = second.environment(second.environment(first.environment(base)))
    assert chained == {"PATH": f"{b}:{a}:/usr/bin", "CPATH": str(a), "ROOT": "x"}
    assert base == {"PATH": "/usr/bin"}


def test_a_missing_libpython_names_the_package(monkeypatch):
    require_libpython()
    monkeypatch.setattr(_libpython, "find_libpython", lambda: None)
    with pytest.raises(InputError, match=r"Install libpython3\.\d+"):
        require_libpython.__wrapped__()


def test_the_real_verilator_builds_a_traced_model_under_a_foreign_pythonhome(tmp_path):
    (tmp_path / "top.sv").write_text(
        'module top; initial begin $dumpfile("top.fst"); $dumpvars; $finish; end endmodule'
    )
    environment = {**require("verilator").environment(), "PYTHONHOME": str(tmp_path)}
    build = ["verilator", "--cc", "--exe", "--main", "--build", "--trace-fst", "top.sv"]
    unoptimised = ["-MAKEFLAGS", "OPT_GLOBAL=-O0"]
    for command in (build + unoptimised, ["obj_dir/Vtop"]):
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "top.fst").stat().st_size > 0
