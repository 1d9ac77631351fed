"""Writes files so that a crash, a full disk or a read-only folder never damages what was there before.

This is an atomic write: the contents go to a temporary file in the same folder, are flushed to the disk, and then
replace the old file in one rename. A reader sees the old file or the new one, never a part of either.
"""

import contextlib
import itertools
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from game.sim.base.errors import InputError
from game.storage.paths import shown
from game.storage.temporary_files import temporary_file_in

RETRY_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds; on Windows, virus scanners and sync tools hold files briefly


class WriteError(InputError):
    """A file could not be written. If the contents were complete and went to another file, `kept` is its path."""

    def __init__(self, message: str, kept: Path | None = None) -> None:
        super().__init__(f"{message} It is kept as {shown(kept)} instead." if kept else message)
        self.kept = kept


@contextlib.contextmanager
def replacing(path: Path, make_folder: bool = False) -> Iterator[Path]:
    """Yield an empty temporary file with the same suffix, which replaces `path` if the block raises no error.

    Any failure of the file system, in the block too, is raised as a `WriteError` that names the file. If only the final
    rename fails, the temporary file is kept under another name. That is not done with `make_folder`, which is for the
    game's own files: they are written again and again, and their copies would pile up.
    """
    with _temporary_for(path, make_folder) as (temporary, target):
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        _copy_permissions(target, temporary)
        try:
            _retrying(lambda: temporary.replace(target))
        except OSError as error:
            raise refusal(path, error, None if make_folder else _keep(temporary, target)) from error


def write(path: Path, content: bytes | str, make_folder: bool = False) -> None:
    """Replace the file at `path` in one step. Text is written as UTF-8."""
    with replacing(path, make_folder) as temporary:
        temporary.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def check(path: Path) -> None:
    """Raise now the error that writing this file would raise later, if that can be foreseen. Nothing is changed."""
    with _temporary_for(path) as (_, target):
        if sys.platform == "win32" and target.exists():
            if not os.access(target, os.W_OK):
                raise refusal(path, "it is read-only")
            _retrying(lambda: target.rename(target))  # like a write, this fails while another program has the file open


def ignores_case(path: Path) -> bool:
    """Whether the folder that this file would be written to treats `a` and `A` as the same name."""
    with _temporary_for(path) as (temporary, _):
        return temporary.with_name(temporary.name.upper()).exists()


def unused_name(path: Path) -> Path:
    """`path`, or if that is taken, the first of `name-2`, `name-3`... that is free."""
    numbered = (path.with_name(f"{path.stem}-{number}{path.suffix}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def set_aside(path: Path) -> None:
    """Rename a damaged file, if that is possible, so that it is kept but not read again."""
    with contextlib.suppress(OSError):
        path.replace(path.with_name(f"{path.name}.damaged"))


def refusal(path: Path, cause: Exception | str, kept: Path | None = None) -> WriteError:
    """The error to raise when `path` cannot be written, with a message that gives the cause."""
    reason = str(getattr(cause, "strerror", None) or cause).rstrip(".")
    if getattr(cause, "winerror", None) in (5, 32):  # "access denied" and "sharing violation"
        reason += " (is it open in another program?)"
    return WriteError(f"Cannot write '{shown(Path(path.name))}' in {shown(path.parent)}: {reason}.", kept)


@contextlib.contextmanager
def _temporary_for(path: Path, make_folder: bool = False) -> Iterator[tuple[Path, Path]]:
    """Yield a temporary file, and the real file that it is to replace."""
    try:
        if "\0" in str(path):
            raise refusal(path, "a name cannot have a null character")
        target = Path(os.path.realpath(path))  # replace the file that a symbolic link points at, not the link
        if target.exists() and not target.is_file():
            raise refusal(path, "it is a folder or a device, not a file")
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        # If other users cannot read the old file, they must not be able to read the temporary one either.
        mode = target.stat().st_mode & 0o666 | 0o600 if target.exists() else 0o666
        with temporary_file_in(target.parent, path.suffix, mode) as temporary:
            yield temporary, target
    except (OSError, UnicodeEncodeError) as error:
        raise refusal(path, error) from error


def _copy_permissions(target: Path, temporary: Path) -> None:
    """Give the temporary file the target's owner, group and mode, as far as this user and file system allow.

    On Windows there is nothing to do, because a file takes its permissions from its folder.
    """
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            old = target.stat()
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with contextlib.suppress(OSError):
                    os.chown(temporary, owner, group)
            temporary.chmod(stat.S_IMODE(old.st_mode))


def _retrying(action: Callable[[], object]) -> None:
    """Call `action`, and try again after each of `RETRY_WAITS` for as long as it is denied permission."""
    for wait in RETRY_WAITS:
        try:
            action()
            return
        except PermissionError:
            time.sleep(wait)
    action()


def _keep(temporary: Path, target: Path) -> Path | None:
    """Rename the temporary file to a free name like the target's. Return that path, or None if this fails too."""
    with contextlib.suppress(OSError):
        return temporary.rename(unused_name(target))
    return None
