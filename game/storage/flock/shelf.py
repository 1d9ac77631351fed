"""My worlds: every world that a player has changed, each kept in files of its own in the home folder."""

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

MOST_UNNAMED = 30  # past this the oldest world without a name is deleted; one with a name never is
DELETED_DAYS = 30  # for which a deleted world can be brought back
LONGEST_NAME = 60
RELEASED_AUTOSAVE = "autosave"  # the id of the first release's one autosave, which stays where that put it


@stored("ShelfEntry")
@dataclass(frozen=True)
class ShelfEntry:
    """What is known of a kept world without opening its save."""

    id: str
    title: str
    named: bool = False  # by the player
    saved_at: float = 0.0  # seconds since 1970
    deleted_at: float = 0.0
    stamp: str = ""  # new with every save, so that a running copy notices when another has written here
    view: str = ""  # JSON, for the scene: how the world was being looked at

    @property
    def path(self) -> Path:
        return (home() if self.id == RELEASED_AUTOSAVE else _folder()) / f"{self.id}{saves.SUFFIX}"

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
    """Those that can be brought back, the last deleted first."""
    return sorted((each for each in _everything() if each.deleted_at), key=lambda each: -each.deleted_at)


def read(id: str) -> ShelfEntry | None:
    """An entry as it is on disk now. A save whose record is lost counts as named, so that it is never dropped."""
    plain = ShelfEntry(id, "Autosave" if id == RELEASED_AUTOSAVE else "Recovered world", named=True)
    try:
        plain = dataclasses.replace(plain, saved_at=plain.path.stat().st_mtime)
        entry = json_records.read(plain.record_path, ShelfEntry)
    except OSError:
        return None
    except InputError:
        return plain
    return dataclasses.replace(entry, id=id) if 0 <= entry.saved_at < 1e11 else plain


def claim(entry: ShelfEntry) -> ShelfEntry:
    """Where to save next: the same entry, unless another running copy has saved there since `entry` was read."""
    now = read(entry.id)
    if now is None:
        return entry
    if now.stamp != entry.stamp:
        return new_entry(entry.title, entry.named)
    return (
        entry
        if not now.stamp or (entry.named and not now.named)
        else dataclasses.replace(entry, title=now.title, named=now.named)
    )


def commit(entry: ShelfEntry) -> ShelfEntry:
    """Record that an entry's save has just been written, and keep the shelf within its limit."""
    entry = _write(entry, saved_at=time.time(), deleted_at=0.0, stamp=secrets.token_hex(8))
    for old in [each for each in entries() if not each.named][MOST_UNNAMED:]:
        delete(old)
    for old in deleted():
        if time.time() - old.deleted_at > DELETED_DAYS * 24 * 3600:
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
    twin = dataclasses.replace(new_entry(f"{entry.title[: LONGEST_NAME - 5]} copy", named=True), view=entry.view)
    atomic.write(twin.path, read_bytes(entry.path, container.MAX_BYTES, "a save"), make_folder=True)
    with contextlib.suppress(OSError):
        atomic.write(twin.picture_path, entry.picture_path.read_bytes(), make_folder=True)
    return commit(twin)


def delete(entry: ShelfEntry) -> ShelfEntry:
    return _write(read(entry.id) or entry, deleted_at=time.time())


def restore(entry: ShelfEntry) -> ShelfEntry:
    """It counts as named from now on, or the limit might take it again at once."""
    return _write(read(entry.id) or entry, deleted_at=0.0, named=True)


def _folder() -> Path:
    return home() / "worlds"


def _everything() -> list[ShelfEntry]:
    ids = [RELEASED_AUTOSAVE]
    with contextlib.suppress(OSError):
        names = (name for name in os.listdir(_folder()) if name.endswith(saves.SUFFIX) and not name.startswith("."))
        ids += [name.removesuffix(saves.SUFFIX) for name in names]
    return sorted(filter(None, map(read, dict.fromkeys(ids))), key=lambda each: -each.saved_at)


def _write(entry: ShelfEntry, **changes: Any) -> ShelfEntry:
    entry = dataclasses.replace(entry, **changes)
    json_records.write(entry.record_path, entry)
    return entry
