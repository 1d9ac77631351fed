"""Small JSON files that each hold a version number and one record.

A record is an instance of a `@stored` dataclass, such as a table of scores or a replay.
"""

import json
from pathlib import Path
from typing import TypeVar

from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.paths import read_bytes, shown

VERSION = 1
MAX_RECORD_BYTES = 16 * 2**20

T = TypeVar("T")


def write(path: Path, record: object) -> None:
    """Write a record to a file atomically. The record must not contain numpy arrays."""
    content = {"version": VERSION, "record": serialise.encode(record, [])}
    atomic.write(path, json.dumps(content, separators=(",", ":")) + "\n", make_folder=True)


def read(path: Path, kind: type[T]) -> T:
    """Read the record in a file, or raise an `InputError` that says what is wrong with the file."""
    raw = read_bytes(path, MAX_RECORD_BYTES, "a record")
    try:
        content = json.loads(raw)
        if content["version"] != VERSION:
            raise InputError(f"It is not of version {VERSION}, which this release reads.")
        return serialise.decode(kind, content["record"])
    except InputError as error:
        raise InputError(f"Cannot use {shown(path)}. {error}") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"Cannot use {shown(path)}. It is damaged.") from error
