"""The kinds of goal that a level can have.

The level editor shows the first line of each goal's docstring to the player.

To add a goal, write one frozen dataclass here, with a `@stored` tag. `class Thin(Quota, kind="thin")` makes
`kind = "thin"` valid in a level file, and the class's settings become the other keys of `[goal]`. It must give
`counted`, `needed` and `measure`. The other members of `Goal`, in `goal.py`, are optional.
`tests/scenes/arcade/test_new_goal.py` adds a goal and plays it.
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from game.arcade.goal import Destination, Goal, Progress, Zone, others_can_become, unhatched, within
from game.sim.base.particle_pool import POSITION, STYLE
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import TICKS_PER_SECOND, Flags, Point, Vectors
from game.sim.base.vectors import as_vectors, length, unit
from game.sim.entities import Barrier, Drain, Effect, Relay, Sensor
from game.sim.model.species import index_of
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT
from game.sim.wires.signals import is_sending

RING_STAYS_OPEN = 2 * TICKS_PER_SECOND  # how long flockmates still score at a ring after the pilot has passed it
MEETING_DISTANCE = 0.012  # world units; bugs that are this close together have met
TRACK_INTERVAL = 5  # ticks between the points of a bug's track
LONGEST_LABEL = 20  # characters; a longer one would not fit in the top bar
RELAY_RING = 1.15  # the radius of the ring round a goal's relay, as a multiple of the relay's own


def _crosses(wall: Barrier, points: Vectors, centre: Point) -> Flags:
    """In 2D, whether the wall lies between each point and the centre.

    This is a segment intersection test by cross products. The point and the centre must be on opposite sides of the
    wall's line, and the segment that joins them must cross that line between the wall's ends.
    """
    x, y = (points.astype(np.float64) - wall.position).T
    centre_x, centre_y = np.subtract(centre, wall.position)
    half_x, half_y = wall.half
    side = half_x * y - half_y * x
    centre_side = half_x * centre_y - half_y * centre_x
    crosses: Flags = (side * centre_side < 0) & (np.abs(x * centre_y - y * centre_x) <= np.abs(side - centre_side))
    return crosses


@dataclass(frozen=True)
class Quota(Goal):
    """A goal that is met when a count is reached."""

    count: int = setting(30, "How many it takes.", 1, MAX_BOIDS)

    @property
    def needed(self) -> int:
        return self.count


@stored("Grow")
@dataclass(frozen=True)
class Grow(Quota, kind="grow"):
    """Bring the player's species up to a number."""

    counted = "Flock"

    def measure(self, state: State, progress: Progress) -> Progress:
        return replace(progress, done=int(np.count_nonzero(self.own(state))))

    def failure_reason(self, state: State) -> str:
        counts = state.counts()
        own = state.species[index_of(self.species, state.species)]
        can_grow = (
            own.lives
            or any(counts[name] or others_can_become(state, name) for name in own.hunts)
            or any(unhatched(state, name) for name in counts)
            or others_can_become(state, self.species)
        )
        starved = counts[self.species] < self.count and not can_grow
        return super().failure_reason(state) or ("There is nothing left to catch." if starved else "")

    def target(self, state: State, progress: Progress) -> Destination | None:
        others = np.flatnonzero(~self.own(state))
        row = state.pilot_row
        if row is None or not len(others):
            return None
        nearest = others[state.distances_from(row)[others].argmin()]
        return Destination(tuple(state.boids.position[nearest].tolist()), is_prey=True)


@stored("Herd")
@dataclass(frozen=True)
class Herd(Quota, kind="herd"):
    """Have enough of the player's species in the pen at the same moment."""

    radius: float = setting(0.15, "The pen's radius.", 0.01, MAX_EXTENT, unit="u")

    counted = "In the pen"
    least_places = 1

    def measure(self, state: State, progress: Progress) -> Progress:
        penned = within(state, state.boids.position, self.places[0], self.radius)
        return replace(progress, done=int(np.count_nonzero(penned & self.own(state))))

    def failure_reason(self, state: State) -> str:
        own = state.species[index_of(self.species, state.species)]
        left = int(np.count_nonzero(self.own(state))) + unhatched(state, self.species)
        can_grow = own.hunts or own.lives or others_can_become(state, self.species)
        doomed = left < self.count and state.catches and not can_grow
        return super().failure_reason(state) or ("Too many have been caught." if doomed else "")

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        return [Zone(self.places[0], self.radius, "PEN", progress.done / self.needed)]


