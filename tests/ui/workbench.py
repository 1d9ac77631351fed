"""A scene that uses every part of the toolkit and writes down all that reaches it."""

import functools
from dataclasses import dataclass

import numpy as np

from game import ui
from game.render import charts
from game.render.palette import rgb
from game.scenes.scene import Scene
from game.sim.base.errors import InputError
from game.sim.base.settings import Settings, setting

COLOURS = {"Red": rgb("#FF5468"), "Blue": rgb("#4A9EFF"), "Green": rgb("#96F582")}
TOOLS = ("Select", "Spawn", "Lure", "Scare", "Rock", "Emitter", "Erase")


@dataclass(frozen=True)
class Knobs(Settings):
    cohesion: float = setting(0.3, "Pull toward the flock.", 0, 3, group="Flock")
    alignment: float = setting(1.5, "Match headings.", 0, 3, group="Flock")
    separation: float = setting(1.5, "Keep apart.", 0, 3, group="Flock")
    gravity: float = setting(0.0, "Pull downward.", -1, 1, group="World")
    boids: int = setting(600, "How many start.", 0, 200_000, group="World", live=False, curved=True)
    edges: str = setting("wrap", "What the edges do.", group="World", choices=("wrap", "field"))
    trails: bool = setting(True, "Draw trails.", group="World")
    tint: str = setting("#FF5468", "A colour.", group="World")
    agility: float = setting(0.1, "How fast it turns.", group="Body")
    sensing_range: float = setting(0.07, "How far it sees.", 0.005, 0.5, group="Body", curved=True)
    field_of_view: float = setting(270.0, "How wide it sees.", 0, 360, unit="°", group="Body")
    stamina: float = setting(1.0, "How long it sprints.", 0, 9, group="Body", caption="Puff", advanced=True)


class Workbench(Scene):
    def __init__(self):
        super().__init__()
        self.knobs, self.seed, self.ticks, self.tool, self.left = Knobs(), "4", 0, 0, 0
        self.fired, self.pointers, self.changes = [], [], []

    def actions(self):
        noted = ("step", "step_back", "reset", "new_seed", "follow", "save", "undo", "delete")
        tools = {f"tool_{index + 1}": functools.partial(setattr, self, "tool", index) for index in range(len(TOOLS))}
        notes = {name: functools.partial(self.fired.append, name) for name in noted}
        return super().actions() | self.playback.actions() | notes | tools

    def layout(self):
        def tool(index):
            return ui.Button(f"{index + 1} {TOOLS[index]}", f"tool_{index + 1}", selected=lambda: self.tool == index)

        def glyph(colour):
            return lambda surface, rect: surface.fill(colour, rect.inflate(-6, -6))

        return ui.Layout(
            "Workbench",
            [ui.Counter(name, lambda: self.ticks, each, glyph(each), 4) for name, each in COLOURS.items()],
            ui.transport(self.playback),
            [ui.Tab("Species", self._settings), ui.Tab("World", self._world, lambda: self.tool)],
            [tool(index) for index in range(len(TOOLS))],
            [ui.Text("0:15"), ui.Scrub(lambda: self.ticks, lambda: 1000, functools.partial(setattr, self, "ticks"))],
            "Click to place a fountain, drag to aim",
            [("Right drag", "Move the camera")],
        )

    def tick(self):
        self.ticks += 1

    def point(self, pointer):
        self.pointers.append(pointer)

    def leave(self):
        self.left += 1

    def _set(self, name, value):
        self.knobs = self.knobs.changed({name: value})
        self.changes.append(name)

    def _set_seed(self, words):
        if words == "bad":
            raise InputError("That is no seed.")
        self.seed = words

    def _chart(self, surface, scale):
        time = np.arange(self.ticks, self.ticks + 600) / 50
        series = [charts.Series(2 + np.sin(time + 2 * at), each) for at, each in enumerate(COLOURS.values())]
        charts.line_chart(surface, surface.get_rect(), series, scale=scale)

    def _settings(self):
        declared = Knobs.declared().values()
        return [
            ui.Heading("Population"),
            ui.Canvas(90, self._chart, lambda: self.ticks // 15),
            *ui.setting_rows(declared, lambda name: getattr(self.knobs, name), self._set, self.changes.append),
            ui.defaults_button(declared, self._set, gesture=self.changes.append),
        ]

    def _world(self):
        boids = Knobs.declared()["boids"]
        return [
            ui.TextField("Seed", lambda: self.seed, self._set_seed),
            ui.Figure(f"Tool {TOOLS[self.tool]}", lambda: str(self.ticks)),
            ui.Slider(boids, lambda: self.knobs.boids, functools.partial(self._set, "boids"), values=(2, 5, 600)),
        ]
