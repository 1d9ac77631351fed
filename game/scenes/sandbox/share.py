"""The Share tab: the world as text, as a picture, as a file, as a level, and as tables."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.editing.tools import Workspace
from game.scenes.common.chart.recording import ChartRecording
from game.scenes.common.open_dialog import pick_file_to_open
from game.sim.base.errors import InputError
from game.sim.boids.custom.memory import all_memories
from game.sim.boids.view import Boids
from game.storage import spreadsheet
from game.storage.flock import saves, shelf
from game.storage.paths import shown
from game.storage.toml import scenario_export, scenarios
from game.ui import Action, Button, Control, Heading, Interface, Row, Text, pick_file
from game.ui.input import clipboard
from game.ui.input.keys import as_printed


class ShareTab:
    """The buttons of the Share tab, and what they do. `path` is the file that the world came from, if any.

    The file picker asks before it overwrites. After an error it stays open, and the world is left as it was.
    """

    def __init__(
        self,
        workspace: Workspace,
        ui: Callable[[], Interface],
        recording: ChartRecording,
        on_saved: Callable[[str], object],
        path: Path | None,
    ) -> None:
        self._workspace = workspace
        self._ui = ui
        self._recording = recording
        self._on_saved = on_saved  # called with the world's title, after it has been saved or exported
        self._path = path  # the file last opened or saved, whose folder is offered next

    def save(self) -> None:
        def write(path: Path) -> None:
            saves.save(self._workspace.simulation, path)
            if not saves.keeps_past(self._workspace.simulation):
                self._ui().toast(saves.NO_PAST)

        self._write_world("Save the run", saves.SUFFIX, write)

    def export(self) -> None:
        def write(path: Path) -> None:
            scenario_export.write(self._workspace.simulation, path)
            self._warn_of_omissions()

        self._write_world("Export a scenario", scenarios.SUFFIX, write)

    def copy_as_text(self) -> None:
        clipboard.put(scenario_export.text(self._workspace.simulation))
        self._ui().toast("Copied. Pasting it into Flockyard opens this world")
        self._warn_of_omissions()

    def open(self, open_file: Callable[[Path], None]) -> None:
        pick_file_to_open(self._ui(), open_file, self._folder)

    def rows(self, make_level: Action) -> list[Control]:
        export_chart = Button("Chart as CSV", self._export_chart, "What the chart has recorded")
        return [
            Heading("Send this world"),
            Row(
                Button("Copy as text", self.copy_as_text, "Put what you built on the clipboard", "copy"),
                Button("4K picture", self._take_4k_picture, "Save the view at 4K, without editing marks", "camera"),
            ),
            Text(as_printed("Paste the text into a message. Your friend copies it, and presses Ctrl+V in Flockyard.")),
            Heading("As a file"),
            Row(
                Button("Save", "save", "Write the world with its whole past, so that it can be rewound"),
                Button("Export", self.export, "Write only what you built, as a short text file"),
                Button("Open", "open"),
            ),
            Text("You need not save: every world that you change is kept in your library."),
            Heading("As a challenge"),
            Button("Make a level", make_level, "Give this world a goal and a budget, for others to play", "star"),
            Heading("For a spreadsheet"),
            Row(export_chart, Button("Boids as CSV", self._export_boids, "A row for each boid")),
        ]

    @property
    def _folder(self) -> Path | None:
        return self._path.parent if self._path else None

    @property
    def _stem(self) -> str:
        """The world's title, made into a file name that is valid on every system."""
        return re.sub(r'[<>:"/\\|?*]', " ", self._workspace.simulation.scenario.title)[:40].strip(" .~") or "World"

    def _take_4k_picture(self) -> None:
        self._ui().shell_actions["picture_in_4k"]()

    def _warn_of_omissions(self) -> None:
        if omitted := scenario_export.omissions(self._workspace.simulation):
            self._ui().toast(f"A scenario cannot hold {' or '.join(omitted)}.", bad=True)

    def _export_chart(self) -> None:
        self._write_table("chart", self._recording.table())

    def _export_boids(self) -> None:
        state = self._workspace.state
        boids = Boids(lambda: state, lambda: all_memories(state, self._workspace.simulation.rules_now()))
        columns = {name: _csv_values(array) for name, array in boids.table().items()}
        self._write_table(
            "boids", [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        )

    def _write_table(self, what: str, rows: Sequence[Mapping[str, Any]]) -> None:
        if not rows:
            raise InputError(f"There is nothing to export of the {what} yet.")
        name = f"{self._stem} {what}.csv"
        self._ask_where(f"Export the {what}", name, lambda path: spreadsheet.write(path, rows, byte_order_mark=True))

    def _write_world(self, title: str, suffix: str, write: Callable[[Path], object]) -> None:
        """Ask for a file and write to it. If the player changes the suggested name, that becomes the world's title."""
        offered = self._stem

        def write_named(path: Path) -> None:
            simulation = self._workspace.simulation
            before = simulation.scenario
            name = before.title if path.stem == offered else shelf.check_name(path.stem[: shelf.LONGEST_NAME])
            simulation.scenario = dataclasses.replace(before, title=name)
            try:
                write(path)
            except InputError:
                simulation.scenario = before
                raise
            self._on_saved(name)
            self._ui().refresh()

        self._ask_where(title, offered + suffix, write_named)

    def _ask_where(self, title: str, name: str, write: Callable[[Path], object]) -> None:
        def take(path: Path) -> None:
            write(path)
            self._path = path
            self._ui().toast(f"Saved {shown(path)}")

        pick_file(self._ui(), title, (Path(name).suffix,), take, save_as=name, folder=self._folder)


def _csv_values(column: NDArray[Any]) -> list[Any]:
    """Boids are stored as float32, so write only the digits that a float32 has: 0.1, not 0.10000000149."""
    return list((column.astype(np.float32).astype(str).astype(float) if column.dtype.kind == "f" else column).tolist())