@stored("Sort")
@dataclass(frozen=True)
class Sort(Quota, kind="sort"):
    """Have enough of each species in its own pen at the same moment. The pens are in the order of the species."""

    radius: float = setting(0.15, "Each pen's radius.", 0.01, MAX_EXTENT, unit="u")

    counted = "At home"
    has_species = False
    least_places = 2

    @property
    def needed(self) -> int:
        return self.count * len(self.places)

    def measure(self, state: State, progress: Progress) -> Progress:
        return replace(progress, done=sum(self._at_home(state)))

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        pens = zip(self.places, self._at_home(state), state.species, strict=False)
        return [
            Zone(place, self.radius, species.name.upper(), count / self.count, species=k)
            for k, (place, count, species) in enumerate(pens)
        ]

    def _at_home(self, state: State) -> list[int]:
        """For each pen, how many boids of its own species are inside, up to `count`."""
        boids = state.boids
        pens = (within(state, boids.position, place, self.radius) for place in self.places)
        return [min(int(np.count_nonzero(pen & (boids.species == k))), self.count) for k, pen in enumerate(pens)]


@stored("Fill")
@dataclass(frozen=True)
class Fill(Quota, kind="fill"):
    """Get enough particles into the cup. Each one that boids would fear, as fire, boils one away."""

    radius: float = setting(0.05, "Half the cup's width.", 0.01, MAX_EXTENT, unit="u", caption="Width", doubled=True)

    counted = "In the cup"
    has_species = False
    least_places = 1

    def act(self, state: State, progress: Progress) -> Progress:
        """Move the particles that have entered the cup out of the world and into the cup's count."""
        entered = self._entered(state)
        if not len(entered):
            return progress
        worth = np.array([-1 if source.emitter.effect == Effect.FEAR else 1 for source in state.sources])
        source_of_each = state.particles.live[STYLE, entered].astype(np.intp) // 2
        gain = int(worth[source_of_each].sum())
        state.particles.remove(entered)
        return replace(progress, done=min(max(progress.done + gain, 0), self.count))

    def measure(self, state: State, progress: Progress) -> Progress:
        """The particles in the cup are no longer in the world, so the count that `act` keeps is all there is."""
        return progress

    def _entered(self, state: State) -> NDArray[np.intp]:
        """The indices of the particles within the cup's radius, except those behind a wall."""
        cup = self.places[0]
        positions = state.particles.live[POSITION][: state.space.dimensions].T
        entered = np.flatnonzero(within(state, positions, cup, self.radius))
        if len(entered) and len(cup) == 2:
            for wall in state.obstacles:
                if isinstance(wall, Barrier) and wall.distance_to(cup, state.space) < self.radius:
                    entered = entered[~_crosses(wall, positions[entered], cup)]
        return entered

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        share = progress.done / self.needed
        return [Zone(self.places[0], self.radius, f"{share:.0%}", share)]

    def chime(self, before: int, done: int) -> int | None:
        """A note is played only when another tenth of the cup has filled."""
        return super().chime(before, done) if 10 * done // self.needed > 10 * before // self.needed else None


@stored("Race")
@dataclass(frozen=True)
class Race(Goal, kind="race"):
    """Fly through the rings in order."""

    radius: float = setting(0.06, "Each ring's radius.", 0.01, MAX_EXTENT, unit="u")

    counted = "Rings"
    least_places = 1
    can_be_puzzle = False

    @property
    def needed(self) -> int:
        return len(self.places)

    def measure(self, state: State, progress: Progress) -> Progress:
        row = state.pilot_row
        if row is not None and progress.done < self.needed:
            pilot = state.boids.position[row : row + 1]
            if within(state, pilot, self.places[progress.done], self.radius)[0]:
                return replace(progress, done=progress.done + 1, since=state.tick, through=[])
        return progress

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        """The rings that are still to be flown."""
        rings = self._rings(origin)
        return [
            ring._replace(label=str(index + 1), share=float(index == progress.done), active=index == progress.done)
            for index, ring in enumerate(rings[progress.done :], progress.done)
        ]

    def target(self, state: State, progress: Progress) -> Destination | None:
        return Destination(self.places[progress.done]) if progress.done < self.needed else None

    def _rings(self, origin: State) -> list[Zone]:
        """Every ring, as an inactive zone. In 3D each faces along the line from the ring before, or from the start."""
        rings = []
        start = origin.boids.position[0].tolist() if len(origin.boids) else np.divide(origin.size, 2)
        for before, place in itertools.pairwise((tuple(start), *self.places)):
            way = np.subtract(place, before)
            facing = tuple((way / max(np.linalg.norm(way), 1e-9)).tolist()) if len(place) == 3 else None
            rings.append(Zone(place, self.radius, active=False, facing=facing))
        return rings


