"""Small JSON files that each hold one record, under a version number."""

import json
from pathlib import Path
from typing import TypeVar

from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.paths import read_bytes, shown

VERSION = 1
MAX_BYTES = 16 * 2**20

T = TypeVar("T")


def write(path: Path, record: object) -> None:
    """Store a record that has no arrays, all at once or not at all."""
    content = {"version": VERSION, "record": serialise.encode(record, [])}
    atomic.write(path, json.dumps(content, separators=(",", ":")) + "\n", make_folder=True)


def read(path: Path, kind: type[T]) -> T:
    """The record in a file, or an `InputError` that says what is wrong with it."""
    raw = read_bytes(path, MAX_BYTES, "a record")
    try:
        content = json.loads(raw)
        if content["version"] != VERSION:
            raise InputError(f"It is not of version {VERSION}, which this release reads.")
        return serialise.decode(kind, content["record"])
    except InputError as error:
        raise InputError(f"Cannot use {shown(path)}. {error}") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"Cannot use {shown(path)}. It is damaged.") from error
