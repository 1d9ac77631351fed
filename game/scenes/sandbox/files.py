"""The File tab: saving, opening, sharing, and going back."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.scenes.common.chart import Chart
from game.scenes.common.world import WorldScene
from game.scenes.sandbox.keeper import Keeper
from game.sim.base.errors import InputError
from game.sim.boids.view import Boids
from game.storage import spreadsheet
from game.storage.flock import saves, shelf
from game.storage.paths import shown
from game.storage.toml import scenario_export, scenarios
from game.ui import Action, Button, Control, Heading, Row, Text, pick_file
from game.ui.input import clipboard

OPENS = (saves.SUFFIX, scenarios.SUFFIX)
NO_PAST = "A rule was reloaded during this run, so the save holds this moment and not its past."


class Files:
    """The picker asks before it overwrites, and stays open after an error, which leaves the world as it was."""

    def __init__(self, scene: WorldScene, chart: Chart, keeper: Keeper, path: Path | None) -> None:
        self._scene, self._chart, self._keeper = scene, chart, keeper
        self._path = path  # the file last opened or saved, whose folder is offered next

    def save(self) -> None:
        def write(path: Path) -> None:
            saves.save(self._scene.simulation, path)
            if not saves.keeps_past(self._scene.simulation):
                self._scene.ui.toast(NO_PAST)

        self._write_world("Save the run", saves.SUFFIX, write)

    def export(self) -> None:
        def write(path: Path) -> None:
            scenario_export.write(self._scene.simulation, path)
            self._warn_of_omissions()

        self._write_world("Export a scenario", scenarios.SUFFIX, write)

    def copy_as_text(self) -> None:
        clipboard.put(scenario_export.text(self._scene.simulation))
        self._scene.ui.toast("Copied. Pasting it into Flockyard opens this world")
        self._warn_of_omissions()

    def open(self) -> None:
        pick_file(
            self._scene.ui, "Open a save, a scenario or a level", OPENS, self._scene.open_file, folder=self._folder
        )

    def rows(self, clear: Action) -> list[Control]:
        export_chart = Button("Chart as CSV", self._export_chart, "What the chart has recorded, for a spreadsheet")
        return [
            Heading("Keep"),
            Row(Button("Save", "save", icon="file"), Button("Open", "open", icon="folder")),
            Text("A world that you change is kept by itself, under My worlds. A save holds its whole past too."),
            Heading("Share"),
            Row(
                Button("Export scenario", self.export, "Write what you built, and its seed, as a short text file"),
                Button("Copy as text", self.copy_as_text, "Put that text on the clipboard"),
            ),
            Row(Button("Picture", "picture", icon="camera"), Button("Record", "record", icon="record")),
            Row(export_chart, Button("Boids as CSV", self._export_boids, "A row for each boid, for a spreadsheet")),
            Button("Make a level", self._make_level, "Give this world a goal and a budget, for others to play", "star"),
            Heading("Go back"),
            Row(
                Button("Clear", clear, "Go back to the world as it was opened. Undo brings your work back", "trash"),
                Button("Latest", "end", icon="end"),
            ),
        ]

    @property
    def _folder(self) -> Path | None:
        return self._path.parent if self._path else None

    @property
    def _stem(self) -> str:
        """The title, as a file's name on any system."""
        return re.sub(r'[<>:"/\\|?*]', " ", self._scene.simulation.scenario.title)[:40].strip(" .~") or "World"

    def _warn_of_omissions(self) -> None:
        if omitted := scenario_export.omissions(self._scene.simulation):
            self._scene.ui.toast(f"A scenario cannot hold {' or '.join(omitted)}.", bad=True)

    def _make_level(self) -> None:
        scene = self._scene
        scene.go(scene.catalogue.level_editor(scene.simulation, scene))

    def _export_chart(self) -> None:
        self._write_table("chart", self._chart.table())

    def _export_boids(self) -> None:
        columns = {name: _cells(array) for name, array in Boids(lambda: self._scene.state).table().items()}
        self._write_table(
            "boids", [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        )

    def _write_table(self, what: str, rows: Sequence[Mapping[str, Any]]) -> None:
        if not rows:
            raise InputError(f"There is nothing to export of the {what} yet.")
        name = f"{self._stem} {what}.csv"
        self._ask(f"Export the {what}", name, lambda path: spreadsheet.write(path, rows, byte_order_mark=True))

    def _write_world(self, title: str, suffix: str, write: Callable[[Path], object]) -> None:
        """The world takes the file's name as its title, unless that is the name that it was offered."""
        offered = self._stem

        def write_named(path: Path) -> None:
            simulation = self._scene.simulation
            before = simulation.scenario
            name = before.title if path.stem == offered else shelf.check_name(path.stem[: shelf.LONGEST_NAME])
            simulation.scenario = dataclasses.replace(before, title=name)
            try:
                write(path)
            except InputError:
                simulation.scenario = before
                raise
            self._keeper.saved_as(name)
            self._scene.ui.refresh()

        self._ask(title, offered + suffix, write_named)

    def _ask(self, title: str, name: str, write: Callable[[Path], object]) -> None:
        def take(path: Path) -> None:
            write(path)
            self._path = path
            self._scene.ui.toast(f"Saved {shown(path)}")

        pick_file(self._scene.ui, title, (Path(name).suffix,), take, save_as=name, folder=self._folder)


def _cells(column: NDArray[Any]) -> list[Any]:
    """Boids are kept in float32, so a number gets no more digits than that has: 0.1, not 0.10000000149."""
    return list((column.astype(np.float32).astype(str).astype(float) if column.dtype.kind == "f" else column).tolist())
