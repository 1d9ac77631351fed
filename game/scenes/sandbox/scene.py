"""Wires a simulation to its view, the tools and the panels."""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from game.render.hud import Hud
from game.render.view import Marker
from game.scenes.sandbox import counters
from game.scenes.sandbox.chart import Chart
from game.scenes.sandbox.files import Files
from game.scenes.sandbox.kits import is_playground, tools_for
from game.scenes.sandbox.restarts import as_handed_over, other_seed
from game.scenes.sandbox.result import ResultBanner
from game.scenes.sandbox.rewind import Clock, Rewind
from game.scenes.sandbox.selection_page import SelectionPage
from game.scenes.sandbox.tuning_pages import TuningPages
from game.scenes.sandbox.view_page import view_rows
from game.scenes.scene import Scene
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.model.emitter import Emitter
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.storage.assets import asset
from game.storage.flock import autosave, saves
from game.storage.toml import scenarios
from game.storage.worlds import open_world
from game.ui import Action, Button, Control, Layout, Pointer, Tab, Text, transport
from game.ui.input.pilot import FLIGHT_HELP, FLIGHT_HINT, PilotControls
from game.ui.tools import Tool, Toolbox, Workspace
from game.ui.tools.select import arrow_of
from game.ui.tools.toolbox import GESTURES

# A world of particles opens in full swing: after this many ticks, or fewer if so many particles would hold it up.
HEAD_START, HEAD_START_PARTICLES = 150, 20_000


