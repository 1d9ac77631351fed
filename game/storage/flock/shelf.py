"""The shelf, which the player sees in the Library: every world that the player has changed.

Each world has three files in the game's home folder: its save, a picture, and a JSON record of its `ShelfEntry`.

A computer's clock can be wrong, so it never decides which world is the newest, or which is erased. Instead, each save
and each deletion takes a number that is higher than any on the shelf (a logical clock, after Lamport, 1978). Records
that an earlier release wrote have no numbers. They count as older than the rest, and are ordered by their times.
"""

import contextlib
import dataclasses
import os
import secrets
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.sim.base.errors import InputError, is_printable
from game.sim.base.serialise import stored
from game.storage import atomic, json_records
from game.storage.flock import container, saves
from game.storage.home import home
from game.storage.paths import read_bytes

MOST_UNNAMED = 30  # above this many, the oldest unnamed world is deleted; a named world never is
MOST_DELETED = 100  # above this many, the world that was deleted first is erased
LONGEST_NAME = 60
LEGACY_AUTOSAVE_ID = "autosave"  # the first release's only autosave, which stays directly in the home folder


@stored("ShelfEntry")
@dataclass(frozen=True)
class ShelfEntry:
    """What is known of a kept world without opening its save."""

    id: str
    title: str
    named: bool = False  # whether the player has given it a name
    saved_at: float = 0.0  # seconds since 1970
    deleted_at: float = 0.0  # seconds since 1970, or 0 if it is not deleted
    stamp: str = ""  # random and new with every save, so that one running game notices when another has saved here
    view: str = ""  # JSON that the scene writes and reads, to restore its view of the world
    save_number: int = 0  # higher for a later save
    delete_number: int = 0  # higher for a later deletion

    @property
    def path(self) -> Path:
        return (home() if self.id == LEGACY_AUTOSAVE_ID else _folder()) / f"{self.id}{saves.SUFFIX}"

    @property
    def picture_path(self) -> Path:
        return _folder() / f"{self.id}.png"

    @property
    def record_path(self) -> Path:
        return _folder() / f"{self.id}.json"


def new_entry(title: str, named: bool = False) -> ShelfEntry:
    return ShelfEntry(f"{time.strftime('%Y-%m-%d')}-{secrets.token_hex(4)}", title, named)


def entries() -> list[ShelfEntry]:
    """The worlds on the shelf, the newest first."""
    return [each for each in _everything() if not each.deleted_at]


def deleted() -> list[ShelfEntry]:
    """The deleted worlds that can still be brought back, the most recently deleted first."""
    found = [each for each in _everything() if each.deleted_at]
    return sorted(found, key=lambda each: (each.delete_number, each.deleted_at), reverse=True)


def read(id: str) -> ShelfEntry | None:
    """The entry with this id as it is on disk now, or None if its save does not exist.

    A save whose record is missing or damaged counts as named, so that it is never deleted automatically.
    """
    fallback = ShelfEntry(id, "Autosave" if id == LEGACY_AUTOSAVE_ID else "Recovered world", named=True)
    try:
        fallback = dataclasses.replace(fallback, saved_at=fallback.path.stat().st_mtime)
        entry = json_records.read(fallback.record_path, ShelfEntry)
    except OSError:
        return None
    except InputError:
        return fallback
    return dataclasses.replace(entry, id=id) if 0 <= entry.saved_at < 1e11 else fallback


def claim(entry: ShelfEntry) -> ShelfEntry:
    """The entry to save to next: `entry` itself, or a new one if another running game has saved there since.

    If the world has been renamed on disk in the meantime, the result has the new name.
    """
    on_disk = read(entry.id)
    if on_disk is None:
        return entry
    if on_disk.stamp != entry.stamp:
        return new_entry(entry.title, entry.named)
    if not on_disk.stamp or (entry.named and not on_disk.named):
        return entry
    return dataclasses.replace(entry, title=on_disk.title, named=on_disk.named)


def commit(entry: ShelfEntry) -> ShelfEntry:
    """Record that an entry's save has just been written, and keep the shelf within its limits."""
    stamp = secrets.token_hex(8)
    entry = _write(entry, save_number=_next_number(), saved_at=time.time(), deleted_at=0.0, stamp=stamp)
    unnamed = [each for each in entries() if not each.named]
    for old in reversed(unnamed[MOST_UNNAMED:]):
        delete(old)
    for old in deleted()[MOST_DELETED:]:
        with contextlib.suppress(OSError):
            for path in (old.path, old.picture_path, old.record_path):
                path.unlink(missing_ok=True)
    return entry


def check_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= LONGEST_NAME or not is_printable(name):
        raise InputError(f"A world's name must be 1 to {LONGEST_NAME} printable characters.")
    return name


def rename(entry: ShelfEntry, name: str) -> ShelfEntry:
    return _write(read(entry.id) or entry, title=check_name(name), named=True)


def duplicate(entry: ShelfEntry) -> ShelfEntry:
    copy = dataclasses.replace(new_entry(f"{entry.title[: LONGEST_NAME - 5]} copy", named=True), view=entry.view)
    atomic.write(copy.path, read_bytes(entry.path, container.MAX_BYTES, "a save"), make_folder=True)
    with contextlib.suppress(OSError):
        atomic.write(copy.picture_path, entry.picture_path.read_bytes(), make_folder=True)
    return commit(copy)


def delete(entry: ShelfEntry) -> ShelfEntry:
    return _write(read(entry.id) or entry, delete_number=_next_number(), deleted_at=time.time())


def restore(entry: ShelfEntry) -> ShelfEntry:
    """Bring back a deleted world. It now counts as named, or `MOST_UNNAMED` might delete it again at once."""
    return _write(read(entry.id) or entry, deleted_at=0.0, named=True)


def _folder() -> Path:
    return home() / "worlds"


def _everything() -> list[ShelfEntry]:
    """All the entries, deleted or not, the newest first."""
    ids = [LEGACY_AUTOSAVE_ID]
    with contextlib.suppress(OSError):
        names = (name for name in os.listdir(_folder()) if name.endswith(saves.SUFFIX) and not name.startswith("."))
        ids += [name.removesuffix(saves.SUFFIX) for name in names]
    found = filter(None, map(read, dict.fromkeys(ids)))
    return sorted(found, key=lambda each: (each.save_number, each.saved_at), reverse=True)


def _next_number() -> int:
    return 1 + max((max(each.save_number, each.delete_number) for each in _everything()), default=0)


def _write(entry: ShelfEntry, **changes: Any) -> ShelfEntry:
    entry = dataclasses.replace(entry, **changes)
    json_records.write(entry.record_path, entry)
    return entry
