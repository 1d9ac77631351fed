"""Free play: a world with every tool, the tuning pages, rewinding and files."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from game.editing.selection_actions import SelectionActions
from game.editing.tools import EmitterTool
from game.editing.tools.handles import arrow_of
from game.render.view import Highlights
from game.scenes.common import counters
from game.scenes.common.chart.view import Chart
from game.scenes.common.panel.side_panel import SidePanel
from game.scenes.common.seeds import other_seed
from game.scenes.common.time_controls import Rewind
from game.scenes.common.toolsets import is_playground, tools_for
from game.scenes.common.world import WorldScene
from game.scenes.sandbox.autosave import AutosaveScheduler
from game.scenes.sandbox.naming import ask_for_name
from game.scenes.sandbox.prompts import Prompts
from game.scenes.sandbox.result import ResultBanner
from game.scenes.sandbox.rules import UserRules
from game.scenes.sandbox.share import ShareTab
from game.scenes.sandbox.things_to_try import things_to_try
from game.sim.base.errors import InputError
from game.sim.boids.custom.mistakes import Failure
from game.sim.editing.commands import Spawn
from game.sim.editing.releases import is_kept
from game.sim.model.state import State
from game.sim.simulation import Lineage, Simulation
from game.sim.water.drops import is_at_limit
from game.storage.flock import autosave, shelf
from game.storage.rule_files import RuleFile
from game.ui import Action, Button, Control, IconButton, Layout, Tab, Text

LOST_FLOCKS = "Boids released while the world ran belonged to that run. To keep a flock, release it while paused."


def _is_blank(state: State) -> bool:
    """Whether a world has not begun, and has nothing in it but paint that would stay as it is."""
    changing = any((each.diffusion or each.decay) and state.cells[each.name].paint.any() for each in state.layers)
    return not (state.tick or state.next_boid or state.entities or changing)


class SandboxScene(WorldScene):
    """Plays any world: the arena, the particles, the terrarium, a preset, or a player's own file.

    `notices` are shown on entering. The world came from the file at `path`, or from `entry` on the shelf.
    """

    def __init__(
        self,
        simulation: Simulation,
        notices: Sequence[str] = (),
        path: Path | None = None,
        entry: shelf.ShelfEntry | None = None,
        rule_files: Sequence[RuleFile] = (),
    ) -> None:
        super().__init__(simulation, tools_for)
        workspace = self.workspace
        self.time = Rewind(workspace, self.playback, lambda: self.ui, self.toolbox, self.tick)
        self.chart = Chart(workspace)
        workspace.observers.append(self.chart.recording)
        self.autosave = AutosaveScheduler(workspace, self.playback, self.chart, entry)
        self.rules = UserRules(workspace, self.playback, lambda: self.ui, self.begin, rule_files)
        self.editing = SelectionActions(self.workspace, self.toolbox, lambda: self.ui, self.open_text)
        self._files = ShareTab(workspace, lambda: self.ui, self.chart.recording, self.autosave.saved_as, path)
        share = Tab("Share", lambda: self._files.rows(self._make_level))
        self.panel = SidePanel(workspace, self.toolbox, self.chart, self.restart, share, self._more_world_rows)
        self._banner = ResultBanner(workspace)
        self._prompts = Prompts(self)
        self._notices = [each for each in notices if each]
        if is_playground(simulation.scenario):
            self.toolbox.chosen = [type(each) for each in self.toolbox.tools].index(EmitterTool)
        if _is_blank(simulation.state):  # so that the player can arrange the start
            self.playback.paused = True

    def actions(self) -> dict[str, Action]:
        return {
            **super().actions(),
            **self.time.actions(),
            **self.time.undo_actions(),
            "save": self._files.save,
            "open": lambda: self._files.open(self.open_file),
            "reset": self._unless_flying(self.restart),
            "new_seed": self._unless_flying(lambda: self.restart(other_seed(self.simulation.seed))),
            "back": self._unless_flying(super().actions()["back"]),
            "follow": self._toggle_following,
            "fly": self._toggle_flight,
            **self.editing.actions(),
        }

    def layout(self) -> Layout:
        """The mouse steers a pilot, so the tools are put away during a flight."""
        layout = super().layout()
        return dataclasses.replace(
            layout,
            rename=lambda: ask_for_name(self.ui, self.simulation.scenario, self.autosave.rename),
            about=self.simulation.scenario.about,
            status=self._counters(),
            controls=self.time.buttons(),
            tabs=self.panel.tabs(),
            tools=[Button("Stop flying", "fly", "Hand it back to its rules")] if self.state.pilot else layout.tools,
            bottom=[
                IconButton("Undo", "undo", icon="undo"),
                IconButton("Redo", "redo", icon="redo"),
                *self.time.bottom(),
                Text(f"  seed {self.simulation.seed}  "),
            ],
        )

    def layout_key(self) -> object:
        state = self.state
        present = bool(state.next_boid), bool(state.sources), counters.digits_of(self.workspace)
        return (
            super().layout_key(),
            self.panel.layout_key(),
            present,
            (self.simulation.scenario.title, self.simulation.scenario.about),
            [(each.name, each.shape) for each in state.species],
        )

    def hint(self) -> str:
        state = self.state
        if not state.pilot:
            if state.is_full:
                return counters.BIRTHS_NOTICE
            if state.pool_is_full:
                return counters.POOL_NOTICE
            if is_at_limit(state):
                return counters.WATER_NOTICE
        return super().hint()

    def things_to_try(self) -> Sequence[str]:
        return things_to_try(self.simulation)

    def help_buttons(self) -> Sequence[Button]:
        return [self._prompts.help_button()]

    def enter(self) -> None:
        while self._notices:
            self.ui.toast(self._notices.pop(0))

    def tick(self) -> None:
        """Play one tick, with a sound for any catch. Each species' catches sound at a different pitch."""
        self.apply_input()
        catches = self.state.catches
        self.workspace.step()
        self.rules.error = None  # the tick went through, so any error has been fixed
        self.sounds.after_tick(self.state, self.ui.speaker)
        boids = self.state.boids
        if len(caught := np.flatnonzero(boids.caught_at == self.state.tick)):
            self.ui.speaker.play("hurt" if self.state.pilot_row in caught else "catch", int(boids.species[caught[0]]))
        elif self.state.catches > catches:
            self.ui.speaker.play("catch")

    def update(self, seconds: float) -> None:
        self.rules.update(seconds)
        super().update(seconds)
        self.autosave.update(seconds)
        self.panel.update(self.ui)
        self._banner.update(self.ui)
        self._prompts.update()

    def highlights(self) -> Highlights:
        shown = super().highlights()
        entity = self.workspace.selection.single
        aim = shown.aim or arrow_of(entity)
        return dataclasses.replace(shown, inspection=self.panel.selection.inspection, aim=aim)

    def restart(self, seed: int | None = None) -> None:
        """Start a new run of the same build."""
        self.toolbox.let_go()
        old = self.simulation
        self.begin(old.restarted(seed), "the reset" if seed is None else "the new seed")
        if any(isinstance(each.command, Spawn) and not is_kept(each.command, each.tick) for each in old.timeline.log):
            self.ui.toast(LOST_FLOCKS)

    def clear(self) -> None:
        """Go back to the world as it was opened."""
        opened = self.workspace.opened.fork()
        opened.lineage = Lineage()  # so that what was built stays on the shelf as it is
        self.begin(opened, "clearing")
        self.rules.apply_reloads()
        self.ui.toast("Back to the world as it was opened. Undo brings your work back")

    def rule_failed(self, error: Exception, failure: Failure) -> None:
        self.rules.failed(error, failure)

    def unmended_error(self) -> Exception | None:
        return self.rules.error

    def leave(self) -> None:
        self.autosave.leave()

    def can_continue(self) -> bool:
        """A save cannot hold users' rules, because they are code, so a world with any must come back to this scene."""
        return bool(self.simulation.rules) or self.autosave.is_on_shelf

    def rescue(self) -> Path | None:
        return autosave.rescue(self.simulation)

    def let_go(self) -> bool:
        if self.state.pilot:
            self._toggle_flight()
            return True
        return super().let_go()

    def _more_world_rows(self) -> list[Control]:
        tip = "Go back to the world as it was opened. Undo brings your work back"
        return [Button("Clear", self.clear, tip, "trash"), *self.rules.rows()]

    def _make_level(self) -> None:
        self.go(self.catalogue.level_editor(self.simulation, self))

    def _counters(self) -> list[Control]:
        workspace = self.workspace
        state = self.state
        shown: list[Control] = []
        if state.next_boid or not state.sources:
            shown += counters.species_counters(workspace)
        if not workspace.flat:
            shown.append(counters.flock_counter(workspace))
        if state.sources:
            shown += counters.particle_counters(workspace)
        return shown

    def _unless_flying(self, end_run: Action) -> Action:
        """In a running flight, only pause: R is next to the steering keys, and a boost click may hit Menu."""

        def act() -> None:
            if self.state.pilot and not self.playback.paused and not self._banner.is_decided:
                self.playback.paused = True
                self.ui.toast("Paused. Press again to end this flight.")
            else:
                end_run()

        return act

    def _toggle_flight(self) -> None:
        """Start flying the selected boid, or stop flying."""
        self.toolbox.let_go()
        self.pilot.take(None if self.state.pilot else self._pick_boid())

    def _pick_boid(self) -> int:
        """The id of the selected boid. If there is none, select the boid nearest the middle of the view."""
        workspace = self.workspace
        boids = self.state.boids
        if not len(boids):
            raise InputError("There are no boids here. Release some first.")
        if workspace.selection.boid is not None and workspace.selection.row is not None:
            return workspace.selection.boid
        width, height = workspace.view.size
        middle = workspace.locator.at_flying_height(workspace.view.to_world((width / 2, height / 2)))
        nearest = int(boids.id[self.state.space.distances(middle, boids.position).argmin()])
        workspace.selection.select(boid=nearest)
        return nearest

    def _toggle_following(self) -> None:
        self.workspace.view.following = None if self.workspace.following else self._pick_boid()
