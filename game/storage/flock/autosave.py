"""Keeps the world that is being played, so that the menu can offer to continue it."""

import os
import threading
import weakref
from pathlib import Path

from game.sim.base.errors import InputError
from game.sim.simulation import Simulation
from game.storage.flock import saves
from game.storage.home import home

INTERVAL = 60.0  # seconds
BREATH = 0.002  # seconds that the writing thread leaves the interpreter to the game, between short spells of work


def path() -> Path:
    return home() / f"autosave{saves.SUFFIX}"


def exists() -> bool:
    return os.path.isfile(path())


def rescue(simulation: Simulation) -> Path:
    """After an unexpected error: save to a file of its own, so that a world gone wrong never replaces a sound one."""
    target = home() / f"rescued{saves.SUFFIX}"
    saves.save(simulation, target, make_folder=True)
    return target


class Autosaver:
    """Saves every minute. The frame pays for one copy of the state, and a thread for the rest."""

    def __init__(self) -> None:
        self._waited = 0.0
        self._saved: tuple[weakref.ref[Simulation], int] | None = None  # a run, and its revision
        self._writer: threading.Thread | None = None
        self._hurry = threading.Event()
        self._failure: InputError | None = None

    def update(self, simulation: Simulation, seconds: float) -> None:
        """Call once a frame. Raises `InputError`, once, when a save has failed."""
        self._waited += seconds
        if self._waited >= INTERVAL and not (self._writer and self._writer.is_alive()):
            self._hurry.clear()
            self._start(simulation)
        self._report()

    def save_now(self, simulation: Simulation) -> None:
        """Save, unless nothing has changed since the last time, and wait until the file is written."""
        self._finish()
        self._failure = None
        self._start(simulation)
        self._finish()
        self._report()

    def _start(self, simulation: Simulation) -> None:
        self._waited, moment = 0.0, (weakref.ref(simulation), simulation.revision)
        if moment != self._saved:
            self._saved = moment
            self._writer = threading.Thread(target=self._write, args=(saves.Snapshot(simulation), path()))
            self._writer.start()

    def _write(self, snapshot: saves.Snapshot, target: Path) -> None:
        # A busy thread keeps the interpreter for 5 ms at a time, and the game would wait that long after every kernel.
        try:
            snapshot.write(target, make_folder=True, pause=lambda: self._hurry.wait(BREATH))
        except InputError as error:
            self._saved, self._failure = None, InputError(f"The autosave failed. {error}")

    def _finish(self) -> None:
        self._hurry.set()
        if self._writer:
            self._writer.join()

    def _report(self) -> None:
        if failure := self._failure:
            self._failure = None
            raise failure
