"""Autosaves each world that the player changes to the shelf (the Library), with a picture, its camera and its chart."""

import contextlib
import dataclasses
import json
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pygame

from game.editing.tools import Workspace
from game.render.view import Display
from game.render.views import view_for
from game.scenes.common.chart.view import Chart
from game.sim.base.errors import InputError
from game.sim.simulation import Lineage, Simulation
from game.storage import video
from game.storage.flock import shelf
from game.storage.flock.autosave import Autosaver
from game.ui import Playback

INTERVAL = 60.0  # seconds between saves of a world that keeps running
AFTER_AN_EDIT = 4.0  # seconds from the last edit to a save
SHELF_PICTURE = (480, 320)  # pixels


def picture_of(simulation: Simulation) -> pygame.Surface:
    """The picture for a world's card in the Library."""
    view = view_for(simulation)
    picture = pygame.Surface(SHELF_PICTURE, depth=32)
    view.display = Display(seam=False, boid_size=1.5)
    view.draw(picture, view.simulation.state)
    return picture


@dataclass
class _ShelfSlot:
    """One world's entry on the shelf, and what has been saved to it."""

    saver: Autosaver
    save_unedited: bool = False  # save it even if the player has made no edit
    about: str | None = None  # the player's own description of the world
    saved_edits: int = 0  # the world's count of edits at the last save
    saved_version: object = None  # identifies what was last saved, so that the same thing is not saved twice


class AutosaveScheduler:
    """Decides when the workspace's world is saved to the shelf. An `Autosaver` writes the files, on another thread.

    A world is saved shortly after an edit, once a minute after that, and on leaving. Clear and Surprise me begin a
    new world (a new `Lineage`), which gets an entry of its own. `entry` is the one that the first world came from.
    """

    def __init__(self, workspace: Workspace, playback: Playback, chart: Chart, entry: shelf.ShelfEntry | None) -> None:
        self._workspace = workspace
        self._playback = playback
        self._chart = chart
        self._run = workspace.simulation
        self._slots: weakref.WeakKeyDictionary[Lineage, _ShelfSlot] = weakref.WeakKeyDictionary()
        self._since_save = 0.0  # seconds
        self._since_edit = 0.0  # seconds
        self._seen_edits = 0
        self._saved_to_file: tuple[Lineage, int] | None = None  # the world and its count of edits at the last Save
        if entry:
            self._slots[self._run.lineage] = _ShelfSlot(Autosaver(entry), save_unedited=True)

    @property
    def is_on_shelf(self) -> bool:
        """Whether the world has an entry, and nothing else has renamed, deleted or overwritten that entry."""
        entry = self._slot.saver.entry
        return shelf.read(entry.id) == entry

    def restore_view(self, view: str) -> None:
        """Put the pause, the camera, the chart and the display back as they were saved. Stop at anything invalid."""
        with contextlib.suppress(InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            given = json.loads(view)
            self._playback.paused = bool(given["paused"])
            self._workspace.view.restore(tuple(given["pose"]))
            self._chart.restore(given["chart"])
            known = {name: value for name, value in given["display"].items() if name in Display.declared()}
            self._workspace.view.display = Display().changed(known)

    def saved_as(self, title: str) -> None:
        """The player has saved the world to a file of their own. Give its entry on the shelf the same name."""
        self._name_entry(title)
        self._saved_to_file = self._run.lineage, self._run.lineage.edits

    def rename(self, title: str, about: str) -> None:
        """Give the world a name and a description, and save it. Both stay, whatever is undone."""
        self._follow_run()
        self._name_entry(title)
        self._slot.about = about
        self._slot.save_unedited = True
        self._follow_run()
        self._save_now()

    def _name_entry(self, title: str) -> None:
        slot = self._slot
        with contextlib.suppress(InputError):
            slot.saver.finish()
        slot.saver.entry = dataclasses.replace(slot.saver.entry, title=title, named=True)
        slot.saved_version = None
        if shelf.read(slot.saver.entry.id):
            with contextlib.suppress(InputError):
                shelf.rename(slot.saver.entry, title)

    def update(self, seconds: float) -> None:
        """Start a save if one is due. Call this once a frame. It raises `InputError`, once, when a save has failed."""
        self._follow_run()
        edits = self._run.lineage.edits
        slot = self._slot
        self._since_save += seconds
        self._since_edit = self._since_edit + seconds if edits == self._seen_edits else 0.0
        self._seen_edits = edits
        editing_has_paused = edits != slot.saved_edits and self._since_edit >= AFTER_AN_EDIT
        if (self._since_save >= INTERVAL or editing_has_paused) and not slot.saver.busy:
            self._start_save()
        with self._retrying_later():
            slot.saver.report()

    def leave(self) -> None:
        """Save, and wait until it is done. A failure is ignored if the player has already saved this to a file."""
        self._follow_run()
        lineage = self._run.lineage
        was_renamed = self._run.scenario.title != self._workspace.opened.scenario.title
        self._slot.save_unedited |= was_renamed
        try:
            self._save_now()
        except InputError:
            if self._saved_to_file != (lineage, lineage.edits):
                raise

    def _follow_run(self) -> None:
        """Switch to the workspace's present run. If that belongs to another world, save the previous world first."""
        run = self._workspace.simulation
        try:
            if run.lineage is not self._run.lineage:
                self._save_now()
        finally:
            self._run = run
        if (entry := self._slot.saver.entry).named and run.scenario.title != entry.title:
            run.scenario = dataclasses.replace(run.scenario, title=entry.title)
        if (about := self._slot.about) is not None and run.scenario.about != about:
            run.scenario = dataclasses.replace(run.scenario, about=about)

    @property
    def _slot(self) -> _ShelfSlot:
        if self._run.lineage not in self._slots:
            entry = shelf.new_entry(self._run.scenario.title or "Untitled")
            self._slots[self._run.lineage] = _ShelfSlot(Autosaver(entry))
        return self._slots[self._run.lineage]

    @contextlib.contextmanager
    def _retrying_later(self) -> Iterator[None]:
        """If a save has failed, mark the world as unsaved, so that the next save is not skipped."""
        try:
            yield
        except InputError:
            self._slot.saved_version = None
            raise

    def _save_now(self) -> None:
        with contextlib.suppress(InputError), self._retrying_later():
            self._slot.saver.finish()
        self._start_save()
        with self._retrying_later():
            self._slot.saver.finish()

    def _start_save(self) -> None:
        """Begin to save, unless the player has never changed this world or it is the same as at the last save."""
        run = self._run
        slot = self._slot
        view = self._workspace.view
        self._since_save = 0.0
        slot.saved_edits = run.lineage.edits
        view_state = {"paused": self._playback.paused, "pose": view.pose, "display": view.display.values()}
        version = weakref.ref(run), run.revision, view_state
        if not (slot.save_unedited or slot.saved_edits) or version == slot.saved_version:
            return
        pixels = pygame.image.tobytes(picture_of(run), "BGRA")
        slot.saved_version = version
        chart = self._chart.memento() if run is self._workspace.simulation else None

        def write_picture(path: Path) -> None:
            video.write_png(path, pixels, SHELF_PICTURE, make_folder=True)

        slot.saver.start(run, json.dumps(view_state | {"chart": chart}), write_picture)
