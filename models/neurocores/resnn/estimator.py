# SPDX-License-Identifier: Apache-2.0
"""The scikit-learn estimator for `nc_resnn`."""

from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from neurocores import progress
from neurocores.adam import Floats
from neurocores.build import CoreBuild
from neurocores.classifier import CoreClassifier
from neurocores.core import Records
from neurocores.errors import InputError
from neurocores.fixed import Ints, Reals
from neurocores.frames import Packing
from neurocores.resnn.build import ResnnBuild
from neurocores.resnn.compression import kept_of
from neurocores.resnn.formats import MAX_SYNAPSES, SILENT, TIME
from neurocores.resnn.inputs import LEVELS, STRENGTHS, TIMES, SpikeCode
from neurocores.resnn.model import ResnnModel
from neurocores.resnn.network import Network
from neurocores.resnn.training import (
    BATCH,
    PRECISION,
    Trainer,
    basis_matrix,
    input_strengths,
    quantise,
)
from neurocores.resnn.transform import ImageShape, rows_of
from neurocores.scaling import Scaling

_EPOCHS, _MIN_DEFAULT_STEPS, _MAX_DEFAULT_STEPS = 64, 200, 8000
_MAX_STEPS = 300_000  # that a user may ask for
_MAX_CLASSES = 1024

_REDUCTIONS = (64, 32, 16, 8, 4, 2)
_TOLERANCE = 0.01  # of held-out accuracy, that a reduction may cost
_FOLDS, _ENOUGH_HELD_OUT = 5, 500  # folds are held out in turn until there are so many rows


