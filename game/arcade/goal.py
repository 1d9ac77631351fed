"""The base class of goals: what a challenge asks the player to achieve.

Goals are judged inside the simulation, so a replay wins or loses just as the recorded run did.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from game.arcade.modes import BUILDING_PUZZLE, LIVE_PLAY, CounterName, PlayMode
from game.arcade.scoring import Scoring
from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.base.units import Flags, Point, Vectors
from game.sim.entities import Nest
from game.sim.model.species import Species, index_of
from game.sim.model.state import State

MODE_SETTING = "by_parts"  # the name of the setting that chooses a goal's mode
CHIME_NOTES = 9  # how many notes the chime climbs as a goal goes from begun to met

GOALS: dict[str, type["Goal"]] = {}  # by their `kind` in a level file


@stored("Tally")
@dataclass
class Progress:
    """How much of a goal has been achieved."""

    done: int = 0  # out of `Goal.needed`
    points: int = 0  # for a goal that is scored by points
    since: int = 0  # the tick at which the last ring was passed, or the goal's relay was last off
    through: list[int] = field(default_factory=list)  # the ids of the boids that have passed that ring
    tracks: list[list[Point]] = field(default_factory=list)  # where each bug has walked


class Zone(NamedTuple):
    """A circle, or in 3D a sphere or a hoop, that is drawn in the world to show a goal's place."""

    centre: Point
    radius: float
    label: str = ""
    share: float = 0.0  # the fraction of its rim that is drawn bold
    active: bool = True  # an inactive zone is drawn as a dim ring only
    facing: Point | None = None  # in 3D, makes it a hoop that is flown through in this direction
    species: int | None = None  # the index of the species whose colour it has


class Destination(NamedTuple):
    """Where the pilot should fly next. In 3D an arrow on the screen points to it."""

    position: Point
    is_prey: bool = False


@dataclass(frozen=True)
class Goal(Settings, ABC):
    """What the player must achieve. Its places are in world units.

    At the end of each tick the referee calls `act` and then `measure`. Most goals only read the state, and have no
    `act` of their own. `Fill` removes the particles that enter the cup, and `Meet` steers the bugs.

    A subclass that names its `kind` can be used in a level file, where its settings are the keys of `[goal]`.
    """

    species: str = ""  # the name of the player's species
    places: tuple[Point, ...] = ()  # the centres of the pens, the cup or the rings

    seconds: int = setting(60, "The time allowed.", 1, 600, unit="s")
    by_parts: bool = setting(False, "A building puzzle: what is built runs alone, and fewer parts earn more.")

    counted: ClassVar[str]  # the label of what `Progress.done` counts
    points: ClassVar[str] = ""  # what `Progress.points` counts. Without points, the stars go by time or by parts.
    counters: ClassVar[tuple[CounterName, ...]] = ("done",)  # shown in the top bar
    has_species: ClassVar[bool] = True  # whether a level file must name the player's species
    least_places: ClassVar[int] = 0
    can_be_puzzle: ClassVar[bool] = True  # whether the level editor offers it as a building puzzle

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        if kind:
            GOALS[kind] = cls

    @property
    def mode(self) -> PlayMode:
        return BUILDING_PUZZLE if self.by_parts else LIVE_PLAY

    @property
    def scoring(self) -> Scoring:
        return self.mode.scoring(self)

    @property
    def by_points(self) -> bool:
        """Whether a higher mark is the better one."""
        return self.scoring.higher_is_better

    def is_better(self, mark: float, than: float) -> bool:
        return mark > than if self.by_points else mark < than

    def stars_for(self, mark: float, thresholds: Iterable[float]) -> int:
        return sum(not self.is_better(each, than=mark) for each in thresholds)

    def mark_in_words(self, mark: float) -> str:
        return self.scoring.in_words(mark)

    def points_in_words(self, points: float) -> str:
        return f"{points:.0f} {self.points}"

    @property
    def counter_label(self) -> str:
        return self.counted

    def done_in_words(self, done: int, of: str = "/") -> str:
        """`Progress.done` as the player reads it, such as "12/30"."""
        return f"{done}{of}{self.needed}"

    @property
    @abstractmethod
    def needed(self) -> int:
        """The value of `Progress.done` at which the goal is met."""

    def act(self, state: State, progress: Progress) -> Progress:
        """Change the world as this goal requires, and return the progress with whatever the change has earned."""
        return progress

    @abstractmethod
    def measure(self, state: State, progress: Progress) -> Progress:
        """Return the progress as it now stands. This changes neither the state nor the `progress` that is given."""

    def met(self, state: State, progress: Progress) -> bool:
        return progress.done >= self.needed

    def failure_reason(self, state: State) -> str:
        """Why the goal can no longer be met, or "" while it still can."""
        name = self.species
        gone = name and not (self.own(state).any() or unhatched(state, name) or others_can_become(state, name))
        if gone and any(name in _next_species(each) for each in state.species):  # there may never have been any
            return "None are left that could still reach the goal."
        return f"{name.capitalize()} died out." if gone else ""

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        """The zones to draw in the world. `origin` is the state that the run began from."""
        return []

    def target(self, state: State, progress: Progress) -> Destination | None:
        """Where the pilot should head."""
        return None

    def chime(self, before: int, done: int) -> int | None:
        """The note to play, if any, when `Progress.done` has gone from `before` to `done`."""
        return CHIME_NOTES * min(done, self.needed) // self.needed if done > before else None

    def own(self, state: State) -> Flags:
        """A flag for each boid: whether it is of the player's species."""
        own: Flags = state.boids.species == index_of(self.species, state.species)
        return own


def within(state: State, points: Vectors, centre: Point, radius: float) -> Flags:
    """A flag for each point: whether it is closer to `centre` than `radius`."""
    return state.space.distances(centre, points) < np.float32(radius)


def unhatched(state: State, species: str) -> int:
    """How many boids of a species the nests have still to release."""
    nests = ((id, each) for id, each in state.family(Nest).items() if each.species == species)
    return sum(max(nest.limit - state.counters.get(id, 0), 0) for id, nest in nests)


def others_can_become(state: State, species: str) -> bool:
    """Whether any boid of another species can turn into this one, by chance or on a layer, in any number of changes."""
    sources = {species}
    for _ in state.species:  # each round follows the changes one step further back
        sources |= {each.name for each in state.species if sources & _next_species(each)}
    return any(state.counts()[name] or unhatched(state, name) for name in sources - {species})


def _next_species(species: Species) -> set[str]:
    by_chance = {species.becomes} if species.becomes_rate else set()
    return by_chance | {name for _, name in species.becomes_on}
