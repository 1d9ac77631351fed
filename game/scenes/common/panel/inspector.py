"""The side panel's page about the selected boid: why it turns, how it moves, and what it senses and has inherited."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

from game.editing.tools import Workspace
from game.render.appearance import PREY, THREAT, rule_colour
from game.render.palette import ACCENT, DIM, TEXT, Colour
from game.scenes.common.relevance import speed_evolves
from game.sim.analysis.inspection import Inspection, inspect
from game.sim.base.units import DT, Point, Vectors
from game.sim.boids.rules import RULES
from game.sim.boids.speed import speed_range
from game.sim.boids.steering import idle_rules
from game.sim.model.population import AGE, GENERATION
from game.sim.model.species import GENES, Species
from game.ui import Button, Control, Element, Figure, Heading, Row, Text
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
        pull = self.state()
        colour = rule_colour(self.name)
        right, y = element.area.midright
        element.picture(lambda pen: pen.dot((4, 4), 4, colour), (1, y - 4, 8, 8))
        element.label(self.label, (16, y), "@note", TEXT if pull else DIM, room=84)
        element.add(
            stock.Bar, (104, y - 2.5, right - 144, 5), stock.Appearance(colour=colour, share=min(pull / FULL_BAR, 1))
        )
        element.label(f"{pull:.2f}", (right, y), "@note", TEXT if pull else DIM, "midright")


def normalised(position: Point, workspace: Workspace) -> str:
    """A position as text, with each coordinate as a share of the world's size."""
    shares = (min(x / extent, 0.999) for x, extent in zip(position, workspace.state.size, strict=True))
    return ", ".join(f"{share:.3f}" for share in shares)


def _heading(directions: Vectors, row: int) -> float:
    return math.atan2(directions[row, 1], directions[row, 0])


