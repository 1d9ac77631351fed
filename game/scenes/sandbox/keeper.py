"""Keeps each world that the player changes on the shelf, with a picture and the way that it was being looked at."""

import contextlib
import dataclasses
import json
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pygame

from game.render.view import Display
from game.render.views import view_for
from game.scenes.common.chart import Chart
from game.scenes.common.world import WorldScene
from game.sim.base.errors import InputError
from game.sim.simulation import Lineage, Simulation
from game.storage import video
from game.storage.flock import shelf
from game.storage.flock.autosave import Autosaver

INTERVAL = 60.0  # seconds between saves of a world that is running on
AFTER_AN_EDIT = 4.0  # seconds
PICTURE = (480, 320)  # pixels


def picture_of(simulation: Simulation) -> pygame.Surface:
    view, picture = view_for(simulation), pygame.Surface(PICTURE, depth=32)
    view.display = Display(seam=False, boid_size=1.5)
    view.draw(picture)
    return picture


@dataclass
class _Kept:
    """One world's place on the shelf."""

    saver: Autosaver
    wanted: bool = False  # even without an edit
    edits: int = 0  # those that have been saved
    moment: object = None  # what was last saved


class Keeper:
    """Clear and Surprise me begin another world, which gets another entry. `entry` is where the first came from."""

    def __init__(self, scene: WorldScene, chart: Chart, entry: shelf.ShelfEntry | None) -> None:
        self._scene, self._chart = scene, chart
        self._run = scene.simulation
        self._worlds: weakref.WeakKeyDictionary[Lineage, _Kept] = weakref.WeakKeyDictionary()
        self._waited = self._since_edit = 0.0
        self._edits = 0
        self._elsewhere: tuple[Lineage, int] | None = None  # the world and its edits, when last saved to a file
        if entry:
            self._worlds[self._run.lineage] = _Kept(Autosaver(entry), wanted=True)

    @property
    def is_kept(self) -> bool:
        """Whether the world has an entry, which nothing else has renamed, deleted or written to since."""
        entry = self._kept.saver.entry
        return shelf.read(entry.id) == entry

    def restore_view(self, view: str) -> None:
        """Look at the world as it was left. Whatever cannot be used is skipped."""
        scene = self._scene
        with contextlib.suppress(InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            given = json.loads(view)
            scene.playback.paused = bool(given["paused"])
            scene.workspace.view.restore(tuple(given["pose"]))
            self._chart.restore(given["chart"])
            known = {name: value for name, value in given["display"].items() if name in Display.declared()}
            scene.workspace.view.display = Display().changed(known)

    def saved_as(self, title: str) -> None:
        """The player has saved the world to a file of their own, and so given it a name."""
        kept = self._kept
        with contextlib.suppress(InputError):
            kept.saver.finish()
        kept.saver.entry, kept.moment = dataclasses.replace(kept.saver.entry, title=title, named=True), None
        if shelf.read(kept.saver.entry.id):
            with contextlib.suppress(InputError):
                shelf.rename(kept.saver.entry, title)
        self._elsewhere = self._run.lineage, self._run.lineage.edits

    def update(self, seconds: float) -> None:
        """Call once a frame. Raises `InputError`, once, when a save has failed."""
        self.follow()
        edits, kept = self._run.lineage.edits, self._kept
        self._waited += seconds
        self._since_edit = self._since_edit + seconds if edits == self._edits else 0.0
        self._edits = edits
        due = self._waited >= INTERVAL or (edits != kept.edits and self._since_edit >= AFTER_AN_EDIT)
        if due and not kept.saver.busy:
            self._start()
        with self._retrying_later():
            kept.saver.report()

    def follow(self) -> None:
        """Take up the scene's present run. If that is of another world, the one before is saved first."""
        run = self._scene.simulation
        try:
            if run.lineage is not self._run.lineage:
                self._save_now()
        finally:
            self._run = run
        if (entry := self._kept.saver.entry).named and run.scenario.title != entry.title:
            run.scenario = dataclasses.replace(run.scenario, title=entry.title)

    def leave(self) -> None:
        """Save, and wait for it. A failure is no matter if the player has since saved the world elsewhere."""
        self.follow()
        lineage = self._run.lineage
        self._kept.wanted |= self._run.scenario.title != self._scene.workspace.opened.scenario.title
        try:
            self._save_now()
        except InputError:
            if self._elsewhere != (lineage, lineage.edits):
                raise

    @property
    def _kept(self) -> _Kept:
        if self._run.lineage not in self._worlds:
            self._worlds[self._run.lineage] = _Kept(Autosaver(shelf.new_entry(self._run.scenario.title or "Untitled")))
        return self._worlds[self._run.lineage]

    @contextlib.contextmanager
    def _retrying_later(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            self._kept.moment = None
            raise

    def _save_now(self) -> None:
        with contextlib.suppress(InputError), self._retrying_later():
            self._kept.saver.finish()
        self._start()
        with self._retrying_later():
            self._kept.saver.finish()

    def _start(self) -> None:
        run, kept, view = self._run, self._kept, self._scene.workspace.view
        self._waited, kept.edits = 0.0, run.lineage.edits
        looks = {"paused": self._scene.playback.paused, "pose": view.pose, "display": view.display.values()}
        moment = weakref.ref(run), run.revision, looks
        if not (kept.wanted or kept.edits) or moment == kept.moment:
            return
        kept.moment, pixels = moment, pygame.image.tobytes(picture_of(run), "BGRA")
        chart = self._chart.memento() if run is self._scene.simulation else None

        def write_picture(path: Path) -> None:
            video.write_png(path, pixels, PICTURE, make_folder=True)

        kept.saver.start(run, json.dumps(looks | {"chart": chart}), write_picture)
