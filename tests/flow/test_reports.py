"""A report replaces an earlier report, and no other file."""

import pytest

from neurocores.errors import InputError
from neurocores_flow.reports.junit import Case, write_suite


@pytest.mark.parametrize("text", ["a,b\n1,2\n", "<?xml version='1.0'?><project/>", '{"tests": []}'])
def test_junit_replaces_only_junit(text, tmp_path):
    path = tmp_path / "out.xml"
    for name in ("first", "second"):
        write_suite(path, "suite", [Case(f"group::{name}")])
        assert name in path.read_text()
    path.write_text(text)
    with pytest.raises(InputError, match="would overwrite"):
        write_suite(path, "suite", [])
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("reproduce", "art1.md"),
        ("reproduce", "art1_templates.png"),
        ("bench", "speed.md"),
        ("bench", "speed.json"),
        ("bench", "speed.png"),
    ],
)
def test_a_users_file_in_the_output_folder_is_kept(command, file, neurocores, tmp_path):
    (tmp_path / file).write_text("# mine\n")
    done = neurocores(command, "art1", "-o", ".")
    assert (done.returncode, (tmp_path / file).read_text()) == (2, "# mine\n")
    assert f"error: cannot write {file}: that would overwrite" in done.stderr