class Inspector:
    """The page about the selected boid.

    It also holds the `inspection` that the view draws, which is worked out again only when the world or the selection
    changes.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.inspection: Inspection | None = None
        self._inspected: object = None

    def update(self) -> None:
        simulation = self._workspace.simulation
        row = self._workspace.selection.row
        if (moment := (id(simulation), simulation.revision, row)) != self._inspected:
            self._inspected = moment
            self.inspection = None  # it stays None if a user's rule fails
            if row is not None:
                self.inspection = inspect(simulation, row)

    def version(self) -> object:
        """The rows are built again when this value changes."""
        state = self._workspace.state
        life = self._has_life_cycle(), bool(self._own.hunger), speed_evolves(state)
        return self._rules(), life, list(state.boids.remembered())

    def rows(self) -> list[Control]:
        workspace = self._workspace

        def pull(rule: str) -> float:
            return math.hypot(*self.inspection.steering.get(rule, ())) if self.inspection else 0.0

        title = Text(
            lambda: f"{self._own.name.capitalize()} {workspace.selection.boid}",
            lambda: workspace.colour_of(self._species),
            16,
            True,
        )
        return [
            title,
            Row(
                Button("Follow", "follow", selected=lambda: workspace.following),
                Button("Fly", "fly", selected=lambda: workspace.state.pilot is not None),
            ),
            Heading("Why it turns"),
            *(_RuleBar(rule, functools.partial(pull, rule)) for rule in self._rules()),
            *(self._life_rows() if self._has_life_cycle() else ()),
            *self._memory_rows(),
            *self._motion_rows(),
            *self._sense_rows(),
        ]

    @property
    def _species(self) -> int:
        return 0 if (row := self._workspace.selection.row) is None else int(self._workspace.state.boids.species[row])

    @property
    def _own(self) -> Species:
        return self._workspace.state.species[self._species]

    def _rules(self) -> list[str]:
        """Users' rules, and then the built-in rules that have any effect in this world."""
        state = self._workspace.state
        idle = idle_rules(state)
        return [*state.custom_weights, *(name for name in Species.declared() if name in RULES and name not in idle)]

    def _has_life_cycle(self) -> bool:
        return any(each.lives for each in self._workspace.state.species)

    def _figure(self, name: str, read: Callable[[int], object], colour: Colour = TEXT, tip: str = "") -> Figure:
        """A live figure about the boid. `read` is given the boid's row, which changes as other boids die."""
        return Figure(
            name, lambda: "" if (row := self._workspace.selection.row) is None else str(read(row)), colour, tip
        )

    def _life_rows(self) -> list[Control]:
        workspace = self._workspace

        def weight(rule: str, row: int) -> str:
            own = float(workspace.state.weights(rule)[row])
            drift = own - float(getattr(self._own, rule))
            return f"{own:.2f} ({drift:+.2f})" if abs(drift) >= 0.005 else f"{own:.2f}"

        tip = "What it inherited, and in brackets how far that is from its species' setting"
        energy = self._figure(
            "Energy", lambda row: f"{workspace.state.boids.energy[row]:.0%}", tip="It dies at 0% and splits at 100%"
        )
        pace = self._figure(
            "Inherited speed",
            lambda row: f"{workspace.state.boids.pace[row]:.0%}",
            tip="Its own speeds, as a share of its species' settings",
        )
        return [
            Heading("Life"),
            *([energy] if self._own.hunger else []),
            *([pace] if speed_evolves(workspace.state) else []),
            self._figure("Age", lambda row: f"{workspace.state.boids.column(AGE)[row] * DT:.1f} s"),
            self._figure("Generation", lambda row: int(workspace.state.boids.column(GENERATION)[row])),
            *(self._figure(f"Its own {rule}", functools.partial(weight, rule), tip=tip) for rule in GENES),
        ]

    def _memory_rows(self) -> list[Control]:
        def value(name: str, row: int) -> str:
            column = self._workspace.state.boids.remembered().get(name)
            return "" if column is None else f"{column[row]:.4g}"

        names = self._workspace.state.boids.remembered()
        rows = [self._figure(name, functools.partial(value, name)) for name in names]
        return [Heading("It remembers"), *rows] if rows else []

    def _motion_rows(self) -> list[Control]:
        workspace = self._workspace
        figure = self._figure

        def headings(row: int) -> tuple[float, float]:
            boids = workspace.state.boids
            return _heading(boids.direction, row), _heading(boids.intended_direction, row)

        return [
            Heading("Motion"),
            figure(
                "Position",
                lambda row: normalised(workspace.locator.position_of(row), workspace),
                tip="As shares of the world's size, from 0 to 1",
            ),
            figure("Heading", lambda row: f"{round(math.degrees(headings(row)[0]))}°"),
            figure("Intended heading", lambda row: f"{round(math.degrees(headings(row)[1]))}°", ACCENT),
            figure(
                "Headings in radians",
                lambda row: ", ".join(f"{each:.3f}" for each in headings(row)),
                tip="The heading and the intended heading, as a Python rule reads them",
            ),
            figure("Speed", lambda row: f"{workspace.state.boids.speed[row]:.3f}", tip="In world units a second"),
            figure("Intended speed", lambda row: f"{workspace.state.boids.intended_speed[row]:.3f}", ACCENT),
            figure(
                "Its speed range", lambda row: "–".join(f"{each[row]:.3f}" for each in speed_range(workspace.state))
            ),
            figure("Stamina", lambda row: f"{workspace.state.boids.stamina[row]:.0%}"),
            figure("Agility, acceleration", lambda row: f"{self._own.agility:g}, {self._own.acceleration:g}"),
        ]

    def _sense_rows(self) -> list[Control]:
        figure = self._figure

        def seen(group: str) -> Callable[[int], int]:
            return lambda row: len(getattr(self.inspection, group, ()))

        return [
            Heading("Senses"),
            figure("Range, field of view", lambda row: f"{self._own.sensing_range:g}, {self._own.field_of_view:g}°"),
            figure("Flockmates", seen("flockmates")),
            figure("Of those, in view", seen("in_view"), tip="It aligns with these"),
            figure("Prey", seen("prey"), PREY),
            figure("Threats", seen("threats"), THREAT),
        ]
