"""Makes the hidden temporary files that `atomic.py` writes to, and removes any that a killed program left behind.

Beside each temporary file is a lock file, which the writing program keeps locked. The operating system releases the
lock however that program ends. So if the lock can be taken, the temporary file has been abandoned.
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

ABANDONED_AFTER = 3600  # seconds until a temporary file or a lock file that has no partner is removed
# Every release uses this prefix, so each can clear away the files that another has left.
_TEMPORARY_NAME = re.compile(r"(\.draft-[0-9a-f]{12})(-lock|\..*)?")


@contextlib.contextmanager
def temporary_file_in(folder: Path, suffix: str, mode: int = 0o666) -> Iterator[Path]:
    """Yield a new, empty file in `folder`. It is removed at the end of the block, unless it has been renamed."""
    _clear_abandoned(folder)
    stem = f".draft-{secrets.token_hex(6)}"
    temporary = folder / f"{stem}{suffix[:16]}"
    lock = folder / f"{stem}-lock"
    try:
        with lock.open("xb") as held:
            if sys.platform != "win32":  # on Windows an open file cannot be removed, so it needs no other lock
                with contextlib.suppress(OSError):  # a file system without locks is never cleared, so this is safe
                    fcntl.flock(held, fcntl.LOCK_EX)
            temporary.touch(mode, exist_ok=False)
            yield temporary
    finally:
        for file in (temporary, lock):
            with contextlib.suppress(OSError):
                file.unlink()


def _clear_abandoned(folder: Path) -> None:
    """Remove the temporary files and lock files in `folder` that no running program is using."""
    with contextlib.suppress(OSError):
        for match in filter(None, map(_TEMPORARY_NAME.fullmatch, os.listdir(folder))):
            file = folder / match[0]
            lock = folder / f"{match[1]}-lock"
            with contextlib.suppress(OSError):
                if (file != lock and lock.exists()) or time.time() - file.stat().st_mtime > ABANDONED_AFTER:
                    _remove_lock(lock)
                    file.unlink()


def _remove_lock(lock: Path) -> None:
    """Remove a lock file, or raise `OSError` if the program that holds it is still running."""
    with contextlib.suppress(FileNotFoundError):
        if sys.platform != "win32":
            with lock.open("r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        lock.unlink()
