"""The Open dialog that the menu, the sandbox and the level editor share."""

from collections.abc import Callable
from pathlib import Path

from game.storage.flock import saves
from game.storage.toml import scenarios
from game.ui import Interface, pick_file


def pick_file_to_open(ui: Interface, open_file: Callable[[Path], None], folder: Path | None = None) -> None:
    """Let the player choose a save, a scenario or a level, and give its path to `open_file`."""
    pick_file(ui, "Open a save, a scenario or a level", (saves.SUFFIX, scenarios.SUFFIX), open_file, folder=folder)
