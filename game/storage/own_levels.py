"""The player's own levels: a folder of ordinary level files, with a subfolder for the deleted ones."""

import contextlib
import os
import re
from pathlib import Path

from game.arcade.challenge import Challenge
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.home import home
from game.storage.paths import read_bytes
from game.storage.toml import challenges, level_export
from game.storage.toml.scenarios import SUFFIX
from game.storage.toml.tables import MAX_TOML_BYTES

LONGEST_FILE_STEM = 40  # characters of a title that go into a file's name
FILE_TIME_STEP = 2 * 10**9  # nanoseconds; the smallest difference in time that every file system can store
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows allows no file of such a name


def folder() -> Path:
    return home() / "levels"


def paths() -> list[Path]:
    """Every level file, the latest first."""
    return _latest_first(folder())


def file_name(title: str) -> str:
    stem = "-".join(re.findall(r"\w+", title.lower()))[:LONGEST_FILE_STEM] or "level"
    if _WINDOWS_DEVICES.fullmatch(stem):
        stem += "-level"
    return stem + SUFFIX


def keep(text: str, title: str, path: Path | None = None) -> Path:
    """Write a level's text to `path`, or else to a new file that is named after `title`. Return the file's path."""
    path = path or atomic.unused_name(folder() / file_name(title))
    atomic.write(path, text, make_folder=True)
    _make_latest(path)
    return path


def contents(path: Path) -> bytes | None:
    """What a level's file holds now, or None if it cannot be read."""
    try:
        return read_bytes(path, MAX_TOML_BYTES, "a level")
    except InputError:
        return None


def retitled(path: Path, title: str) -> Path:
    """Rename a level's file after its new title, if that is possible. Return the file's path either way."""
    with contextlib.suppress(InputError):
        return path if path.name == file_name(title) else _move(path, folder() / file_name(title))
    return path


def add(level: Challenge) -> bool:
    """Add a level from elsewhere to the folder. Return False if the same level was there already."""
    text = level_export.text(level)
    for path in paths():
        with contextlib.suppress(InputError):
            if level_export.text(challenges.load(path)) == text:
                return False
    keep(text, level.scenario.title)
    return True


def stars_key(level: Challenge) -> str:
    """The key under which the player's stars for this level are stored.

    The key is the hash of the level's starting state. So the stars survive a change of title, and never pass to another
    level with the same title. The state is made under version 1 of the rules, which no later release changes.
    """
    return f"own/{level.begin(1).state_hash()[:16]}"


def delete(path: Path) -> None:
    """Move a level to the folder of deleted levels, from which `bring_back` can restore it."""
    _make_latest(_move(path, _deleted_folder() / path.name))


def deleted() -> list[Path]:
    """The levels that can be brought back, the last to be deleted first."""
    return _latest_first(_deleted_folder())


def bring_back(path: Path) -> Path:
    restored = _move(path, folder() / path.name)
    _make_latest(restored)
    return restored


def _deleted_folder() -> Path:
    return folder() / "deleted"


def _move(path: Path, wanted: Path) -> Path:
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        return path.rename(atomic.unused_name(wanted))
    except OSError as error:
        raise atomic.refusal(path, error) from error


def _make_latest(path: Path) -> None:
    """Give a file a later time of change than every other level in its folder, even if the clock has been set back."""
    with contextlib.suppress(OSError):
        others = [each for each in _latest_first(path.parent) if each != path]
        if others and (latest := others[0].lstat().st_mtime_ns) >= path.lstat().st_mtime_ns:
            os.utime(path, ns=(latest + FILE_TIME_STEP, latest + FILE_TIME_STEP))


def _latest_first(where: Path) -> list[Path]:
    """The level files in a folder, the most recently changed first.

    Hidden files are left out, because they include the temporary files that are still being written.
    """
    found = []
    with contextlib.suppress(OSError):
        for name in os.listdir(where):
            if name.lower().endswith(SUFFIX) and not name.startswith("."):
                with contextlib.suppress(OSError):
                    found.append((-(where / name).lstat().st_mtime_ns, name))
    return [where / name for _, name in sorted(found)]
