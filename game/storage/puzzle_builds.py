"""What the player had built in each puzzle when they last left it. Each puzzle has one small file."""

import hashlib
import os
from pathlib import Path

from game.arcade.players_build import PlayersBuild
from game.sim.base.errors import InputError
from game.storage import atomic, json_records
from game.storage.home import home


def path_of(key: str) -> Path:
    """The file for the puzzle whose stars are stored under `key`. A key may be any text, so the name is its hash."""
    return home() / "builds" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"


def load(key: str) -> PlayersBuild:
    """The build that is kept for a puzzle, or an empty one. A damaged file is set aside, and `InputError` says so."""
    path = path_of(key)
    if not os.path.lexists(path):
        return PlayersBuild()
    try:
        return json_records.read(path, PlayersBuild)
    except InputError as error:
        atomic.set_aside(path)
        raise InputError(f"Your last build of this puzzle could not be read, and is set aside. {error}") from error


def keep(key: str, build: PlayersBuild) -> None:
    json_records.write(path_of(key), build)