@stored("Lead")
@dataclass(frozen=True)
class Lead(Race, kind="lead"):
    """Fly through the rings in order, and score for every flockmate that follows through each."""

    points = "passes"
    counters = ("done", "points")

    def measure(self, state: State, progress: Progress) -> Progress:
        progress = super().measure(state, progress)
        if not self._ring_is_open(state, progress):
            return progress
        inside = within(state, state.boids.position, self.places[progress.done - 1], self.radius)
        newcomers = [id for id in state.boids.id[inside & self.own(state)].tolist() if id not in progress.through]
        return replace(progress, through=progress.through + newcomers, points=progress.points + len(newcomers))

    def met(self, state: State, progress: Progress) -> bool:
        return super().met(state, progress) and not self._ring_is_open(state, progress)

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        behind = [self._rings(origin)[progress.done - 1]] if self._ring_is_open(state, progress) else []
        return [*behind, *super().zones(state, progress, origin)]

    def _ring_is_open(self, state: State, progress: Progress) -> bool:
        """Whether flockmates still score at the ring last passed."""
        return progress.done > 0 and state.tick - progress.since < RING_STAYS_OPEN


@stored("Survive")
@dataclass(frozen=True)
class Survive(Goal, kind="survive"):
    """Keep every species alive until the time is up. The points are the fewest that any ever numbered."""

    fewest_in_all: int = setting(
        0, "The run is lost if fewer boids than this are left, of all species together.", 0, 10_000, curved=True
    )

    counted = "Seconds"
    points = "lowest"
    counters = ("species", "points")
    has_species = False

    @property
    def needed(self) -> int:
        return self.seconds

    def measure(self, state: State, progress: Progress) -> Progress:
        fewest = min(self._numbers(state).values())
        fewest_ever = min(progress.points, fewest) if state.tick else fewest
        return replace(progress, done=state.tick // TICKS_PER_SECOND, points=fewest_ever)

    def points_in_words(self, points: float) -> str:
        return f"none under {points:.0f}" if points > 1 else "none dies out"

    def failure_reason(self, state: State) -> str:
        numbers = self._numbers(state)
        for name, count in numbers.items():
            if not count:
                return f"{name.capitalize()} died out."
        if sum(numbers.values()) < self.fewest_in_all:
            return f"Fewer than {self.fewest_in_all} were left in all."
        return ""

    def chime(self, before: int, done: int) -> int | None:
        return None

    def _numbers(self, state: State) -> dict[str, int]:
        """The size of each species, with the boids that nests have still to release.

        Until the time is up, a species with none is left out if others can still become it.
        """
        numbers = {name: count + unhatched(state, name) for name, count in state.counts().items()}
        if state.tick >= self.seconds * TICKS_PER_SECOND:
            return numbers
        return {name: count for name, count in numbers.items() if count or not others_can_become(state, name)}


@stored("Meet")
@dataclass(frozen=True)
class Meet(Goal, kind="meet"):
    """The bug problem: each boid walks straight at the next, and the last at the first. They must meet on the mark."""

    radius: float = setting(0.04, "The mark's radius.", 0.01, MAX_EXTENT, unit="u")

    counted = "On the mark"
    counters = ()
    has_species = False
    least_places = 1

    @property
    def needed(self) -> int:
        return 1

    def act(self, state: State, progress: Progress) -> Progress:
        """Point each bug at the next one."""
        boids = state.boids
        way = as_vectors(state.space.offset(boids.position, np.roll(boids.position, -1, axis=0)))
        boids.direction = unit(as_vectors(np.where(length(way)[:, None] > 0, way, boids.direction)))
        boids.intended_direction = boids.direction.copy(order="K")
        return progress

    def measure(self, state: State, progress: Progress) -> Progress:
        tracks = progress.tracks
        if state.tick % TRACK_INTERVAL == 1:
            tracks = [list(track) for track in tracks]
            tracks += [[] for _ in range(len(state.boids) - len(tracks))]
            for track, place in zip(tracks, state.boids.position.tolist(), strict=False):
                track.append(tuple(place))
        return replace(progress, done=int(self._have_met(state) and self._on_mark(state)), tracks=tracks)

    def failure_reason(self, state: State) -> str:
        return "They met away from the mark." if self._have_met(state) and not self._on_mark(state) else ""

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        return [Zone(self.places[0], self.radius, "MEET", progress.done)]

    def _have_met(self, state: State) -> bool:
        position = state.boids.position
        return len(position) > 1 and bool(within(state, position, tuple(position[0].tolist()), MEETING_DISTANCE).all())

    def _on_mark(self, state: State) -> bool:
        return bool(within(state, state.boids.position[:1], self.places[0], self.radius).all())


@stored("TurnOn")
@dataclass(frozen=True)
class TurnOn(Goal, kind="relay"):
    """Turn the marked relay on. Wire it to drains, sensors and other relays to ask for anything that they can tell."""

    relay: int = 0  # its id
    label: str = ""  # the author's name for what is asked

    hold: float = setting(0.0, "How long it must stay on without a break.", 0, 600, unit="s", curved=True)

    counted = "Goal"
    has_species = False

    @property
    def counter_label(self) -> str:
        return self.label or self.counted

    @property
    def needed(self) -> int:
        """The progress is a percentage: of the time to `hold` or, if there is none, of what the relay waits for."""
        return 100

    def done_in_words(self, done: int, of: str = "/") -> str:
        return f"{done}%"

    def measure(self, state: State, progress: Progress) -> Progress:
        if is_sending(state, self.relay):
            ticks = max(round(self.hold * TICKS_PER_SECOND), 1)
            return replace(progress, done=self.needed * min(state.tick - progress.since, ticks) // ticks)
        share = 0.0 if self.hold else _readiness(state, self.relay, {})
        return replace(progress, done=min(int(self.needed * share), self.needed - 1), since=state.tick)

    def failure_reason(self, state: State) -> str:
        """A drain never empties. So once it has turned on, an inverted wire from it keeps the relay off for good."""
        relay = state.entities.get(self.relay)
        if not isinstance(relay, Relay) or relay.needs != "all" or relay.delay or is_sending(state, self.relay):
            return ""
        for id in relay.inverted_wires:
            drain = state.entities.get(id)
            if isinstance(drain, Drain) and not drain.wired_from and is_sending(state, id):
                return "Too much went down a drain that had to stay nearly empty."
        return ""

    def zones(self, state: State, progress: Progress, origin: State) -> list[Zone]:
        """A ring round the relay. The drains and the sensors that feed it show their own counts."""
        relay = state.entities.get(self.relay)
        if not isinstance(relay, Relay):  # the level editor has just removed it
            return []
        return [Zone(relay.position, RELAY_RING * relay.radius, share=progress.done / self.needed)]

    def chime(self, before: int, done: int) -> int | None:
        """A note is played only for each further tenth."""
        return super().chime(before, done) if done // 10 > before // 10 else None


def _readiness(state: State, id: int, shares: dict[int, float]) -> float:
    """How near a source is to turning on, from 0 to 1.

    A drain or a sensor is as near as its count. A relay is as near as the mean of its sources, or as the nearest of
    them if any one is enough. Inverted wires are left out, because they ask for something not to happen.

    This is a depth-first search. `shares` collects the sources that it has visited, so a loop of wires ends it.
    """
    if id not in shares:
        shares[id] = 0.0
        source = state.entities[id]
        share = 0.0
        if isinstance(source, Drain | Sensor):
            share = state.counters.get(id, 0) / source.at_least
        elif isinstance(source, Relay) and source.wires:
            inputs = [_readiness(state, each, shares) for each in source.wires]
            share = sum(inputs) / len(inputs) if source.needs == "all" else max(inputs)
        shares[id] = 1.0 if is_sending(state, id) else min(share, 1.0)
    return shares[id]
