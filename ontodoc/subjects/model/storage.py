"""Models on disk: plain arrays and strings in MessagePack, with a version. Reading a file runs nothing in it."""

from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from msgspec import MsgspecError, Raw, Struct, msgpack
from numpy.typing import NDArray

from ontodoc.errors import LibraryError
from ontodoc.files import replacing

Floats = NDArray[np.float32]
Indexes = NDArray[np.int_]
Model = TypeVar("Model", bound=Struct)

VERSION = 1

_decode_array = msgpack.Decoder(tuple[str, tuple[int, ...], memoryview]).decode


class QuantizedMatrix(Struct):
    """A matrix in a byte per number, with a scale for each row."""

    values: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        scales = np.abs(matrix).max(axis=1, initial=1e-12).astype(np.float32) / 127
        return cls(np.rint(matrix / scales[:, None]).astype(np.int8, order="C"), scales)

    def take(self, rows: Indexes) -> Floats:
        return self.values[rows] * self.scales[rows, None]


def save(model: Struct, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(msgpack.encode((VERSION, model), enc_hook=_pack))


def load(kind: type[Model], path: Path) -> Model:
    try:
        version, model = msgpack.decode(path.read_bytes(), type=tuple[int, Raw])
        if version == VERSION:
            return msgpack.decode(model, type=kind, ext_hook=_unpack)
        cause = "another version of OntoDoc wrote it"
    except (MsgspecError, ValueError, TypeError):
        cause = "it is damaged"
    raise LibraryError(f"{path} cannot be read, as {cause}: delete it, and run 'ontodoc train --subjects' again")


def _pack(array: NDArray[Any]) -> msgpack.Ext:
    return msgpack.Ext(0, msgpack.encode((array.dtype.str, array.shape, array.tobytes())))


def _unpack(_: int, packed: memoryview) -> NDArray[Any]:
    dtype, shape, data = _decode_array(packed)
    return np.require(np.frombuffer(data, dtype).reshape(shape), requirements="A")  # bytes are not copied