class SandboxScene(Scene):
    """Plays any world. Games are built on it by overriding its public methods.

    `notices` are shown on entering, `path` is the file that the world came from, and a world that was `handed_over` by
    a script resets to how it is now.
    """

    rewinds = True  # it has the scrub bar, step back and undo
    keeps = True  # it has autosave, Ctrl+S and Ctrl+O
    inspects = True  # the selection gets a page

    def __init__(
        self, simulation: Simulation, notices: Sequence[str] = (), path: Path | None = None, handed_over: bool = False
    ) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(simulation, self.may_change)
        self.toolbox = Toolbox(workspace, self.make_tools())
        self.flying = PilotControls(workspace)
        self.chart = Chart(workspace)
        self.rewind = Rewind(workspace, self.playback, lambda: self.ui, self._before_seek, self.chart.note)
        self._tuning = TuningPages(workspace, self.chart, self.restart)
        self._selection = SelectionPage(workspace)
        self._files = Files(workspace, lambda: self.ui, path)
        self._autosaver = autosave.Autosaver()
        self._notices = [each for each in notices if each]
        untouched = not (simulation.tick or simulation.timeline.log)
        self._handed = serialise.copy(simulation.state) if handed_over and not untouched else None
        self._laid_out_for: object = None
        self._selected: tuple[int | None, int | None] = (None, None)
        self._usual_tab = ""  # to return to when the selection's page goes
        self._banner = ResultBanner(workspace)
        if is_playground(simulation.scenario) and len(self.tools) > 1:
            self.toolbox.chosen = 1

    @property
    def simulation(self) -> Simulation:
        return self.workspace.simulation

    @property
    def state(self) -> State:
        return self.workspace.state

    @property
    def tools(self) -> Sequence[Tool]:
        return self.toolbox.tools

    @property
    def tool(self) -> Tool | None:
        return self.toolbox.tool

    # What the scene offers.

    def make_tools(self) -> list[Tool]:
        return tools_for(self.workspace)

    def may_change(self, id: int) -> bool:
        """Whether the player may drag, tune and remove the thing with this id."""
        return True

    def title(self) -> str:
        return self.simulation.scenario.title or "Untitled"

    def counters(self) -> list[Control]:
        workspace, state = self.workspace, self.state
        return [
            *(counters.species_counters(workspace) if state.next_boid or not state.sources else []),
            *([] if workspace.flat else [counters.flock_counter(workspace)]),
            *(counters.particle_counters(workspace) if state.sources else []),
        ]

    def controls(self) -> list[Control]:
        return transport(self.playback, back=self.rewinds)

    def tabs(self) -> list[Tab]:
        files = [Tab("File", self._files.rows)] if self.keeps else []
        return [*self._tuning.tabs(), Tab("View", partial(view_rows, self.workspace)), *files]

    def tool_bar(self) -> list[Control]:
        """The mouse steers a pilot, so the tools are put away during a flight."""
        return (
            [Button("Stop flying", "fly", "Hand it back to its rules")] if self.state.pilot else self.toolbox.buttons()
        )

    def markers(self) -> Sequence[Marker]:
        """The places to point out in the world."""
        return ()

    def bottom(self) -> list[Control]:
        scrub = [self.rewind.scrub_bar()] if self.rewinds else []
        return [Clock(self.workspace, self.playback), *scrub, Text(f"  seed {self.simulation.seed}  ")]

    def hint(self) -> str:
        if self.state.pilot:
            return FLIGHT_HINT
        if self.state.pool_is_full:
            return counters.POOL_NOTICE
        opening = "" if self.toolbox.touched else self.simulation.scenario.hint
        return opening or (self.tool.hint() if self.tool else "")

    def actions(self) -> dict[str, Action]:
        rewind, files = self.rewind, self._files
        rewinding = {"step_back": rewind.step_back, "undo": rewind.undo, "end": rewind.go_to_end}
        keeping: dict[str, Action] = {"save": files.save, "open": partial(files.open, self.open_file)}
        return {
            **super().actions(),
            **self.playback.actions(),
            **self.toolbox.actions(),
            **(rewinding if self.rewinds else {}),
            **(keeping if self.keeps else {}),
            "step": self._step,
            "reset": self.restart,
            "new_seed": self._restart_with_new_seed,
            "follow": self._toggle_following,
            "fly": self.toggle_flight,
            "home": self.workspace.view.fit,
            "delete": self._delete,
        }

    def layout(self) -> Layout:
        self._laid_out_for = self._outline()
        tabs = self.tabs()
        return Layout(
            title=self.title(),
            status=self.counters(),
            controls=self.controls(),
            tabs=[*tabs, self._selection.tab()] if tabs and self.inspects and self._selection.name else tabs,
            tools=self.tool_bar(),
            tool_options=self.tool.options() if self.tool and not self.state.pilot else (),
            bottom=self.bottom(),
            hint=self.hint,
            help=FLIGHT_HELP if self.state.pilot else GESTURES,
        )

    # Time.

    def enter(self) -> None:
        while self._notices:
            self.ui.toast(self._notices.pop(0))

    def tick(self) -> None:
        self.toolbox.linger()
        self.steer()
        self.before_tick()
        self.chart.forget_lost_future()
        self.simulation.step()
        self.chart.note()
        self.after_tick()

    def steer(self) -> None:
        self.flying.steer(self.ui)

    def before_tick(self) -> None:
        """A tick is about to be played. Seeks do not count."""

    def after_tick(self) -> None:
        """A tick has been played. Each species makes its catches on a note of its own."""
        boids = self.state.boids
        if len(caught := np.flatnonzero(boids.caught_at == self.state.tick)):
            self.ui.speaker.play("hurt" if self.state.pilot_row in caught else "catch", int(boids.species[caught[0]]))

    def update(self, seconds: float) -> None:
        view, options = self.workspace.view, self.options
        view.calm, view.colour_blind, view.scale = options.calm, options.colour_blind, self.ui.scale
        view.update(seconds)
        self._follow_selection()
        if self._outline() != self._laid_out_for:
            self.ui.refresh()
        self.chart.forget_lost_future()
        self.chart.backfill()
        self.judge()
        self._selection.update()
        self.simulation.look_ahead()
        if self.keeps:
            self._autosaver.update(self.simulation, seconds)

    def draw(self, view: pygame.Surface, blend: float) -> None:
        workspace, entity = self.workspace, self.workspace.selected_entity
        shown = self.toolbox.highlights(None if self.state.pilot else self.ui.cursor)
        aim = shown.aim or (arrow_of(entity) if isinstance(entity, Emitter) else None)
        selection = self._selection.inspection
        shown = dataclasses.replace(shown, markers=(*self.markers(), *shown.markers))
        workspace.view.draw(
            view,
            blend,
            dataclasses.replace(shown, boid=workspace.boid, inspection=selection, entity=workspace.entity, aim=aim),
        )
        self.draw_over(view, blend)

    def draw_over(self, view: pygame.Surface, blend: float) -> None:
        """Paint on top of the world."""
        Hud(view, self.workspace.view).fuel()

    def judge(self) -> None:
        """Show or withdraw the result."""
        self._banner.update(self.ui)

    def restart(self, seed: int | None = None) -> None:
        """Start again, with the settings as they are tuned."""
        self.toolbox.let_go()
        simulation = self.simulation
        self.begin(
            simulation.restarted(seed) if self._handed is None else as_handed_over(simulation, self._handed, seed)
        )

    def begin(self, simulation: Simulation) -> None:
        """Take up another run of the same kind. The camera stays, unless the world's size has changed."""
        self.toolbox.let_go()
        view, size = self.workspace.view, self.state.size
        view.simulation, view.following = simulation, None
        if self.state.size != size:
            view.fit()
        self.workspace.select()
        self.toolbox.renew(self.make_tools())
        self.chart.clear()
        self.ui.refresh()

    # The player.

    def point(self, pointer: Pointer) -> None:
        if not (self.state.pilot and self.flying.point(pointer)):
            self.toolbox.point(pointer)

    def toggle_flight(self) -> None:
        """Fly the selected boid, or let go."""
        self.toolbox.let_go()
        self.flying.take(None if self.state.pilot else self.pick_boid())

    def pick_boid(self) -> int:
        """The id of the selected boid. With none selected, the one nearest the middle of the view is."""
        workspace, boids = self.workspace, self.state.boids
        if not len(boids):
            raise InputError("There are no boids here. Release some first.")
        if workspace.boid is not None and workspace.row is not None:
            return workspace.boid
        middle = workspace.aloft(workspace.view.to_world((workspace.view.size[0] / 2, workspace.view.size[1] / 2)))
        nearest = int(boids.id[self.state.space.distances(middle, boids.position).argmin()])
        workspace.select(boid=nearest)
        return nearest

    def open_file(self, path: Path) -> None:
        self.go(open_scene(path))

    def leave(self) -> None:
        if self.keeps:
            self._autosaver.save_now(self.simulation)

    def rescue(self) -> Path | None:
        return autosave.rescue(self.simulation) if self.keeps else None

    def _step(self) -> None:
        self.playback.paused = True
        self.tick()

    def _restart_with_new_seed(self) -> None:
        self.restart(other_seed(self.simulation.seed))

    def _toggle_following(self) -> None:
        self.workspace.view.following = None if self.workspace.following else self.pick_boid()

    def _delete(self) -> None:
        workspace = self.workspace
        self.toolbox.let_go()
        if workspace.entity is not None and workspace.selected_entity is not None:
            workspace.remove_entity(workspace.entity)
        elif workspace.boid is not None and self.toolbox.erases_boids:
            workspace.remove_boid(workspace.boid)

    def _before_seek(self) -> None:
        self.toolbox.let_go()
        self.chart.forget_lost_future()

    def _follow_selection(self) -> None:
        """Turn to the page of a new selection, and back again when there is none."""
        workspace, ui = self.workspace, self.ui
        workspace.forget_vanished()
        if (selected := (workspace.boid, workspace.entity)) != self._selected:
            self._selected = selected
            usual = ui.tab in (tab.name for tab in self.tabs())
            self._usual_tab = ui.tab if usual else self._usual_tab
            if self.inspects and (self._selection.name or not usual):
                ui.show_tab(self._selection.name or self._usual_tab)

    def _outline(self) -> object:
        """What the layout depends on, beyond the figures that its controls read for themselves."""
        state = self.state
        present = bool(state.next_boid), bool(state.sources), bool(state.pilot), counters.digits_of(self.workspace)
        return self.toolbox.chosen, self._selection.name, present, [each.shape for each in state.species]


def open_scene(what: str | Path, seed: int | None = None, values: Mapping[str, object] | None = None) -> SandboxScene:
    """The scene for a built-in name, a scenario file or a save. A scenario without a seed gets a random one."""
    path = scenarios.locate(what, also=["bugs"])
    if seed is None and not saves.is_save(path):
        seed = other_seed(0)
    simulation, notice = open_world(what, seed, values or {})
    if is_playground(simulation.scenario) and not simulation.tick:
        while simulation.tick < HEAD_START and len(simulation.state.particles) < HEAD_START_PARTICLES:
            simulation.step()
    players_own = path != autosave.path() and asset() not in path.parents
    return SandboxScene(simulation, [notice], path.absolute() if players_own else None)
