"""What a challenge asks for. Goals are judged inside the simulation, so a replay wins or loses as the run did."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.base.units import TICKS_PER_SECOND, Flags, Point, Vectors
from game.sim.model.particle_pool import POSITION
from game.sim.model.species import index_of
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT

RING_STAYS_OPEN = 2 * TICKS_PER_SECOND  # after the pilot, for the flock behind


@stored("Tally")
@dataclass
class Tally:
    """How far a goal has come."""

    done: int = 0  # out of `Goal.needed`
    points: int = 0  # what earns the stars, for a goal that is not a race
    since: int = 0  # the tick at which the last ring was passed
    through: list[int] = field(default_factory=list)  # the ids of the boids that have passed that ring


@dataclass(frozen=True)
class Goal(Settings, ABC):
    """Places are in world units. A goal only ever changes its tally, except that a cup drinks what falls into it."""

    species: str = ""  # the player's
    places: tuple[Point, ...] = ()  # a pen, a cup or the rings

    seconds: int = setting(60, "The time allowed.", 1, 600, unit="s")

    counted: ClassVar[str]  # what `Tally.done` counts
    points: ClassVar[str] = ""  # what `Tally.points` counts. Without points, the stars go by time.
    least_places: ClassVar[int] = 0

    @property
    @abstractmethod
    def needed(self) -> int:
        """The `Tally.done` that completes it."""

    @abstractmethod
    def measure(self, state: State, tally: Tally) -> None:
        """Bring the tally up to date at the end of a tick."""

    def met(self, state: State, tally: Tally) -> bool:
        return tally.done >= self.needed

    def failure_reason(self, state: State) -> str:
        """Why it can no longer be met, or nothing while it can."""
        return f"{self.species.capitalize()} has died out." if self.species and not self.own(state).any() else ""

    def own(self, state: State) -> Flags:
        """Which boids are of the player's species."""
        own: Flags = state.boids.species == index_of(self.species, state.species)
        return own


def within(state: State, points: Vectors, centre: Point, radius: float) -> Flags:
    return state.space.distances(centre, points) < np.float32(radius)


@dataclass(frozen=True)
class Quota(Goal):
    """A goal that is met when a count is reached."""

    count: int = setting(30, "How many it takes.", 1, MAX_BOIDS)

    @property
    def needed(self) -> int:
        return self.count


@stored("Grow")
@dataclass(frozen=True)
class Grow(Quota):
    """Bring the player's species up to a number."""

    counted = "Flock"

    def measure(self, state: State, tally: Tally) -> None:
        tally.done = int(np.count_nonzero(self.own(state)))

    def failure_reason(self, state: State) -> str:
        counts, prey = state.counts(), state.species[index_of(self.species, state.species)].hunts
        starved = counts[self.species] < self.count and not any(counts[name] for name in prey)
        return super().failure_reason(state) or ("There is nothing left to catch." if starved else "")


@stored("Herd")
@dataclass(frozen=True)
class Herd(Quota):
    """Have enough of the player's species in the pen at the same moment."""

    radius: float = setting(0.15, "The pen's radius.", 0.01, MAX_EXTENT, unit="u")

    counted = "In the pen"
    least_places = 1

    def measure(self, state: State, tally: Tally) -> None:
        penned = within(state, state.boids.position, self.places[0], self.radius)
        tally.done = int(np.count_nonzero(penned & self.own(state)))


@stored("Fill")
@dataclass(frozen=True)
class Fill(Quota):
    """Get enough particles into the cup."""

    radius: float = setting(0.05, "Half the cup's width.", 0.01, MAX_EXTENT, unit="u")

    counted = "In the cup"
    least_places = 1

    def measure(self, state: State, tally: Tally) -> None:
        drops = state.particles.live[POSITION][: state.space.dimensions].T
        drunk = np.flatnonzero(within(state, drops, self.places[0], self.radius))
        state.particles.remove(drunk)
        tally.done = min(tally.done + len(drunk), self.count)


@stored("Race")
@dataclass(frozen=True)
class Race(Goal):
    """Fly through the rings in order."""

    radius: float = setting(0.06, "Each ring's radius.", 0.01, MAX_EXTENT, unit="u")

    counted = "Rings"
    least_places = 1

    @property
    def needed(self) -> int:
        return len(self.places)

    def measure(self, state: State, tally: Tally) -> None:
        row = state.pilot_row
        if row is not None and tally.done < self.needed:
            pilot = state.boids.position[row : row + 1]
            if within(state, pilot, self.places[tally.done], self.radius)[0]:
                tally.done, tally.since, tally.through = tally.done + 1, state.tick, []


@stored("Lead")
@dataclass(frozen=True)
class Lead(Race):
    """Fly through the rings in order, and score for every flockmate that follows through each."""

    points = "passes"

    def measure(self, state: State, tally: Tally) -> None:
        super().measure(state, tally)
        if tally.done and state.tick - tally.since < RING_STAYS_OPEN:
            inside = within(state, state.boids.position, self.places[tally.done - 1], self.radius) & self.own(state)
            newcomers = [id for id in state.boids.id[inside].tolist() if id not in tally.through]
            tally.through += newcomers
            tally.points += len(newcomers)

    def met(self, state: State, tally: Tally) -> bool:
        return super().met(state, tally) and state.tick - tally.since >= RING_STAYS_OPEN


@stored("Survive")
@dataclass(frozen=True)
class Survive(Goal):
    """Keep every species alive until the time is up. The points are the size of the smallest then."""

    counted = "Seconds"
    points = "of the rarest"

    @property
    def needed(self) -> int:
        return self.seconds

    def measure(self, state: State, tally: Tally) -> None:
        tally.done, tally.points = state.tick // TICKS_PER_SECOND, min(state.counts().values())

    def failure_reason(self, state: State) -> str:
        return next((f"{name.capitalize()} has died out." for name, count in state.counts().items() if not count), "")


GOALS: dict[str, type[Goal]] = {
    "grow": Grow,
    "herd": Herd,
    "fill": Fill,
    "race": Race,
    "lead": Lead,
    "survive": Survive,
}
