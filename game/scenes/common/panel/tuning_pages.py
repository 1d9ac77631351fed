"""The side panel's pages that tune a world: its species, and the world as a whole."""

import functools
from collections.abc import Callable

from game.editing.tools import Workspace
from game.scenes.common.chart.measures import PARTICLES
from game.scenes.common.chart.view import Chart
from game.scenes.common.panel.species.page import SpeciesPage, applicable, restore_button, tune
from game.scenes.common.panel.species.roster import Roster
from game.scenes.common.relevance import has_only_particles, matters
from game.sim.base.rng import check_seed
from game.sim.base.settings import Setting
from game.sim.entities import Emitter
from game.sim.model.world_settings import WorldSettings
from game.ui import Button, Control, Heading, Interface, Row, Tab, TextField, setting_rows

EMITTERS_IN_A_ROW = 3


class TuningPages:
    """The Species tab and the World tab. Their rows are made from the declarations of the settings."""

    def __init__(
        self,
        workspace: Workspace,
        chart: Chart,
        restart: Callable[[int | None], object],
        ui: Callable[[], Interface],
        more_world_rows: Callable[[], list[Control]],
    ) -> None:
        self.workspace = workspace
        self._chart = chart
        self._restart = restart
        self._ui = ui
        self._more_world_rows = more_world_rows
        self._roster = Roster(workspace)
        self._species = SpeciesPage(self._roster, chart, ui)

    def tabs(self) -> list[Tab]:
        world = Tab("World", self._world_rows, self._world_version, pinned=self._particle_chart)
        return [self._species.tab(), world]

    @property
    def first_tab(self) -> str:
        """The name of the tab that the world opens on."""
        return "World" if has_only_particles(self.workspace.state) else "Species"

    def _world_version(self) -> object:
        return self._world_settings(), self._emitters(), list(self.workspace.state.custom_weights)

    def _emitters(self) -> dict[int, str]:
        """The kind of each emitter, by its id. They are listed only in a world of particles."""
        state = self.workspace.state
        return {id: each.kind for id, each in state.family(Emitter).items()} if has_only_particles(state) else {}

    def _particle_chart(self) -> list[Control]:
        return self._chart.rows([PARTICLES], self._ui) if self._emitters() else []

    def _emitter_rows(self) -> list[Control]:
        select = self.workspace.selection.select
        buttons = [
            Button(kind.capitalize(), functools.partial(select, entity=id), "Select it, to tune it")
            for id, kind in self._emitters().items()
        ]
        cells = [*buttons, *(Control() for _ in range(-len(buttons) % EMITTERS_IN_A_ROW))]  # blanks fill the last row
        rows = [Row(*cells[start : start + EMITTERS_IN_A_ROW]) for start in range(0, len(cells), EMITTERS_IN_A_ROW)]
        return [Heading("Emitters"), *rows] if rows else []

    def _world_settings(self) -> list[Setting]:
        settings = applicable(WorldSettings.declared().values(), self.workspace)
        return sorted((each for each in settings if matters(each.name, self.workspace.state)), key=lambda s: not s.live)

    def _world_rows(self) -> list[Control]:
        workspace = self.workspace

        def value(name: str) -> object:
            return getattr(workspace.state.settings, name)

        seed_tip = "The number that chance starts from. The same seed gives the same run"
        seed = TextField("Seed", lambda: str(workspace.simulation.seed), self._reseed, seed_tip)
        return [
            *self._emitter_rows(),
            *setting_rows(self._world_settings(), value, functools.partial(tune, workspace), workspace.gesture),
            Row(seed, Button("New seed", "new_seed", icon="dice")),
            restore_button(workspace, lambda: self._roster.first_build.settings.values()),
            *self._more_world_rows(),
        ]

    def _reseed(self, text: str) -> None:
        self._restart(check_seed(text))
