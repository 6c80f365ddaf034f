# SPDX-License-Identifier: Apache-2.0
"""The MLP paper's second experiment: the time that FINN's CNV network takes for an image."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np

from neurocores.bnn.estimator import BNNClassifier
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.modelfile import read_npz
from neurocores_flow.cores.bnn.cnv import random_cnv
from neurocores_flow.reports.findings import Findings, Table
from neurocores_flow.reproduce.context import SEED, ExperimentContext

FILES = ("NETWORK.onnx", "IMAGES.npz")

_CLOCK = 100e6  # Hz, as on the PYNQ-Z1
_LANES = 64
_RANDOM_IMAGES = 8
_PUBLISHED = (
    ("the paper: CNV on the PYNQ-Z1's ARM", "", "830", "1.2", ""),
    ("the paper: CNV in FINN on the PYNQ-Z1", "", "0.61 to 0.67", "1,580", "40 of 50"),
    ("BNN-PYNQ: CNV in FINN, in batches", "", "0.328", "3,050", "79.2%"),
)


def time_for_an_image(context: ExperimentContext) -> Findings:
    if context.files:
        name, (estimator, rows, labels) = context.files[0].name, _given(*context.files)
    else:
        name, estimator, labels = "CNV with random weights", random_cnv(SEED), None
        rows = np.random.default_rng(SEED).random((_RANDOM_IMAGES, estimator.n_features_in_))
    verdict = context.stream(estimator, estimator.set_params(lanes=_LANES).build(), rows)
    cycles = verdict.cycles_per_sample
    assert cycles  # there are at least two images
    right = "" if labels is None else f"{(verdict.predictions == labels).mean():.2%}"
    times = (f"{cycles:,.0f}", f"{1000 * cycles / _CLOCK:.3g}", f"{_CLOCK / cycles:,.0f}")
    yield Table(
        "bnn_given" if context.files else "bnn_time",
        f"Time for an image; ours is the RTL's on {len(rows):,} images, {_LANES} lanes and 100 MHz",
        ("system", "cycles", "ms", "images a second", "right"),
        [*_PUBLISHED, (f"nc_bnn: {name}", *times, right)],
    )


def _given(graph: Path, archive: Path) -> tuple[BNNClassifier, Reals, Ints | None]:
    """Return the imported network, its rows, and their labels. The graph takes pixels / 255."""
    if find_spec("onnx") is None:
        raise InputError("a network needs the onnx extra: pip install 'neurocores[onnx]'")
    from neurocores_flow.cores.bnn.qonnx_import.convert import estimator_of
    from neurocores_flow.cores.bnn.qonnx_import.graph import read_network
    from neurocores_flow.importing.graph import input_of

    network, (images, labels) = read_network(graph), _read_images(archive)
    _, shape = input_of(network.model.graph, "nc_bnn")
    count, height, width, channels = images.shape
    if shape[1:] == (channels, height, width):
        images = np.moveaxis(images, -1, 1)
    elif shape[1:] != images.shape[1:] and (network.image or network.features != images[0].size):
        raise InputError(
            f"{archive} has images of {height}x{width}x{channels}, "
            f"but {graph} takes {'x'.join(map(str, shape[1:]))}"
        )
    rows = images.reshape(count, -1) / 255
    return estimator_of(network, np.arange(len(network.layers[-1].weights)), rows), rows, labels


def _read_images(path: Path) -> tuple[Ints, Ints | None]:
    """Return a file's images as [image, row, column, channel], and its labels if it has any."""
    with path.open("rb") as file:
        try:
            arrays = read_npz(file)
        except Exception as error:  # zipfile, zlib and numpy each have their own
            raise InputError(f"{path} is damaged, or is no .npz file: {error}") from None
    images, labels = arrays.get("images", np.zeros(0)), arrays.get("labels")
    if images.dtype != np.uint8 or images.ndim not in (3, 4) or len(images) < 2:
        raise InputError(
            f"{path} needs an array 'images' of uint8, [image, row, column] or "
            "[image, row, column, channel], with at least 2 images"
        )
    if labels is not None and (labels.shape != images.shape[:1] or labels.dtype.kind not in "iu"):
        raise InputError(f"{path} needs one whole number in 'labels' for each image, or no labels")
    return images.reshape(*images.shape[:3], -1), labels


EXPERIMENTS = (time_for_an_image,)