class ReSNNClassifier(CoreClassifier[ResnnModel]):
    """A two-layer spiking network for `nc_resnn`, trained as DCT coefficients.

    Each feature becomes one spike, which is earlier for a larger value; the lowest value is silent.
    The output neuron with the most spikes wins.

    Parameters
    ----------
    fr : float or None
        The reduction: a hidden neuron keeps floor(features / fr) coefficients. None chooses the
        largest of 2, 4 ... 64 that costs at most one point of held-out accuracy, or else 1.
    image : str, tuple of int or None
        Rows and columns, such as "28x28", if the features are pixels in row-major order. The
        transform is then 2-D, and all pixels share one range, so "1x200" suits a spectrum.
    hidden : int
        Neurons of the hidden layer, up to 1,024.
    bits : int
        Bits of a hidden coefficient, 2 to 8. The output layer keeps every coefficient, at 8 bits.
    epochs : int or None
        Passes over the rows. None is 64, kept within 200 to 8,000 batches of 64 rows.
    lanes : int
        Lanes of the transform, with a neuron unit for each 4. It never changes a result.
    forward : bool
        Whether each layer transforms its inputs. False restores every weight by the inverse DCT,
        which is far slower and larger, for a core that must also run networks with delays.
    serial : bool
        Whether the inverse DCT multiplies bit-serially, for a part with no DSP. It never changes a
        result. The forward transform needs no such form, and ignores it.
    balance : bool
        Whether the rows of a rare class count for more in `fit`, so that it is not ignored.
    whole_range : bool or None
        True keeps each feature's outliers, False saturates them, and None chooses by score.
    random_state : int, RandomState or None
        Seeds the training.

    Attributes
    ----------
    fr_ : float
        The reduction that was used.

    Examples
    --------
    >>> ReSNNClassifier(hidden=8).fit([[0, 1], [1, 0]], ["a", "b"]).predict([[1, 0]]).tolist()
    ['b']
    """

    fr_: float
    spike_code_: SpikeCode

    def __init__(
        self,
        *,
        fr: float | None = None,
        image: ImageShape = None,
        hidden: int = 64,
        bits: int = 4,
        epochs: int | None = None,
        lanes: int = 16,
        forward: bool = True,
        serial: bool = False,
        balance: bool = True,
        whole_range: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.fr = fr
        self.image = image
        self.hidden = hidden
        self.bits = bits
        self.epochs = epochs
        self.lanes = lanes
        self.forward = forward
        self.serial = serial
        self.balance = balance
        self.whole_range = whole_range
        self.random_state = random_state

    def class_scores(self, results: Records) -> Reals:
        return np.asarray(results["counts"], np.float64)

    def score_text(self) -> str:
        return "The score of class i is `counts[i]`."

    def _fit(self, features: Reals, labels: Ints) -> None:
        size = features.shape[1]
        self._check(size)
        rows, trainer = rows_of(self.image, size), self._trainer(len(labels))
        seed = int(check_random_state(self.random_state).randint(2**31))
        self.scaling_, self.spike_code_ = self._scaling(features), STRENGTHS
        transform = basis_matrix(size, kept_of(size, self.fr or 1), rows)
        # In one order in memory, or the sums would round differently, and the model differ.
        spectra = np.ascontiguousarray(input_strengths(self.scaling_.codes(features))) @ transform.T
        weights = self._row_weights(labels)
        self.fr_ = self.fr or _strongest_reduction(trainer, spectra, labels, weights, seed)
        progress.expect(trainer.steps)
        fit = trainer.fit(spectra[:, : kept_of(size, self.fr_)], labels, seed, weights)
        layers = [fit.hidden.layer(size, rows), fit.output.layer(self.hidden)]
        self.model_ = ResnnModel(Network(layers, PRECISION, forward=self.forward))

    @classmethod
    def of_network(cls, network: Network, *, lanes: int) -> Self:
        """Return a fitted estimator for a network that was trained elsewhere.

        A feature is a spike time in ms, or -1 for no spike. A class is an output neuron's index.
        """
        estimator, inputs = cls(lanes=lanes, forward=network.forward), network.inputs
        min_code, max_code = -(1 << TIME.frac), SILENT - 1
        low, high = (np.full(inputs, TIME.decode(code)) for code in (min_code, max_code))
        estimator.scaling_, estimator.spike_code_ = Scaling(low, high, min_code, max_code), TIMES
        estimator.n_features_in_, estimator.classes_ = inputs, np.arange(network.outputs)
        estimator.model_ = ResnnModel(network)
        return estimator

    def params_to_fit_build(self, features: int, classes: int) -> dict[str, Any]:
        method = {"forward": self.model_.network.forward}
        if not hasattr(self, "fr_"):  # a network from `of_network`
            return method
        inputs = len(self.scaling_.low)
        kept = kept_of(inputs, self.fr_)
        return method | {"fr": self.fr_ if features == inputs else max(features / kept, 1)}

    def smallest_logic(self) -> dict[str, Any]:
        return {"lanes": 1} if self.model_.network.forward else {"lanes": 1, "serial": True}

    def _smallest_build(self) -> CoreBuild:
        serial = self.serial and not self.model_.network.forward
        return super()._smallest_build().with_values({"SERIAL": int(serial)})

    def _heavy_tailed(self, features: Reals) -> NDArray[np.bool_]:
        """Return which features have outliers. Pixels share one range, so an image has none."""
        return super()._heavy_tailed(features) & (self.image is None)

    def frames(self, codes: Ints, labels: Ints | None = None) -> Records:
        samples = np.zeros(len(codes), self.model_.sample_layout)
        samples["times"] = self.spike_code_.times(codes)
        return samples

    def packing(self) -> Packing:
        spike = self.spike_code_
        return replace(super().packing(), origin=spike.origin, slope=spike.slope, first=spike.first)

    def check_state(self) -> None:
        super().check_state()
        if self.model_.trace or len(self.classes_) != self.model_.network.outputs:
            raise InputError("its results do not match its classes")

    def _check(self, size: int) -> None:
        self._check_range("hidden", 1, MAX_SYNAPSES)
        self._check_range("bits", 2, PRECISION.coef_w)
        self._check_as(ResnnBuild, "lanes")
        for name in ("forward", "serial"):
            if getattr(self, name) not in (False, True):
                raise InputError(f"{name} is {getattr(self, name)!r}; it must be True or False")
        if size > MAX_SYNAPSES or len(self.classes_) > _MAX_CLASSES:
            raise InputError(
                f"nc_resnn holds {MAX_SYNAPSES} features and {_MAX_CLASSES} classes, "
                f"but this has {size} and {len(self.classes_)}"
            )
        if self.fr is not None:
            self._check_range("fr", 1, size, whole=False)

    def _trainer(self, rows: int) -> Trainer:
        if self.epochs is None:
            steps = default_steps(rows)
        else:
            self._check_range("epochs", 1, max(_MAX_STEPS * BATCH // rows, 1))
            steps = -(-self.epochs * rows // BATCH)
        return Trainer(self.hidden, len(self.classes_), partial(quantise, bits=self.bits), steps)

    def _scaling(self, features: Reals) -> Scaling:
        each = Scaling.of(self._without_outliers(features), 0, LEVELS)
        if self.image is None:
            return each
        low, high = np.full_like(each.low, each.low.min()), np.full_like(each.high, each.high.max())
        return replace(each, low=low, high=high)


def default_steps(rows: int) -> int:
    return min(max(_EPOCHS * rows // BATCH, _MIN_DEFAULT_STEPS), _MAX_DEFAULT_STEPS)


def _strongest_reduction(
    trainer: Trainer, spectra: Floats, labels: Ints, weights: Ints, seed: int
) -> int:
    rows, size = spectra.shape
    reductions = [fr for fr in _REDUCTIONS if size >= 2 * fr]
    if not reductions or rows * _TOLERANCE < 1:  # one row would be more than the tolerance
        return 1
    order = np.random.RandomState(seed).permutation(rows)
    by_class = order[np.argsort(labels[order], kind="stable")]
    folds = [by_class[at::_FOLDS] for at in range(_FOLDS)][: -(-_ENOUGH_HELD_OUT * _FOLDS // rows)]
    progress.expect(trainer.steps * (len(folds) * (len(reductions) + 1) + 1))

    def accuracy(fr: int) -> float:
        inputs, right = spectra[:, : kept_of(size, fr)], []
        for fold in folds:
            kept = np.delete(np.arange(rows), fold)
            fit = trainer.fit(inputs[kept], labels[kept], seed, weights[kept])
            right.append(fit.labels(inputs[fold]) == labels[fold])
        return float(np.average(np.concatenate(right), weights=weights[np.concatenate(folds)]))

    min_accuracy = accuracy(1) - _TOLERANCE
    return next((fr for fr in reductions if accuracy(fr) >= min_accuracy), 1)
