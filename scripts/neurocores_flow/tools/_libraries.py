# SPDX-License-Identifier: Apache-2.0
"""Large Python libraries that few commands need. Each is installed in the cache on first use."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from neurocores.errors import InputError
from neurocores_flow.tools._cache import install_once
from neurocores_flow.tools._pypi import PypiPackages
from neurocores_flow.tools._recipe import UnavailableError
from neurocores_flow.tools._trial import Trial

# By module: its packages, and a small job for it.
LIBRARIES = {
    "matplotlib": (
        "matplotlib==3.11.2 contourpy==1.3.3 cycler==0.12.1 fonttools==4.69.1 kiwisolver==1.5.1 "
        "pillow==13.0.0 pyparsing==3.3.4",
        "from matplotlib.figure import Figure; Figure().savefig('empty.png')",
    ),
    "mlxtend": ("mlxtend==0.25.0", "from mlxtend.data import iris_data; iris_data()"),
    "openpyxl": ("openpyxl==3.1.5 et-xmlfile==2.0.0", "import openpyxl; openpyxl.Workbook()"),
    "pyarrow": ("pyarrow==27.0.0", "import pyarrow.parquet; pyarrow.table({'a': [1]})"),
    "pywellen": ("pywellen==0.25.7", "from pywellen import Waveform"),
    "rattler": ("py-rattler==0.30.0", "import rattler; rattler.VirtualPackage.detect()"),
}


def require_library(module: str) -> None:
    """Make one of `LIBRARIES` importable. A copy that is importable already is used as it is."""
    if find_spec(module):
        return
    pins, job = LIBRARIES[module]

    def check(prefix: Path) -> str:
        trial = Trial("job.py", f"{job}; print('done')", ((sys.executable, "job.py"),), "done")
        if failure := trial.failure(os.environ | {"PYTHONPATH": str(prefix / "site")}):
            raise UnavailableError(f"it fails a small job: {failure}")
        return pins

    name = f"{module}-{sys.implementation.cache_tag}"
    try:
        prefix, _ = install_once(name, module, PypiPackages(tuple(pins.split())), check)
    except (UnavailableError, OSError) as error:
        raise InputError(
            f"{module} is needed. Installing it failed: {error}. "
            f"To supply it yourself, pip install {pins.partition('==')[0]}."
        ) from error
    sys.path.append(str(prefix / "site"))
