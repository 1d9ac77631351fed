"""The bug problem's scene: connects the `Lab` to its picture, the pointer and the panels."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from game.pursuit.course import Points, on_canvas, read_start
from game.pursuit.theory import Theory
from game.render.palette import ACCENT
from game.render.pursuit.annotations import draw_caption, draw_vectors
from game.render.pursuit.drawing import Drawing, Viewport, within_canvas
from game.render.pursuit.export import WHOLE_CANVAS, png, svg
from game.render.pursuit.look import PALETTES, PursuitLook, read_values
from game.render.pursuit.picture import PursuitPicture
from game.render.raster.pixels import make_opaque
from game.scenes.bugs.lab import Lab
from game.scenes.bugs.panel import problem_rows
from game.scenes.scene import Scene
from game.sim.base.settings import Value
from game.storage import atomic
from game.storage.pursuit_table import csv
from game.storage.toml import bug_problem
from game.ui import (
    Button,
    Control,
    Counter,
    Heading,
    IconButton,
    Layout,
    Row,
    Scrub,
    Switch,
    Tab,
    Text,
    pick_file,
    setting_rows,
    transport,
)
from game.ui.input.pointer import Pointer

GRIP = 20  # pixels from a bug within which a press grabs it
WHEEL_ZOOM = 1.25  # for each notch
GESTURES = (
    ("Drag a bug", "Start it somewhere else"),
    ("Click a bug", "Choose whose vectors are shown"),
    ("Drag the field", "Move the view"),
    ("Wheel", "Zoom"),
)


class BugScene(Scene):
    """The bug problem: bugs start on a polygon, and each walks toward the next one.

    It opens paused and with the theory hidden, so that a class can guess first.
    `values` are settings of the run or of how it is drawn.
    """

    def __init__(self, values: Mapping[str, object] | None = None) -> None:
        super().__init__()
        palette = bug_problem.remembered_palette(PALETTES) or PursuitLook.palette
        values = values or {}
        inputs, self.look = read_values({"palette": palette, "theory": "spiral" in values, **values})
        self.lab = Lab(inputs)
        self.chosen = 0  # the bug whose vectors are shown
        self.view = WHOLE_CANVAS  # takes the window's size at each frame
        self.picture = PursuitPicture()
        self.playback.paused = True
        self._held: tuple[int, complex] | None = None  # the bug being dragged, and its offset from the pointer

    @classmethod
    def from_file(cls, path: Path, values: Mapping[str, object] | None = None) -> "BugScene":
        """The scene at a saved start, with these settings changed."""
        inputs, start = bug_problem.load_start(path)
        scene = cls({**inputs.values(), **(values or {})})
        if start is not None:
            scene.lab = Lab(scene.lab.inputs, read_start(on_canvas(start), scene.lab.inputs.bugs))
        return scene

    def actions(self) -> dict[str, Callable[[], object]]:
        return {
            **super().actions(),
            **self.playback.actions(),
            "pause": self._run_or_pause,
            "step": lambda: self._stop_at(self.lab.steps + 1),
            "step_back": lambda: self._stop_at(self.lab.steps - 1),
            "end": lambda: self._stop_at(self.lab.course.last_step),
            "reset": self._reset,
            "undo": lambda: self._undo_or_redo(self.lab.undo, "undo"),
            "redo": lambda: self._undo_or_redo(self.lab.redo, "redo"),
            "let_go": self._drop_bug,
            "home": self._see_all,
            "save": self._save_start,
            "open": lambda: pick_file(self.ui, "Open", (".toml", ".flock"), self.open_file),
        }

    def layout(self) -> Layout:
        lab = self.lab
        return Layout(
            title="Bug problem",
            status=[Counter("Steps", lambda: lab.steps, ACCENT)],
            controls=[*transport(self.playback), Button("End", "end", icon="end")],
            tabs=[
                Tab(
                    "Problem",
                    self._problem_rows,
                    lambda: (Theory.of(lab.course), lab.inputs, self.look.theory),
                ),
                Tab("View", self._view_rows),
                Tab("Share", self._file_rows),
            ],
            bottom=[
                IconButton("Undo", "undo", icon="undo"),
                IconButton("Redo", "redo", icon="redo"),
                Scrub(lambda: lab.steps, lambda: lab.course.last_step, self._stop_at),
            ],
            help=GESTURES,
        )

    def things_to_try(self) -> list[str]:
        return [
            "Guess how far each bug will walk, then press Space and see",
            "Drag one bug somewhere else before the run, and watch the whirl change",
            "Give the polygon more sides. Is the walk longer or shorter?",
            "Jump to the end, and zoom in with the wheel on the place where they meet",
        ]

    def tick(self) -> None:
        self.lab.tick()
        if self.lab.finished:
            self.playback.paused = True
            self.ui.speaker.play("score")

    def draw(self, view: pygame.Surface, blend: float) -> None:
        self.view = replace(self.view, size=view.get_size())
        progress = self.lab.steps if self.playback.paused else self.lab.progress(blend)
        drawing = Drawing(self.lab.course, self.look, self.view)
        pixels = self.picture.frame(drawing, progress)
        view.blit(pygame.image.frombuffer(pixels.data, self.view.size, "RGBX"))
        if self.look.vectors:
            draw_vectors(view, drawing, progress, self.chosen % self.lab.course.settings.bugs, self.ui.scale)
        if caption := self.lab.caption():
            draw_caption(view, caption, self.ui.scale)
        make_opaque(view)

    def open_file(self, path: Path) -> None:
        """A saved start opens here, so that the layers and the hidden theory stay as they are."""
        if not bug_problem.is_start(path):
            super().open_file(path)
            return
        self.lab.open(*bug_problem.load_start(path))
        self.playback.paused = True
        self._held = None
        self._see_all()

    def point(self, pointer: Pointer) -> None:
        """The wheel zooms. A drag moves a bug's start if it began on one, and otherwise the view."""
        pixel = complex(*pointer.position)
        if pointer.kind == "wheel":
            self._zoom(WHEEL_ZOOM**pointer.wheel, pixel)
        elif pointer.kind == "press":
            self._grab_bug(pixel)
        elif pointer.kind == "release":
            self._held = None
            self.lab.gesture(False)
        elif pointer.kind == "drag" and self._held:
            self.playback.paused = True
            self.lab.move_start(self._held[0], within_canvas(self.view.to_canvas(pixel + self._held[1])))
        elif pointer.kind in ("drag", "pan"):
            self.view = self.view.panned(complex(*pointer.delta))

    def _grab_bug(self, pixel: complex) -> None:
        def within_grip(points: Points) -> tuple[int, complex] | None:
            offsets = self.view.to_pixels(points) - pixel
            bug = int(np.abs(offsets).argmin())
            return (bug, complex(offsets[bug])) if abs(offsets[bug]) <= GRIP * self.ui.scale else None

        self._held = within_grip(self.lab.course.points[0])
        self.lab.gesture(self._held is not None)
        walking = within_grip(self.lab.course.points[self.lab.steps])
        if pressed := self._held or walking:
            self.chosen = pressed[0]
        if walking and not (self._held or self.lab.finished or self.look.vectors):
            self.ui.toast("To move a bug, reset first, or drag the dot where it started.")

    def _drop_bug(self) -> bool:
        """For Esc: put the bug that is being dragged back. Return False if there is none."""
        was_held = self._held is not None
        self._held = None
        self.lab.cancel_gesture()
        return was_held

    def _undo_or_redo(self, move: Callable[[], bool], verb: str) -> None:
        self._held = None
        if not move():
            self.ui.toast(f"There is nothing to {verb}.")

    def _run_or_pause(self) -> None:
        if self.lab.finished:
            self.lab.reset()
        self.playback.toggle()

    def _stop_at(self, steps: int) -> None:
        self.playback.paused = True
        self.lab.seek(steps)

    def _reset(self) -> None:
        self.playback.paused = True
        self.lab.reset()

    def _zoom(self, factor: float, pixel: complex | None = None) -> None:
        """Zoom about a pixel. Near the point where the bugs end, or with no pixel, zoom about that point.

        Without this, a pointer that is three pixels off would push the centre out of the view at 200×.
        """
        centre = complex(self.view.to_pixels(self.lab.course.points[-1]).mean())
        if pixel is None or abs(pixel - centre) <= GRIP * self.ui.scale:
            pixel = centre
        self.view = self.view.zoomed(factor, pixel)

    def _see_all(self) -> None:
        self.view = Viewport(self.view.size)

    def _change_look(self, name: str, value: Value) -> None:
        self.look = self.look.changed({name: value})
        if name == "spiral" and value and not self.look.theory:
            self.ui.toast("The spiral will appear with the theory, which is hidden: see the Problem tab.")
        if name == "palette":
            bug_problem.remember_palette(self.look.palette)

    def _problem_rows(self) -> list[Control]:
        tip = PursuitLook.declared()["theory"].help
        switch = Switch("Show the theory", lambda: self.look.theory, partial(self._change_look, "theory"), tip)
        return problem_rows(self.lab, self.look.theory, switch)

    def _view_rows(self) -> list[Control]:
        labels = {"show_bugs": "Bugs", "spiral": "Theory's spiral", "lines_every": "Lines every k steps (0: auto)"}
        labels["vectors"] = "One bug's vectors"
        settings = [each for each in PursuitLook.declared().values() if each.name != "theory"]
        return [
            *setting_rows(settings, lambda name: getattr(self.look, name), self._change_look, labels=labels),
            Heading("Zoom"),
            Row(
                Button("In", partial(self._zoom, 2), tip="Zoom in on where the bugs end. The wheel zooms too."),
                Button("Out", partial(self._zoom, 0.5), tip="Zoom out."),
                Button("Whole", "home"),
            ),
        ]

    def _file_rows(self) -> list[Control]:
        return [
            Heading("Start"),
            Text("The inputs and the places where the bugs begin, as a small text file."),
            Row(Button("Save", "save", "Save this start"), Button("Open", "open")),
            Heading("Export"),
            Text("Each file holds the run up to the step on show. Pictures keep the zoom, layers and palette."),
            Button("PNG picture", partial(self._export, ".png"), tip="1600 pixels square."),
            Button("SVG drawing", partial(self._export, ".svg"), tip="Vector paths, for print or a plotter."),
            Button("CSV table", partial(self._export, ".csv"), tip="Every bug's position at every step."),
        ]

    def _file_name(self, suffix: str) -> str:
        settings = self.lab.course.settings
        return f"bugs-{settings.sides}-{settings.bugs}-{settings.step}{suffix}"

    def _save_start(self) -> None:
        def write(path: Path) -> None:
            bug_problem.save_start(path, self.lab.course)
            self.ui.toast(f"Saved {path}")

        pick_file(self.ui, "Save the start", (".toml",), write, save_as=self._file_name(".toml"))

    def _export(self, suffix: str) -> None:
        """Ask where to write this kind of file, and write it."""
        course = self.lab.course
        steps = self.lab.steps
        view = replace(self.view, size=WHOLE_CANVAS.size)

        def write(path: Path) -> None:
            picture = {".png": png, ".svg": svg}.get(suffix)
            atomic.write(path, picture(course, steps, self.look, view) if picture else csv(course, steps))
            self.ui.toast(f"Saved {path}")

        pick_file(self.ui, f"Export {suffix[1:].upper()}", (suffix,), write, save_as=self._file_name(suffix))
