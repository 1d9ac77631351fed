"""Saving, opening and exporting from inside a scene."""

import re
from collections.abc import Callable
from pathlib import Path

from game.storage.flock import saves
from game.storage.toml import scenario_export, scenarios
from game.ui import Button, Control, Heading, Interface, Row, Text, pick_file
from game.ui.tools import Workspace


class Files:
    """The picker asks before it overwrites, and stays open after an error, which leaves the world as it was."""

    def __init__(self, workspace: Workspace, ui: Callable[[], Interface], path: Path | None) -> None:
        self._workspace, self._ui = workspace, ui
        self._path = path  # the file last opened or saved, whose name and folder are offered next

    def save(self) -> None:
        self._write("Save the run", saves.SUFFIX, lambda path: saves.save(self._workspace.simulation, path))

    def export(self) -> None:
        self._write(
            "Export a scenario", scenarios.SUFFIX, lambda path: scenario_export.write(self._workspace.simulation, path)
        )

    def open(self, on_pick: Callable[[Path], object]) -> None:
        pick_file(
            self._ui(), "Open a save or a scenario", (saves.SUFFIX, scenarios.SUFFIX), on_pick, folder=self._folder
        )

    def rows(self) -> list[Control]:
        return [
            Heading("Keep"),
            Row(Button("Save", "save", icon="file"), Button("Open", "open", icon="folder")),
            Text("A save holds the world and its whole past. You can also drop a file on the window."),
            Button("Export scenario", self.export, "Write the present set-up as a short text file"),
            Text("A scenario holds the settings and things, as text that you can edit."),
            Heading("Go back"),
            Row(Button("Undo", "undo", icon="undo"), Button("Latest", "end", icon="end")),
            Heading("Capture"),
            Row(Button("Picture", "picture", icon="camera"), Button("Record", "record", icon="record")),
        ]

    @property
    def _folder(self) -> Path | None:
        return self._path.parent if self._path else None

    def _write(self, title: str, suffix: str, write: Callable[[Path], object]) -> None:
        def take(path: Path) -> None:
            write(path)
            self._path = path
            self._ui().toast(f"Saved {path}")

        words = re.findall(r"\w+", self._workspace.simulation.scenario.title.lower())
        stem = self._path.stem if self._path else "-".join(words)[:40] or "world"
        pick_file(self._ui(), title, (suffix,), take, save_as=stem + suffix, folder=self._folder)
