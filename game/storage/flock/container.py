"""The bytes of a save: a fixed header, then one zlib stream of records. Reading never runs or unpickles anything.

The header is `MAGIC`, the format's version and the length of the unpacked stream. A record is one line of JSON,
`[data, [[element type, shape], ...]]`, followed by the raw little-endian bytes of the arrays that it lists.
"""

import json
import math
import struct
import zlib
from collections.abc import Iterable
from typing import Any, BinaryIO, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.sim.base import serialise
from game.sim.base.errors import InputError, brief

MAGIC = b"\x89FLOCK\r\n"
VERSION = 1
MAX_BYTES = 256 * 2**20  # the limit on a save, both compressed and uncompressed
MAX_JSON_BYTES = 8 * 2**20  # the limit on one record's line of JSON
ELEMENTS = ("<f4", "<f8", "<i4", "<i8", "|b1")  # the element types that an array may have, in numpy's notation

T = TypeVar("T")

_HEADER = struct.Struct("<8sIQ")
_CHUNK_BYTES = 2**20  # compressed in one call


def write(file: BinaryIO, contents: Iterable[object]) -> None:
    """Write each of the simulation's dataclasses as a record."""
    packer = zlib.compressobj(1)
    length = 0
    file.write(bytes(_HEADER.size))  # room for the header, which is written last, when the length is known
    for record in contents:
        arrays: serialise.Arrays = []
        data = serialise.encode(record, arrays)
        arrays = [np.ascontiguousarray(array, array.dtype.newbyteorder("<")) for array in arrays]
        line = json.dumps([data, [(array.dtype.str, array.shape) for array in arrays]], separators=(",", ":")).encode()
        length += len(line) + 1 + sum(array.nbytes for array in arrays)
        if length > MAX_BYTES or len(line) > MAX_JSON_BYTES:
            raise InputError(f"This world and its past are too large to save: a save holds {MAX_BYTES // 2**20} MB.")
        file.write(packer.compress(line + b"\n"))
        for array in arrays:
            raw = array.reshape(-1).view(np.uint8).data
            file.writelines(
                packer.compress(raw[start : start + _CHUNK_BYTES]) for start in range(0, len(raw), _CHUNK_BYTES)
            )
    file.write(packer.flush())
    file.seek(0)
    file.write(_HEADER.pack(MAGIC, VERSION, length))


class Reader:
    """Reads a save's records one at a time. Every length is checked before that much memory is allocated."""

    def __init__(self, content: bytes) -> None:
        if not content or not MAGIC.startswith(content[: len(MAGIC)]):
            raise InputError("It is not a Flockyard save." if content else "It is empty.")
        if len(content) < _HEADER.size:
            raise damaged("it is cut short")
        _, version, length = _HEADER.unpack_from(content)
        if version > VERSION:
            raise InputError(
                f"It was saved by a newer Flockyard, in version {version} of the format. "
                f"This release reads version {VERSION}; update to open it."
            )
        if length > MAX_BYTES:
            raise InputError(f"It is too large: it unpacks to {length:,} bytes, and a save has at most {MAX_BYTES:,}.")
        unpacker = zlib.decompressobj()
        try:
            self._stream = unpacker.decompress(memoryview(content)[_HEADER.size :], length + 1)
        except zlib.error as error:
            raise damaged("its contents cannot be unpacked") from error
        if not unpacker.eof or len(self._stream) != length or version < 1:
            raise damaged(
                "it is cut short" if len(self._stream) < length or not unpacker.eof else "its header is wrong"
            )
        self._offset = 0

    def read(self, kind: type[T]) -> T:
        """The next record, which must be of this kind."""
        end = self._stream.find(b"\n", self._offset, self._offset + MAX_JSON_BYTES + 1)
        if end < 0:
            raise damaged("a part is missing")
        line = self._stream[self._offset : end]
        self._offset = end + 1
        try:
            data, listed = json.loads(line)
            return serialise.decode(kind, data, [self._array(*each) for each in listed])
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise damaged(str(error)[:300].rstrip(".")) from error

    def _array(self, element: str, shape: list[int]) -> NDArray[Any]:
        if element not in ELEMENTS or len(shape) > 2 or not all(type(n) is int and 0 <= n <= MAX_BYTES for n in shape):
            raise ValueError(f"it lists an array of {brief(element)} with the shape {brief(shape)}")
        array = np.frombuffer(self._stream, element, math.prod(shape), self._offset).reshape(shape)
        self._offset += array.nbytes
        if array.dtype == np.bool_:
            return np.not_equal(array.view(np.uint8), 0)  # a damaged byte must still become a valid bool
        return array.astype(array.dtype.newbyteorder("="), copy=False)


def damaged(how: str) -> InputError:
    return InputError(f"The save is damaged: {how}.")
