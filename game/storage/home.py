"""Finds the folders that hold a player's preferences, scores, autosaves, pictures and saves."""

import contextlib
import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder for the game's own files: `FLOCKYARD_HOME`, or else the platform's usual place for a program's data.

    The folder may not exist yet, and may be read-only.
    """
    chosen = os.environ.get("FLOCKYARD_HOME", "").strip()
    return Path(os.path.expanduser(chosen)) if chosen else platformdirs.user_data_path("flockyard", appauthor=False)


def captures() -> Path:
    """The folder for pictures and recordings: among the player's own pictures, unless `FLOCKYARD_HOME` is set."""
    moved = os.environ.get("FLOCKYARD_HOME", "").strip()
    return home() / "captures" if moved else platformdirs.user_pictures_path() / "Flockyard"


def documents() -> Path:
    """The folder for saves: among the player's own documents, unless `FLOCKYARD_HOME` is set.

    The folder is made if it is missing. If that fails, the nearest existing folder above it is returned.
    """
    moved = os.environ.get("FLOCKYARD_HOME", "").strip()
    folder = (home() if moved else platformdirs.user_documents_path()).absolute() / "Flockyard"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return next(filter(os.path.isdir, [folder, *folder.parents]), folder)
