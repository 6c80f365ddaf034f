"""Makes the tests train with OpenBLAS's AVX2 kernels, as the docs' scores were measured.

Each kernel adds in its own order, and gradient descent turns one rounding into another model.
OpenBLAS chooses as it loads, so this must be imported before numpy.
"""

import os
from pathlib import Path

if "avx2" in Path("/proc/cpuinfo").read_text().split():
    os.environ["OPENBLAS_CORETYPE"] = "Haswell"
