"""The hidden files that are written in place of real ones, and clearing away those that a killed program left.

Beside each draft is a lock file, which its writer holds open. The system lets go of it however the writer ends.
"""

import contextlib
import os
import re
import secrets
import sys
import time
from collections.abc import Iterator
from pathlib import Path

if sys.platform != "win32":
    import fcntl

FORGOTTEN_AFTER = 3600  # seconds; for a draft without a lock file, or a lock file without a draft
_NAME = re.compile(r"(\.draft-[0-9a-f]{12})(-lock|\..*)?")


@contextlib.contextmanager
def draft_in(folder: Path, suffix: str, mode: int = 0o666) -> Iterator[Path]:
    """An empty file, which is removed afterwards unless it has been renamed."""
    _clear_abandoned(folder)
    stem = f".draft-{secrets.token_hex(6)}"
    draft, lock = folder / f"{stem}{suffix[:16]}", folder / f"{stem}-lock"
    try:
        with lock.open("xb") as held:
            if sys.platform != "win32":  # there, a file that is open cannot be removed, which is lock enough
                with contextlib.suppress(OSError):  # where nothing can be locked, nothing is cleared away either
                    fcntl.flock(held, fcntl.LOCK_EX)
            draft.touch(mode, exist_ok=False)
            yield draft
    finally:
        for file in (draft, lock):
            with contextlib.suppress(OSError):
                file.unlink()


def _clear_abandoned(folder: Path) -> None:
    with contextlib.suppress(OSError):
        for match in filter(None, map(_NAME.fullmatch, os.listdir(folder))):
            file, lock = folder / match[0], folder / f"{match[1]}-lock"
            with contextlib.suppress(OSError):
                if (file != lock and lock.exists()) or time.time() - file.stat().st_mtime > FORGOTTEN_AFTER:
                    _remove_lock(lock)
                    file.unlink()


def _remove_lock(lock: Path) -> None:
    """Raises `OSError` if its writer is still running."""
    with contextlib.suppress(FileNotFoundError):
        if sys.platform != "win32":
            with lock.open("r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        lock.unlink()
