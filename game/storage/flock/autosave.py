"""Writes a world to the shelf while play goes on."""

import dataclasses
import threading
from collections.abc import Callable
from pathlib import Path

from game.sim.base.errors import InputError
from game.sim.simulation import Simulation
from game.storage.flock import saves, shelf
from game.storage.home import home

BREATH = 0.002  # seconds that the writing thread leaves the interpreter to the game, between short spells of work


def rescue(simulation: Simulation) -> Path:
    """After an unexpected error: save to a file of its own, so that a world gone wrong never replaces a sound one."""
    target = home() / f"rescued{saves.SUFFIX}"
    saves.save(simulation, target, make_folder=True)
    return target


class Autosaver:
    """Keeps one world under one `entry`. The frame pays for one copy of the state, and a thread for the rest."""

    def __init__(self, entry: shelf.ShelfEntry) -> None:
        self.entry = entry
        self._writer: threading.Thread | None = None
        self._hurry = threading.Event()
        self._failure: InputError | None = None

    @property
    def busy(self) -> bool:
        return self._writer is not None and self._writer.is_alive()

    def start(self, simulation: Simulation, view: str, write_picture: Callable[[Path], object]) -> None:
        """Begin to save the world as it is now. An earlier save is finished first, and its failure forgotten."""
        self._wait()
        self._failure = None
        self._hurry.clear()
        self._writer = threading.Thread(target=self._write, args=(saves.Snapshot(simulation), view, write_picture))
        self._writer.start()

    def finish(self) -> None:
        """Wait until the files are written, and `report`."""
        self._wait()
        self.report()

    def report(self) -> None:
        """Raise `InputError`, once, if a save has failed."""
        if failure := self._failure:
            self._failure = None
            raise failure

    def _wait(self) -> None:
        self._hurry.set()
        if self._writer:
            self._writer.join()

    def _write(self, snapshot: saves.Snapshot, view: str, write_picture: Callable[[Path], object]) -> None:
        # A busy thread keeps the interpreter for 5 ms at a time, and the game would wait that long after every kernel.
        try:
            self.entry = entry = dataclasses.replace(shelf.claim(self.entry), view=view)
            snapshot.write(entry.path, make_folder=True, pause=lambda: self._hurry.wait(BREATH))
            self.entry = shelf.commit(entry)
            write_picture(entry.picture_path)
        except InputError as error:
            self._failure = InputError(f"The autosave failed. {error}")
