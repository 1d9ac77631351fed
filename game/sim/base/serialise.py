"""Copies, hashes, encodes and decodes the simulation's dataclasses, using only their fields and type hints.

An instance of such a dataclass is a *record*. Once encoded it is JSON data, and its arrays are in a separate list. The
data names classes and fields by fixed *tags*, never by their Python names, so the code can rename them. A new field
needs a default that gives the old behaviour. The field is left out while it has that value, so old hashes stay the
same.
"""

import dataclasses
import functools
import hashlib
import json
import math
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from game.sim.base import version_1
from game.sim.base.errors import InputError, brief

T = TypeVar("T")
Arrays = list[NDArray[Any]]

LARGEST_INTEGER = 2**63 - 1
UNHASHED = {"hashed": False}  # the metadata of a field that is stored, but is left out of a `digest`
_ALWAYS = object()  # in place of a default: the field is never left out


class StoredField(NamedTuple):
    name: str
    tag: str
    left_out_at: object  # the value at which the field is not written
    hashed: bool


class RecordFormat(NamedTuple):
    """How one class of record is stored."""

    tag: str
    fields: tuple[StoredField, ...]


RECORD_FORMATS: dict[type, RecordFormat] = {}
_CLASSES: dict[str, type] = {}  # by tag


def stored(tag: str, **renamed: str) -> Callable[[type[T]], type[T]]:
    """Decorate a dataclass so that it can be stored under this tag.

    A field's tag is the name that it had when it was first released. After renaming a field, pass
    `new_name="first_name"`.
    """

    def register(kind: type[T]) -> type[T]:
        assert _CLASSES.setdefault(tag, kind) is kind, f"two records are tagged {tag}"
        fields = {renamed.get(field.name, field.name): field for field in dataclasses.fields(cast(Any, kind))}
        first = version_1.FIELDS.get(tag, "").split()
        stored_fields = [StoredField(fields[each].name, each, _ALWAYS, True) for each in first]
        for each in sorted(fields.keys() - {*first}):
            field = fields[each]
            stored_fields.append(StoredField(field.name, each, _default(field), field.metadata != UNHASHED))
        RECORD_FORMATS[kind] = RecordFormat(tag, tuple(stored_fields))
        return kind

    return register


def _default(field: "dataclasses.Field[Any]") -> object:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return _ALWAYS if field.default is dataclasses.MISSING else field.default


@functools.cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def _fields(record: object) -> dict[str, Any]:
    return {name: getattr(record, name) for name in _field_names(cast(type, type(record)))}


def copy(value: T) -> T:
    """A deep copy. Frozen dataclasses cannot change, so they are shared and not copied."""
    result: object = value
    if isinstance(value, np.ndarray):
        result = value.copy(order="K")
    elif isinstance(value, list):
        result = [copy(item) for item in value]
    elif isinstance(value, dict):
        result = {key: copy(item) for key, item in value.items()}
    elif dataclasses.is_dataclass(value) and not cast(Any, value).__dataclass_params__.frozen:
        result = cast(Any, type(value))(**copy(_fields(value)))
    return cast(T, result)


def nbytes(value: object) -> int:
    """Roughly how many bytes a copy takes. Arrays count in full, even those in records that `copy` shares."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 150
    if isinstance(value, list | dict):
        return 100 + sum(map(nbytes, value.values() if isinstance(value, dict) else value))
    if dataclasses.is_dataclass(value):
        return 100 + sum(map(nbytes, _fields(value).values()))
    return 16


def encode(value: object, arrays: Arrays, for_hash: bool = False) -> Any:
    """JSON data for `value`. Each array is appended to `arrays`, and the data holds its index in that list."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return len(arrays) - 1
    if dataclasses.is_dataclass(value):
        tag, fields = RECORD_FORMATS[type(value)]
        data = {"is": tag}
        for field in fields:
            item = getattr(value, field.name)
            at_default = type(item) is type(field.left_out_at) and item == field.left_out_at
            if not at_default and (field.hashed or not for_hash):
                data[field.tag] = encode(item, arrays, for_hash)
        return data
    if isinstance(value, dict):
        return [[key, encode(item, arrays, for_hash)] for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [encode(item, arrays, for_hash) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def digest(value: object) -> str:
    """The SHA-256 hash of `value`, in hexadecimal. It changes if any bit of `value` does."""
    arrays: Arrays = []
    sha = hashlib.sha256(json.dumps(encode(value, arrays, for_hash=True)).encode())
    for array in arrays:
        sha.update(repr(array.shape).encode())
        sha.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).tobytes())
    return sha.hexdigest()


def decode(hint: type[T] | Any, data: Any, arrays: Sequence[NDArray[Any]] = ()) -> T:
    """The reverse of `encode`. The data is not trusted: whatever does not fit the `hint` is an `InputError`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    result: object
    if hasattr(origin, "__value__") or origin is np.ndarray:  # newer numpy makes NDArray a type alias
        result = _decode_array(arguments[-1], data, arrays)
    elif origin in (types.UnionType, typing.Union):
        exact = [option for option in arguments if type(data) is option]
        result = decode((exact or arguments)[0], data, arrays)
    elif origin is dict and isinstance(data, list):
        result = dict(decode(tuple[arguments], pair, arrays) for pair in data)  # type: ignore[valid-type]
    elif origin in (list, tuple) and isinstance(data, list):
        hints = arguments[:1] * len(data) if origin is list or arguments[-1] is ... else arguments
        if len(hints) != len(data):
            raise InputError(f"Expected {len(hints)} values, not {brief(data)}.")
        result = origin(decode(each, item, arrays) for each, item in zip(hints, data, strict=True))
    elif dataclasses.is_dataclass(hint) and isinstance(data, dict):
        result = _decode_record(cast(type, hint), data, arrays)
    elif type(data) is int and hint in (int, float) and abs(data) <= LARGEST_INTEGER:
        result = cast(type, hint)(data)
    elif type(data) is hint and hint is not int and (hint is not float or math.isfinite(cast(float, data))):
        result = data
    else:
        raise InputError(f"Expected {getattr(hint, '__name__', hint)}, not {brief(data)}.")
    return cast(T, result)


def _decode_array(element: Any, index: Any, arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    dtype = (typing.get_args(element) or (element,))[0]
    if type(index) is not int or not 0 <= index < len(arrays) or arrays[index].dtype != dtype or not arrays[index].ndim:
        raise InputError(f"Array {brief(index)} is missing or is not of {np.dtype(dtype).name}.")
    return np.array(arrays[index], order="K")


_hints: Callable[[type], dict[str, Any]] = functools.cache(typing.get_type_hints)


def _decode_record(base: type, data: dict[str, Any], arrays: Sequence[NDArray[Any]]) -> object:
    tag = data.get("is")
    kind = _CLASSES.get(tag) if isinstance(tag, str) else None
    if kind is None or not issubclass(kind, base):
        raise InputError(f"Expected a kind of {base.__name__}, not {brief(tag)}.")
    names = {field.tag: field.name for field in RECORD_FORMATS[kind].fields}
    if unknown_tags := data.keys() - {"is", *names}:
        raise InputError(f"{tag} has no field {brief(min(unknown_tags))}.")
    values = {names[key]: decode(_hints(kind)[names[key]], item, arrays) for key, item in data.items() if key != "is"}
    try:
        return kind(**values)
    except TypeError as error:
        raise InputError(f"{tag} is incomplete: {error}") from error
