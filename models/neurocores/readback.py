# SPDX-License-Identifier: Apache-2.0
"""Turns the words that were read from a core that has learnt back into a fitted estimator."""

from copy import deepcopy
from typing import Any, TypeVar

from neurocores.build import CoreBuild
from neurocores.core import CoreModel, Records
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.registers import WORD_BYTES, Image

EstimatorT = TypeVar("EstimatorT", bound=CoreEstimator[Any])


def learnt_addresses(estimator: CoreEstimator[Any]) -> list[int]:
    """Return the byte addresses to read from a core, for `with_learnt`, in rising order.

    They hold the core's `id` and number formats, the model, and any room that it has to grow.

    Parameters
    ----------
    estimator : CoreEstimator
        The fitted estimator that the core started from. `InputError` is raised if it cannot learn.
    """
    _require_learning(estimator)
    model = estimator.model_
    return sorted([*_identity(model), *model.learnt_addresses(estimator.build())])


def with_learnt(estimator: EstimatorT, words: Image, results: Records | None = None) -> EstimatorT:
    """Return a new estimator with the model that a core holds, as `partial_fit` would leave it.

    Parameters
    ----------
    estimator : CoreEstimator
        The fitted estimator that the core started from.
    words : dict of int to int
        The word read at each of `learnt_addresses`. Those of the core's `id` and formats, and of
        unused room, may be left out. `InputError` is raised if the estimator's model could not
        have become these words.
    results : ndarray or None
        The core's result frames for the rows that it learnt from. `labels_` of `ART1` needs them.

    Examples
    --------
    >>> from neurocores import LVQClassifier
    >>> model = LVQClassifier().fit([[0], [1]], ["a", "b"])
    >>> with_learnt(model, model.model_.image(model.build())).predict([[1]]).tolist()
    ['b']
    """
    _require_learning(estimator)
    start, build, learnt = estimator.model_, estimator.build(), deepcopy(estimator)
    try:
        _compare(start, build, _identity(start), words)
        model = learnt.model_.with_image(words, build)
        image = model.image(build)
        _compare(start, build, image, {address: words[address] for address in image})
        model.learning = False
        learnt.use_learnt(model, results)
        learnt.check_state()
    except KeyError as error:
        cause = f"{_word_name(start, build, error.args[0])} is missing"
    except InputError as error:
        cause = str(error)
    else:
        return learnt
    raise InputError(f"the core's words are not those of this model: {cause}")


def _require_learning(estimator: CoreEstimator[Any]) -> None:
    if not hasattr(estimator, "partial_fit"):
        raise InputError(f"{type(estimator).__name__} does not learn on the chip")


def _identity(model: CoreModel) -> Image:
    """Return the read-only words of every core that gives the model's words the same meaning."""
    registers, needed = model.registers(), model.smallest_build().values()
    identity = registers["shell.id"]
    formats = {registers[f"built.{name.lower()}"].address: needed[name] for name in model.formats}
    return {identity.address: identity.fields[0].reset or 0} | formats


def _compare(model: CoreModel, build: CoreBuild, expected: Image, words: Image) -> None:
    """Refuse the first of these words that differs from the expected one."""
    for address, word in sorted(expected.items()):
        if words.get(address, word) != word:
            name = _word_name(model, build, address)
            raise InputError(f"{name} is {words[address]:#x}, and should be {word:#x}")


def _word_name(model: CoreModel, build: CoreBuild, address: int) -> str:
    for register in model.registers().registers.values():
        if register.address == address:
            return f"the register {register.path}"
    for memory in model.memories(build):
        if address in memory:
            place = divmod((address - memory.address) // WORD_BYTES, memory.stride)
            return f"the word at {address:#x} ({memory.name}: {memory.label.format(*place)})"
    return f"the word at {address:#x}"
