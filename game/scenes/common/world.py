"""The base class of scenes that show a world. A subclass adds what it needs, such as time controls or a side panel."""

import dataclasses

import pygame

from game.editing.pilot import FLIGHT_HELP, FLIGHT_HINT, PilotControls
from game.editing.tools import Toolbox, Workspace
from game.editing.tools.toolbox import GESTURES, ToolMaker
from game.render.hud import Hud
from game.render.view import Highlights
from game.scenes.common.world_sounds import WorldSounds
from game.scenes.scene import Scene
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.ui import Action, Layout, Pointer


class WorldScene(Scene):
    """Shows a workspace, and passes mouse input to the tools, or to the pilot controls while a boid is being flown."""

    def __init__(self, simulation: Simulation, make_tools: ToolMaker) -> None:
        super().__init__()
        self.workspace = Workspace(simulation)
        self.workspace.on_new_run = self.run_changed
        self.workspace.is_paused = lambda: self.playback.paused
        self.workspace.notify = lambda text: self.ui.toast(text)
        self.toolbox = Toolbox(self.workspace, make_tools)
        self.pilot = PilotControls(self.workspace)
        self.sounds = WorldSounds()
        self._laid_out_for: object = None

    @property
    def simulation(self) -> Simulation:
        return self.workspace.simulation

    @property
    def state(self) -> State:
        return self.workspace.state

    def begin(self, simulation: Simulation, label: str = "") -> None:
        """Switch to another run of the same kind. Given a `label`, that is an edit, and can be undone."""
        self.toolbox.let_go()
        if label:
            self.workspace.replace(simulation, label)
        else:
            self.workspace.load(simulation)

    def run_changed(self) -> None:
        """The workspace has another run: a new one, or one that undo has brought back."""
        self.toolbox.renew()
        self.sounds.forget()
        self.ui.refresh()

    def actions(self) -> dict[str, Action]:
        return {**super().actions(), **self.toolbox.actions(), "home": self.workspace.view.fit, "let_go": self.let_go}

    def let_go(self) -> bool:
        """For Esc: cancel the tool's gesture, or else drop the selection. Return False if there was neither."""
        if self.toolbox.cancel():
            return True
        selection = self.workspace.selection
        had_any = selection.boid is not None or bool(selection.ids)
        selection.select()
        return had_any

    def layout(self) -> Layout:
        self._laid_out_for = self.layout_key()
        tool = self.toolbox.tool
        return Layout(
            title=self.simulation.scenario.title or "Untitled",
            tools=self.toolbox.buttons(),
            tool_options=tool.options() if tool and not self.state.pilot else (),
            hint=self.hint,
            help=FLIGHT_HELP if self.state.pilot else GESTURES,
        )

    def layout_key(self) -> object:
        """The layout is built again when this value changes. Figures that controls read each frame are not in it."""
        tool = self.toolbox.tool
        return self.toolbox.chosen, tool.options_key() if tool else None, bool(self.state.pilot)

    def hint(self) -> str:
        return FLIGHT_HINT if self.state.pilot else self.toolbox.hint()

    def point(self, pointer: Pointer) -> None:
        if not (self.state.pilot and self.pilot.point(pointer)):
            self.toolbox.point(pointer)

    def apply_input(self) -> None:
        """Issue the commands for the keys and buttons that the player is holding. Call this before each live tick."""
        self.toolbox.tick()
        self.pilot.steer(self.ui)

    def update(self, seconds: float) -> None:
        self.workspace.update(seconds, self.options, self.ui.scale)
        if self.layout_key() != self._laid_out_for:
            self.ui.refresh()

    def highlights(self) -> Highlights:
        """What the view should highlight in the world, such as the selection."""
        workspace = self.workspace
        shown = self.toolbox.highlights(None if self.state.pilot else self.ui.cursor)
        selected = shown.selected | workspace.selection.ids
        tool = self.toolbox.tool
        return dataclasses.replace(
            shown,
            wiring=self.playback.paused or bool(selected) or bool(tool and tool.shows_wires),
            boid=workspace.selection.boid,
            entity=workspace.selection.single_id,
            selected=selected,
            grid=workspace.snapping.grid,
        )

    def draw(self, view: pygame.Surface, blend: float) -> None:
        self.workspace.view.draw(view, self.state, blend, self.highlights())
        Hud(view, self.workspace.view).fuel()

    def draw_picture(self, picture: pygame.Surface, blend: float) -> None:
        with self.workspace.view.taking_picture(picture.width / self.ui.view.width):
            self.draw(picture, blend)
