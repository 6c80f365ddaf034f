# SPDX-License-Identifier: Apache-2.0
"""Saves and loads a fitted estimator as one `.npz` file. docs/model-file.md has the format."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from sklearn.utils.validation import check_is_fitted

import neurocores
from neurocores.errors import InputError
from neurocores.estimator import CoreEstimator
from neurocores.storable import Storable

FORMAT = "neurocores model"
VERSION = 3
MAX_BYTES = 256 * 2**20  # unpacked

PathLike = str | os.PathLike[str]


def save(estimator: CoreEstimator[Any], path: PathLike) -> None:
    """Write a fitted estimator to a model file, atomically.

    Parameters
    ----------
    estimator : CoreEstimator
        The fitted estimator.
    path : str or PathLike
        The file. `InputError` is raised if it exists and is neither empty nor a model file.

    Examples
    --------
    >>> save(neurocores.LVQClassifier().fit([[0], [1]], ["a", "b"]), "model.npz")
    >>> load("model.npz").predict([[1]]).tolist()
    ['b']
    """
    check_is_fitted(estimator)
    arrays: dict[str, Any] = {}
    parameters = estimator.get_params()
    if isinstance(parameters.get("random_state"), np.random.RandomState):
        parameters["random_state"] = None  # a generator in use has no seed to keep
    state = {k: v for k, v in vars(estimator).items() if k.endswith("_") and k[0] != "_"}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": type(estimator).__name__,
        "parameters": {name: _encode(value, arrays) for name, value in parameters.items()},
        "state": {name: _encode(value, arrays) for name, value in sorted(state.items())},
    }
    with _temporary_path(path) as temporary:
        with temporary.open("wb") as file:
            np.savez_compressed(file, header=json.dumps(header), **arrays)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(os.path.realpath(path))


def check_writable(path: PathLike) -> None:
    """Raise now what `save` would raise after a long fit."""
    with _temporary_path(path) as temporary:
        temporary.touch()


@contextmanager
def _temporary_path(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path on the same file system, from which a rename is atomic."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is a folder or a device, not a file")
        if target.exists() and target.stat().st_size and not _is_model_file(target):
            raise InputError(
                f"cannot write {path}: that would overwrite a file that is no neurocores model; "
                "choose another name, or remove it"
            )
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".neurocores.") as folder:
            yield Path(folder, target.name)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _is_model_file(path: Path) -> bool:
    """Return whether the file has a model's header, of any format version."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive, archive.open("header.npy") as member:
                if archive.getinfo("header.npy").file_size > MAX_BYTES:
                    return False
                header = json.loads(str(np.lib.format.read_array(member, allow_pickle=False)))
            return bool(header["format"] == FORMAT)
        except Exception:  # zipfile, zlib, numpy and json each have their own
            return False


def load(path: PathLike) -> CoreEstimator[Any]:
    """Return the fitted estimator in a model file. No code from the file is run.

    Parameters
    ----------
    path : str or PathLike
        A file from `save` or `neurocores train`. `InputError` is raised if it is damaged.
    """
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with file:
        try:
            arrays = read_npz(file)
            header = json.loads(str(arrays["header"]))
            if header["format"] != FORMAT or header["version"] < 1:
                raise ValueError("its header is not ours")
            if header["version"] <= VERSION:
                return _estimator(header, arrays)
        except Exception as error:  # zipfile, zlib, numpy and json each have their own
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path} is damaged, or is no neurocores model: {cause}") from None
    raise InputError(
        f"{path} has format version {header['version']}, and this neurocores reads up to "
        f"{VERSION}; upgrade neurocores"
    )


def read_npz(file: BinaryIO) -> dict[str, Any]:
    """Read arrays with no pickle and a size limit. A bad file raises its library's error."""
    archive = zipfile.ZipFile(file)
    if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MiB")
    if broken := archive.testzip():  # numpy may stop reading short of the checksum
        raise ValueError(f"{broken} fails its checksum")
    file.seek(0)
    return dict(np.load(file, allow_pickle=False))


def _estimator(header: Any, arrays: dict[str, Any]) -> CoreEstimator[Any]:
    kind = neurocores.estimator_class(header["estimator"])  # this also loads its model's class
    parameters, state = (
        {name: _decode(value, arrays) for name, value in header[part].items()}
        for part in ("parameters", "state")
    )
    estimator: CoreEstimator[Any] = kind(**parameters)
    if not all(name.endswith("_") and name[0] != "_" for name in state):
        raise ValueError("it sets more than fitted attributes")
    vars(estimator).update(state)
    estimator.check_state()
    return estimator


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == object:
        return {"objects": [_encode(each, arrays) for each in value]}
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple | list):
        return [_encode(each, arrays) for each in value]
    if isinstance(value, Storable):
        parts = {name: _encode(part, arrays) for name, part in value.arguments().items()}
        return {"record": type(value).__name__, "fields": parts}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise InputError(f"a model file cannot hold {value!r}")


def _decode(value: Any, arrays: dict[str, Any]) -> Any:
    match value:
        case {"objects": list(items)}:
            return np.array(items, dtype=object)
        case {"array": str(name)}:
            return arrays[name]
        case {"record": str(name), "fields": dict(parts)}:
            record = {each.__name__: each for each in Storable.kinds()}[name]
            return record(**{key: _decode(part, arrays) for key, part in parts.items()})
        case list(items):
            return tuple(_decode(each, arrays) for each in items)
    return value
