"""A private copy of the RTL, to plant bugs in."""

import shutil
from dataclasses import replace

from neurocores.rtl import RTL_DIR
from neurocores_flow.sim.request import Request
from neurocores_flow.sim.runner import simulate


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


class Copy:
    def __init__(self, folder):
        self.rtl_dir = shutil.copytree(RTL_DIR, folder / "rtl")
        self.build_dir = folder / "build"

    def edit(self, file, old, new):
        (path,) = self.rtl_dir.glob(f"*/{file}")
        text = path.read_text()
        assert text.count(old) == 1, f"{file} has {old!r} {text.count(old)} times"
        path.write_text(text.replace(old, new))

    def append(self, file, text):
        self.edit(file, "endmodule", f"{text}\nendmodule")

    def of(self, toplevel):
        """The same design, with its sources taken from this copy."""
        return replace(toplevel, rtl_dir=self.rtl_dir)

    def simulate(self, name, *, toplevel=None, **options):
        request = Request.parse(name, build_dir=self.build_dir, **options)
        return simulate(replace(request, toplevel=self.of(toplevel or request.toplevel)))
