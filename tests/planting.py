"""A private copy of the RTL, to plant bugs in."""

import shutil
from dataclasses import replace

from neurocores.rtl import RTL_DIR
from neurocores_flow.request import Request
from neurocores_flow.simulate import simulate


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

    def simulate(self, name, *, toplevel=None, **options):
        request = Request.parse(name, rtl_dir=self.rtl_dir, build_dir=self.build_dir, **options)
        return simulate(replace(request, toplevel=toplevel or request.toplevel))
