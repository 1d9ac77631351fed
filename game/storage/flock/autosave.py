"""Saves a world to the shelf (the Library) on a background thread, while play goes on."""

import dataclasses
import threading
from collections.abc import Callable
from pathlib import Path

from game.sim.base.errors import InputError
from game.sim.simulation import Simulation
from game.storage.flock import saves, shelf
from game.storage.home import home

WRITER_PAUSE = 0.002  # seconds that the writing thread sleeps between short pieces of work, so that the game can run


def rescue(simulation: Simulation) -> Path:
    """Save after an unexpected error. A separate file is used, so that a broken world never replaces a good save."""
    target = home() / f"rescued{saves.SUFFIX}"
    saves.save(simulation, target, make_folder=True)
    return target


class Autosaver:
    """Saves one world under one `entry` of the shelf.

    The game's thread only copies the state. A background thread compresses it and writes the files.
    """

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
        """Wait until the files are written, then raise `InputError` if the save has failed."""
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
        # A busy thread holds Python's global interpreter lock for 5 ms at a time, and the game would wait that long
        # after every kernel. So this thread pauses often, unless the game is waiting for it to finish.
        try:
            self.entry = entry = dataclasses.replace(shelf.claim(self.entry), view=view)
            snapshot.write(entry.path, make_folder=True, pause=lambda: self._hurry.wait(WRITER_PAUSE))
            self.entry = shelf.commit(entry)
            write_picture(entry.picture_path)
        except InputError as error:
            self._failure = InputError(f"The autosave failed. {error}")
