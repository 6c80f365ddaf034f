"""An export never costs the user a file."""

import json
from pathlib import Path

import pytest

from neurocores.errors import InputError
from neurocores_flow.export.folder import MANIFEST, write_folder

OLD = {"Makefile": b"old", "rtl/a.sv": b"same", "gone/b.v": b"old", "init/c.hex": b"old"}
NEW = {"Makefile": b"new", "rtl/a.sv": b"same", "tb/d.sv": b"new"}


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "deep/out", OLD)
    return tmp_path / "deep/out"


def test_a_second_export_removes_only_its_own_stale_files(folder):
    (folder / "rtl/mine.sv").write_bytes(b"mine")
    (folder / "init/c.hex").write_bytes(b"changed")
    unchanged = (folder / "rtl/a.sv").stat().st_ino
    assert write_folder(folder, NEW) == [folder / "init/c.hex"]
    assert held(folder) == NEW | {"rtl/mine.sv": b"mine", "init/c.hex": b"changed"}
    assert not (folder / "gone").exists()
    assert (folder / "rtl/a.sv").stat().st_ino == unchanged
    with pytest.raises(InputError, match=r"c\.hex was not written by neurocores"):
        write_folder(folder, OLD)


def link_out(path, outside):
    path.rename(outside)
    path.symlink_to(outside)


def foreign(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)


def list_in_manifest(folder, name):
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["sha256"][name] = manifest["sha256"]["Makefile"]
    (folder / MANIFEST).write_text(json.dumps(manifest))


OBSTACLES = {
    "a.sv has been changed": lambda at: (at / "rtl/a.sv").write_bytes(b"changed"),
    "d.sv was not written": lambda at: foreign(at / "tb/d.sv", b"new"),
    "d.sv was not written by": lambda at: (at / "tb/d.sv").mkdir(parents=True),
    "Makefile was not written": lambda at: (at / MANIFEST).unlink(),
    "tb is not a folder": lambda at: foreign(at / "tb", b"mine"),
    "tb is a symbolic link": lambda at: (at / "tb").symlink_to(at.parent / "nowhere"),
    "rtl is a symbolic link": lambda at: link_out(at / "rtl", at.parent / "outside"),
    "Makefile is a symbolic link": lambda at: link_out(at / "Makefile", at.parent / "outside"),
    "json is damaged": lambda at: (at / MANIFEST).write_bytes(b"\xff{"),
    "json is damaged, or": lambda at: list_in_manifest(at, "../outside"),
    "is not ours": lambda at: link_out(at / MANIFEST, at.parent / "outside"),
}


@pytest.mark.parametrize("message", OBSTACLES)
def test_it_refuses_before_it_writes_anything(message, folder):
    OBSTACLES[message](folder)
    before = held(folder.parent)
    with pytest.raises(InputError, match=message):
        write_folder(folder, NEW)
    assert held(folder.parent) == before


def test_a_stale_file_behind_a_link_stays(folder):
    link_out(folder / "gone", folder.parent / "outside")
    assert write_folder(folder, NEW) == [folder / "gone/b.v"]
    assert (folder.parent / "outside/b.v").exists()


def test_a_file_is_no_folder(folder):
    with pytest.raises(InputError, match="Makefile is not a folder"):
        write_folder(folder / "Makefile", NEW)


@pytest.mark.parametrize("again", [OLD, NEW])
def test_an_export_that_was_cut_short_can_be_repeated(again, folder, monkeypatch):
    replace = Path.replace

    def interrupted(draft, path):
        if path.name == "d.sv":
            raise KeyboardInterrupt
        replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupted)
        with pytest.raises(KeyboardInterrupt):
            write_folder(folder, NEW)
    write_folder(folder, again)
    assert held(folder) == again
