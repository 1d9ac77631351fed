"""The disk cache of compiled kernels. Each kernel has a folder, named by its fingerprint."""

import atexit
import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path

import platformdirs

KEPT_FOR = 30 * 24 * 3600  # seconds after its last use

_folder: Path | None = None


def folder() -> Path:
    """The cache's folder. It is in the user's cache folder if that can be written to, and otherwise is temporary."""
    global _folder
    if _folder is None:
        home = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("flockyard", appauthor=False)
        path = Path(home, "flockyard-kernels").absolute()
        try:
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
        except OSError:
            path = Path(tempfile.mkdtemp(prefix="flockyard-"))
            atexit.register(shutil.rmtree, path, ignore_errors=True)
        _folder = path
    return _folder


def use(path: Path) -> None:
    """Use this folder for the cache, so as to share it with another process."""
    global _folder
    _folder = path


def prune() -> None:
    """Remove the kernels that have not been used for a long time, such as those of older versions of the code."""
    with contextlib.suppress(OSError):
        for entry in folder().iterdir():
            if time.time() - entry.stat().st_mtime > KEPT_FOR:
                shutil.rmtree(entry, ignore_errors=True)
