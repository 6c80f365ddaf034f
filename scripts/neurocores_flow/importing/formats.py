# SPDX-License-Identifier: Apache-2.0
"""Naming a network file of another format, and the way from it to ONNX."""

from dataclasses import dataclass
from pathlib import Path

from neurocores.errors import InputError

_FROM_KERAS = 'load it in Keras and call model.export("net.onnx", format="onnx")'
_FROM_PYTORCH = "load it in PyTorch and call torch.onnx.export"
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class _Format:
    name: str
    advice: str
    suffixes: tuple[str, ...]
    magic: bytes = b""  # the bytes at `magic_at`, if any tell this format from others
    magic_at: int = 0
    member: bytes = b""  # the name of a file inside it, if it is a zip archive

    def matches(self, content: bytes) -> bool:
        if self.member:
            return content.startswith(_ZIP) and self.member in content
        return bool(self.magic) and content.startswith(self.magic, self.magic_at)


_FORMATS = (
    _Format("a Keras HDF5 file", _FROM_KERAS, (".h5", ".hdf5"), magic=b"\x89HDF\r\n\x1a\n"),
    _Format("a Keras file", _FROM_KERAS, (".keras",), member=b"model.weights.h5"),
    _Format("a PyTorch file", _FROM_PYTORCH, (".pt", ".pth", ".pt2"), member=b"/data.pkl"),
    _Format(
        "a TensorFlow Lite file",
        "convert it with python -m tf2onnx.convert --tflite",
        (".tflite",),
        magic=b"TFL3",
        magic_at=4,
    ),
    _Format("a TensorFlow model", "convert it with python -m tf2onnx.convert", (".pb",)),
    _Format("a checkpoint", "load it where it was trained, and export it", (".ckpt",)),
    _Format("a safetensors file of weights alone", _FROM_PYTORCH, (".safetensors",)),
    _Format("a Python pickle", "convert a scikit-learn model with skl2onnx", (".pkl", ".joblib")),
    _Format("a Core ML model", "convert it with onnxmltools", (".mlmodel", ".mlpackage")),
    _Format("in onnxruntime's own format", "give the file that it was made from", (".ort",)),
    _Format("a numpy archive", "a neurocores model needs no import", (".npz",)),
)


def refuse_other_format(path: Path, content: bytes) -> None:
    """Raise InputError if the content, or else the name, is that of a known other format."""
    suffix = ".pb" if (path / "saved_model.pb").is_file() else path.suffix.lower()
    found = [each for each in _FORMATS if each.matches(content)]
    found += [each for each in _FORMATS if suffix in each.suffixes]
    if found:
        raise InputError(f"{path} is {found[0].name}, and import reads ONNX; {found[0].advice}")
