"""The side panel's page about whatever is selected: why a boid turns, or a thing's settings."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

from game.render.appearance import PREY, THREAT, rule_colour
from game.render.palette import ACCENT, DIM, TEXT, Colour
from game.scenes.sandbox.tuning_pages import applicable
from game.sim.analysis.inspection import Inspection, inspect
from game.sim.base.units import Vectors
from game.sim.boids.rules import RULES
from game.sim.boids.speed import speed_range
from game.sim.model.emitter import Emitter
from game.sim.model.species import Species
from game.sim.space.entity import Entity
from game.sim.space.obstacles import Obstacle
from game.storage.toml.entities import emitter_kinds
from game.ui import Button, Control, Element, Figure, Heading, Row, Tab, Text, defaults_button, setting_rows
from game.ui.tools import Workspace
from game.ui.widgets import stock
from game.ui.widgets.pen import Ruler

FULL_BAR = 1.5  # the length of a rule's vector that fills its bar


@dataclass(eq=False)
class _RuleBar(Control):
    """One line of the legend: a rule in its arrow's colour, and how hard it pulls."""

    name: str
    pull: Callable[[], float]

    def __post_init__(self) -> None:
        self._label = self.name.replace("_", " ").capitalize()
        self.tip = Species.declared()[self.name].help if self.name in RULES else "A rule added from Python."

    def height(self, ruler: Ruler, width: float) -> float:
        return 16

    def state(self) -> float:
        return round(self.pull(), 2)

    def show(self, element: Element) -> None:
        pull, colour, (right, y) = self.state(), rule_colour(self.name), element.area.midright
        element.picture(lambda pen: pen.dot((4, 4), 4, colour), (1, y - 4, 8, 8))
        element.label(self.label, (16, y), "@note", TEXT if pull else DIM, room=84)
        element.add(stock.Bar, (104, y - 2.5, right - 144, 5), stock.Look(colour=colour, share=min(pull / FULL_BAR, 1)))
        element.label(f"{pull:.2f}", (right, y), "@note", TEXT if pull else DIM, "midright")


def name_of(entity: Entity) -> str:
    return "Rock" if type(entity) is Obstacle else type(entity).__name__


class SelectionPage:
    """It also keeps the `inspection` that the view draws, made anew only when the world or the selection changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inspection: Inspection | None = None
        self._inspected: object = None

    def update(self) -> None:
        simulation, row = self._workspace.simulation, self._workspace.row
        if (moment := (id(simulation), simulation.revision, row)) != self._inspected:
            self._inspected, self.inspection = moment, None  # and it stays None if a user's rule fails
            if row is not None:
                self.inspection = inspect(simulation, row)

    @property
    def name(self) -> str:
        """The name of its tab, or nothing if there is no selection."""
        if (entity := self._workspace.selected_entity) is not None:
            return name_of(entity)
        return "" if self._workspace.row is None else "Boid" if self._workspace.flat else "Plane"

    def tab(self) -> Tab:
        return Tab(self.name, self._rows, lambda: (self._workspace.entity, self.name))

    def _rows(self) -> list[Control]:
        id, entity = self._workspace.entity, self._workspace.selected_entity
        return self._boid_rows() if id is None or entity is None else self._entity_rows(id, entity)

    def _entity_rows(self, id: int, first: Entity) -> list[Control]:
        workspace = self._workspace

        def entity() -> Entity:
            """A slider that is being held may outlive its thing."""
            found = workspace.state.entities.get(id, first)
            return found if type(found) is type(first) else first

        def change(name: str, value: object) -> None:
            workspace.tune(id, {name: value})

        settings, title, usual = applicable(first.declared().values(), workspace), name_of(first), first
        if isinstance(first, Emitter):
            title, usual = first.kind.capitalize(), emitter_kinds().get(first.kind, first)
        return [
            Text(title, TEXT, 16, bold=True),
            Figure("Position", lambda: self._normalised(entity().position), tip="From 0 to 1 along each axis"),
            Row(
                Button("Remove", "delete", icon="close"),
                defaults_button(settings, change, lambda name: usual.values()[name], workspace.gesture),
            ),
            *setting_rows(settings, lambda name: getattr(entity(), name), change, workspace.gesture),
        ]

    def _normalised(self, position: tuple[float, ...]) -> str:
        shares = (min(x / extent, 0.999) for x, extent in zip(position, self._workspace.state.size, strict=True))
        return ", ".join(f"{share:.3f}" for share in shares)

    def _boid_rows(self) -> list[Control]:
        workspace = self._workspace

        def figure(name: str, read: Callable[[int], object], colour: Colour = TEXT, tip: str = "") -> Figure:
            return Figure(name, lambda: "" if (row := workspace.row) is None else str(read(row)), colour, tip)

        def species() -> int:
            return 0 if (row := workspace.row) is None else int(workspace.state.boids.species[row])

        def own() -> Species:
            return workspace.state.species[species()]

        def degrees(directions: Vectors, row: int) -> str:
            return f"{round(math.degrees(math.atan2(directions[row, 1], directions[row, 0])))}°"

        def seen(group: str) -> Callable[[int], int]:
            return lambda row: len(getattr(self.inspection, group, ()))

        def pull(rule: str) -> float:
            return math.hypot(*self.inspection.steering.get(rule, ())) if self.inspection else 0.0

        rules = [*(each.name for each in applicable(Species.declared().values(), workspace) if each.name in RULES)]
        title = Text(
            lambda: f"{own().name.capitalize()} {workspace.boid}", lambda: workspace.colour_of(species()), 16, True
        )
        return [
            title,
            Row(
                Button("Follow", "follow", selected=lambda: workspace.following),
                Button("Fly", "fly", selected=lambda: workspace.state.pilot is not None),
            ),
            Heading("Why it turns"),
            *(_RuleBar(rule, functools.partial(pull, rule)) for rule in (*workspace.state.custom_weights, *rules)),
            Heading("Motion"),
            figure(
                "Position", lambda row: self._normalised(workspace.position_of(row)), tip="From 0 to 1 along each axis"
            ),
            figure("Heading", lambda row: degrees(workspace.state.boids.direction, row)),
            figure("Intended heading", lambda row: degrees(workspace.state.boids.intended_direction, row), ACCENT),
            figure("Speed", lambda row: f"{workspace.state.boids.speed[row]:.3f}", tip="In world units a second"),
            figure("Intended speed", lambda row: f"{workspace.state.boids.intended_speed[row]:.3f}", ACCENT),
            figure(
                "Its speed range", lambda row: "–".join(f"{each[row]:.3f}" for each in speed_range(workspace.state))
            ),
            figure("Energy", lambda row: f"{workspace.state.boids.energy[row]:.0%}"),
            figure("Agility, acceleration", lambda row: f"{own().agility:g}, {own().acceleration:g}"),
            Heading("Senses"),
            figure("Range and cone", lambda row: f"{own().sensing_range:g}, {own().field_of_view:g}°"),
            figure("Flockmates", seen("flockmates")),
            figure("Of those, in view", seen("in_view"), tip="It aligns with these"),
            figure("Prey", seen("prey"), PREY),
            figure("Threats", seen("threats"), THREAT),
        ]
