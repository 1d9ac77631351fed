"""What the player had built in each puzzle when they last left it. Each puzzle has one small file."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.entities import Entity
from game.storage import atomic, json_records
from game.storage.home import home


@stored("PuzzleBuild")
@dataclass(frozen=True)
class PuzzleBuild:
    parts: tuple[Entity, ...]


def path_of(key: str) -> Path:
    """The file for the puzzle whose stars are stored under `key`. A key may be any text, so the name is its hash."""
    return home() / "builds" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"


def load(key: str) -> tuple[Entity, ...]:
    """The parts that are kept for a puzzle, if any. A damaged file is set aside, and `InputError` says so."""
    path = path_of(key)
    if not os.path.lexists(path):
        return ()
    try:
        return json_records.read(path, PuzzleBuild).parts
    except InputError as error:
        atomic.set_aside(path)
        raise InputError(f"Your last build of this puzzle could not be read, and is set aside. {error}") from error


def keep(key: str, parts: Iterable[Entity]) -> None:
    json_records.write(path_of(key), PuzzleBuild(tuple(parts)))
