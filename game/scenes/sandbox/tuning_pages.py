"""The side panel's pages that tune a world: its species, its emitters, and the world as a whole."""

import functools
import statistics
from collections.abc import Callable, Iterable

from game.scenes.sandbox.chart import Chart
from game.scenes.sandbox.species.measures import OF_BOIDS, PARTICLES
from game.sim.base.rng import check_seed
from game.sim.base.settings import Setting, Value
from game.sim.editing import tuning
from game.sim.editing.commands import Set
from game.sim.model.emitter import Emitter
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.ui import Button, Control, Entry, Heading, Row, Slider, Tab, Text, choices, setting_rows
from game.ui.tools import Workspace
from game.ui.widgets.sliders import one_gesture


def applicable(settings: Iterable[Setting], workspace: Workspace) -> list[Setting]:
    """Those that mean something in this world's number of dimensions."""
    return [each for each in settings if each.only_in in (None, len(workspace.state.size))]


class _SpanSlider(Slider):
    """A slider for all species at once. While they differ it stands at their mean, and shows their range."""

    def __init__(self, setting: Setting, tuner: "TuningPages") -> None:
        self._workspace = tuner.workspace
        change = functools.partial(tuner.change, setting.name)
        super().__init__(setting, lambda: statistics.mean(self._each()), change, tuner.workspace.gesture)

    def _each(self) -> list[float]:
        return [float(value) for value in tuning.values_of(self._workspace.state, self.setting.name)]

    def shown(self) -> str:
        low, high = min(self._each()), max(self._each())
        return super().shown() if low == high else f"{low:.3g}–{high:.3g}"

    def state(self) -> object:
        return self._each()


class TuningPages:
    """Every row comes from a declaration, and every change is a logged command."""

    def __init__(self, workspace: Workspace, chart: Chart, restart: Callable[[int | None], object]) -> None:
        self.workspace, self._chart, self._restart = workspace, chart, restart
        self._chosen: int | None = None  # the species being tuned, or None for all
        self._first_weights = dict(workspace.state.custom_weights)

    def tabs(self) -> list[Tab]:
        workspace = self.workspace
        if workspace.state.next_boid or not workspace.state.sources:
            first = Tab("Species", self._species_rows, lambda: (self._chosen, list(workspace.state.custom_weights)))
        else:
            first = Tab("Scene", self._emitter_rows, self._emitters)
        return [first, Tab("World", self._world_rows)]

    def value(self, name: str) -> Value:
        return tuning.values_of(self.workspace.state, name)[0]

    def change(self, name: str, value: Value) -> None:
        if any(each != value for each in tuning.values_of(self.workspace.state, name)):
            self.workspace.do(Set(name, value))

    def _defaults_button(self, defaults: Callable[[], dict[str, Value]]) -> Button:
        def restore() -> None:
            with one_gesture(self.workspace.gesture):
                for name, value in defaults().items():
                    self.change(name, value)

        return Button("Defaults", restore, "Put these settings back as the scenario has them", "undo")

    def _species_rows(self) -> list[Control]:
        workspace, chosen = self.workspace, self._chosen
        all_species = workspace.state.species
        settings = applicable(
            [*Species.declared().values(), *map(tuning.rule_weight, workspace.state.custom_weights)], workspace
        )
        settings.sort(key=lambda each: each.name not in workspace.state.custom_weights)  # a user's own rules come first
        rows = self._chart.rows(OF_BOIDS)
        if len(all_species) > 1:
            labels = ["All", *(each.name.capitalize() for each in all_species)]
            rows += choices(labels, lambda: 0 if self._chosen is None else self._chosen + 1, self._choose, per_row=5)
        if chosen is None and len(all_species) > 1:
            settings = [each for each in settings if each.group != "Identity"]
            shared = setting_rows(settings, self.value, self.change, workspace.gesture)
            rows += [_SpanSlider(row.setting, self) if isinstance(row, Slider) else row for row in shared]
        else:
            owner = all_species[chosen or 0].name
            rows += [Text(line)] if (line := self._relations(owner)) else []
            rows += setting_rows(
                settings,
                lambda name: self.value(f"{owner}.{name}"),
                lambda name, value: self.change(f"{owner}.{name}", value),
                workspace.gesture,
            )
        return [*rows, self._defaults_button(functools.partial(self._species_defaults, settings))]

    def _choose(self, index: int) -> None:
        self._chosen = index - 1 if index else None

    def _relations(self, name: str) -> str:
        """Whom a species hunts and flees, in words."""
        all_species = self.workspace.state.species
        prey = next(each.hunts for each in all_species if each.name == name)
        hunters = [each.name for each in all_species if name in each.hunts]
        parts = (("Hunts", prey), ("Flees", hunters))
        return " ".join(f"{verb} {', '.join(map(str.capitalize, names))}." for verb, names in parts if names)

    def _species_defaults(self, settings: list[Setting]) -> dict[str, Value]:
        defaults: dict[str, Value] = {}
        for k, species in enumerate(self.workspace.opened.scenario.species):
            values = species.values() | {name: weights[k] for name, weights in self._first_weights.items()}
            if self._chosen in (None, k):
                defaults |= {f"{species.name}.{each.name}": values.get(each.name, each.default) for each in settings}
        return defaults

    def _emitters(self) -> list[tuple[int, str]]:
        return [
            (id, entity.kind) for id, entity in self.workspace.state.entities.items() if isinstance(entity, Emitter)
        ]

    def _emitter_rows(self) -> list[Control]:
        workspace, declared = self.workspace, WorldSettings.declared()
        buttons = [
            Button(kind.capitalize(), functools.partial(workspace.select, entity=id), "Select it, to tune it")
            for id, kind in self._emitters()
        ]
        cells = [*buttons, *(Control() for _ in range(-len(buttons) % 3))]
        return [
            *self._chart.rows([PARTICLES]),
            *setting_rows([declared["gravity"], declared["wind"]], self.value, self.change, workspace.gesture),
            Heading("Emitters"),
            *(Row(*cells[start : start + 3]) for start in range(0, len(cells), 3)),
        ]

    def _world_rows(self) -> list[Control]:
        workspace = self.workspace
        scenario, settings = workspace.opened.scenario, applicable(WorldSettings.declared().values(), workspace)
        settings.sort(key=lambda each: not each.live)
        return [
            *([Text(scenario.about)] if scenario.about else []),
            Entry("Seed", lambda: str(workspace.simulation.seed), self._reseed, "The same seed gives the same run"),
            Row(Button("Restart", "reset", icon="reset"), Button("New seed", "new_seed", icon="dice")),
            *setting_rows(settings, self.value, self.change, workspace.gesture),
            self._defaults_button(scenario.settings.values),
        ]

    def _reseed(self, words: str) -> None:
        self._restart(check_seed(words))
