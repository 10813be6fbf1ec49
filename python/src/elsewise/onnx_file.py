"""Reads an ONNX file, with the files beside it that hold its weights. The server puts them together."""

import os
import re
from pathlib import Path, PurePosixPath

from .errors import ElsewiseError

# A tensor's `external_data` entry, as protobuf writes it: the key "location", then the value after its length.
_LOCATION = re.compile(rb"\x6a[\x80-\xff]?[\x00-\x7f]\x0a\x08location\x12([\x00-\x7f]|[\x80-\xff][\x00-\x7f])")


def read_onnx(path: str | os.PathLike[str]) -> tuple[bytes, dict[str, bytes]]:
    """The model, and each file of weights by the name that the model has for it."""
    file = Path(path)
    if file.suffix.lower() != ".onnx":
        raise ElsewiseError(f"{file} is not an .onnx file; load it with its own library, and pass the model")
    model = _read(file, str(file))
    weights = {}
    for location in {_text_after(match) for match in _LOCATION.finditer(model)}:
        if Path(location).anchor or ".." in PurePosixPath(location.replace("\\", "/")).parts:
            raise ElsewiseError(f"{file} keeps weights in {location}, which is outside its own folder")
        weights[location] = _read(file.parent / location, f"the weights of {file}, {location}")
    return model, weights


def _text_after(match: re.Match[bytes]) -> str:
    length = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(match[1]))
    return match.string[match.end() : match.end() + length].decode(errors="replace")


def _read(path: Path, what: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ElsewiseError(f"cannot read {what}: {error.strerror}", "not_found") from None
