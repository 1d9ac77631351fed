"""The side panel's pages that tune a world: its species, its emitters, and the world as a whole."""

import functools
from collections.abc import Callable

from game.editing.tools import Workspace
from game.scenes.common.chart.measures import PARTICLES
from game.scenes.common.chart.view import Chart
from game.scenes.common.panel.species.page import SpeciesPage, applicable, restore_button, tune
from game.scenes.common.panel.species.roster import Roster
from game.scenes.common.relevance import matters
from game.sim.base.rng import check_seed
from game.sim.base.settings import Setting
from game.sim.entities import Emitter
from game.sim.model.world_settings import WorldSettings
from game.ui import Button, Control, Heading, Row, Tab, Text, TextField, setting_rows

AT_ZERO = {"width": "Automatic", "height": "Automatic", "depth": "Automatic", "ground": "None"}


class TuningPages:
    """The Species (or Scene) tab and the World tab. Their rows are made from the declarations of the settings."""

    def __init__(self, workspace: Workspace, chart: Chart, restart: Callable[[int | None], object]) -> None:
        self.workspace = workspace
        self._chart = chart
        self._restart = restart
        self._roster = Roster(workspace)
        self._species = SpeciesPage(self._roster, chart)

    def tabs(self) -> list[Tab]:
        state = self.workspace.state
        has_boids = state.next_boid or not state.sources
        first = self._species.tab() if has_boids else Tab("Scene", self._emitter_rows, self._emitters)
        return [first, Tab("World", self._world_rows, lambda: (self._world_settings(), self._about))]

    def _rows_for(self, settings: list[Setting]) -> list[Control]:
        workspace = self.workspace

        def value(name: str) -> object:
            return getattr(workspace.state.settings, name)

        return setting_rows(settings, value, functools.partial(tune, workspace), workspace.gesture, at_zero=AT_ZERO)

    def _emitters(self) -> list[tuple[int, str]]:
        return [
            (id, entity.kind) for id, entity in self.workspace.state.entities.items() if isinstance(entity, Emitter)
        ]

    def _emitter_rows(self) -> list[Control]:
        workspace = self.workspace
        declared = WorldSettings.declared()
        buttons = [
            Button(kind.capitalize(), functools.partial(workspace.selection.select, entity=id), "Select it, to tune it")
            for id, kind in self._emitters()
        ]
        cells = [*buttons, *(Control() for _ in range(-len(buttons) % 3))]  # blanks fill up the last row
        return [
            *self._chart.rows([PARTICLES]),
            *self._rows_for([declared["gravity"], declared["wind"]]),
            Heading("Emitters"),
            *(Row(*cells[start : start + 3]) for start in range(0, len(cells), 3)),
        ]

    @property
    def _about(self) -> str:
        return self.workspace.simulation.scenario.about

    def _world_settings(self) -> list[Setting]:
        settings = applicable(WorldSettings.declared().values(), self.workspace)
        return sorted((each for each in settings if matters(each.name, self.workspace.state)), key=lambda s: not s.live)

    def _world_rows(self) -> list[Control]:
        workspace = self.workspace
        return [
            *([Text(self._about)] if self._about else []),
            TextField("Seed", lambda: str(workspace.simulation.seed), self._reseed, "The same seed gives the same run"),
            Row(Button("Restart", "reset", icon="reset"), Button("New seed", "new_seed", icon="dice")),
            *self._rows_for(self._world_settings()),
            restore_button(workspace, lambda: self._roster.first_build.settings.values()),
        ]

    def _reseed(self, text: str) -> None:
        self._restart(check_seed(text))
