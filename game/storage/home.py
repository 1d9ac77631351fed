"""Finds the folder that holds a player's preferences, scores and autosaves."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """`FLOCKYARD_HOME`, or else the platform's usual place. The folder may not exist yet, and may be read-only."""
    chosen = os.environ.get("FLOCKYARD_HOME", "").strip()
    return Path(os.path.expanduser(chosen)) if chosen else platformdirs.user_data_path("flockyard", appauthor=False)


def captures() -> Path:
    """The folder for pictures and recordings: among the player's own pictures, unless `FLOCKYARD_HOME` is set."""
    moved = os.environ.get("FLOCKYARD_HOME", "").strip()
    return home() / "captures" if moved else platformdirs.user_pictures_path() / "Flockyard"
