"""Shows births and deaths. A dead boid leaves no trace in the state, so a view finds it by its missing id."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.appearance import species_colour
from game.render.palette import TEXT, mix
from game.render.strokes import Strokes
from game.render.trail_history import vanished
from game.sim.base.units import Indices, Vectors
from game.sim.editing.commands import EraseBoids, RemoveBoids
from game.sim.model.population import AGE, GENERATION, Population
from game.sim.model.state import State
from game.sim.timeline import Timeline

BIRTH_TICKS, DEATH_TICKS = 22, 36  # how long a mark lasts
MOST_MARKS = 32  # of each kind in view; more would only be noise
_ERASING = EraseBoids, RemoveBoids

Spots = NDArray[np.float64]  # (n, 3): pixels across and down, and a boid's radius there at size 1, or 0 if unseen


class LifeEvents(NamedTuple):
    """One row for each birth or death."""

    id: Indices
    species: Indices
    position: Vectors
    tick: NDArray[np.float64]

    def only(self, rows: NDArray[np.bool_]) -> "LifeEvents":
        return LifeEvents._make(column[rows] for column in self)

    def joined(self, others: "LifeEvents") -> "LifeEvents":
        return LifeEvents._make(np.concatenate([self[k], others[k]]) for k in range(len(self)))


def _events_of(boids: Population, rows: NDArray[np.intp], tick: NDArray[np.float64]) -> LifeEvents:
    return LifeEvents(boids.id[rows], boids.species[rows], boids.position[rows], tick)


def births(state: State) -> LifeEvents:
    """The boids that were recently born to a parent."""
    boids = state.boids
    ages = state.boids.column(AGE)
    rows = np.flatnonzero((ages < BIRTH_TICKS) & (boids.column(GENERATION) > 0))
    return _events_of(boids, rows, state.tick - ages[rows].astype(float))


class LifeMarks:
    """A view's record of recent deaths.

    A boid has died only if it went while time passed, and not by a seek or an edit.
    """

    def __init__(self) -> None:
        self.deaths: LifeEvents | None = None
        self._state: State | None = None
        self._seen: LifeEvents | None = None  # all the boids, as they were at the last `watch`
        self._tick = self._species = self._applied = 0

    def watch(self, state: State, timeline: Timeline) -> None:
        """Note which boids have died since the last call. The timeline tells whether the player erased any."""
        since = self._applied
        self._applied = timeline.applied
        if not state.any_species("lives"):
            self.deaths = self._state = self._seen = None
            return
        boids = state.boids
        seen = self._seen
        passed = state.tick - self._tick
        continues = state is self._state and len(state.species) == self._species and 0 <= passed < DEATH_TICKS
        erased = continues and any(isinstance(each.command, _ERASING) for each in timeline.log[since : self._applied])
        if not continues:
            self.deaths = None
        elif passed and seen and not erased:
            rows = vanished(seen.id, boids.id)
            fresh = LifeEvents(
                seen.id[rows], seen.species[rows], seen.position[rows], np.full(len(rows), float(state.tick))
            )
            if self.deaths:
                lasting = self.deaths.only(self.deaths.tick > state.tick - DEATH_TICKS)
                fresh = lasting.joined(fresh)
            self.deaths = fresh
        self._state = state
        self._tick = state.tick
        self._species = len(state.species)
        self._seen = LifeEvents(boids.id, boids.species.copy(), boids.position.copy(order="F"), np.zeros(0))

    def draw(
        self, surface: pygame.Surface, locate: Callable[[Vectors], Spots], blend: float, calm: bool, colour_blind: bool
    ) -> None:
        """Draw a pale ring that closes on each newborn, and a fading cross for each death.

        In calm mode both only fade.
        """
        if (state := self._state) is None:
            return
        ink = Strokes()
        now = state.tick - (1 - blend)
        strength = 0.4 if calm else 0.9
        colours = [species_colour(state.species, k, colour_blind) for k in range(len(state.species))]
        sizes = [each.size for each in state.species]
        pale = [mix(colour, TEXT, 0.65) for colour in colours]
        for x, y, body, age, species in _in_view(surface, births(state), sizes, locate, now, BIRTH_TICKS):
            radius = body * (1.5 if calm else 1 + 1.1 * (1 - age) ** 2)
            ink.ring((x, y), radius, _width(body), pale[int(species)], 0.8 * strength * (1 - age))
        deaths = _in_view(surface, self.deaths, sizes, locate, now, DEATH_TICKS) if self.deaths else []
        for x, y, body, age, species in deaths:
            arm = max(body, 3) * (0.6 if calm else 0.55 + 0.3 * age)
            for rise in (arm, -arm):
                ends = (x - arm, y - rise), (x + arm, y + rise)
                ink.line(*ends, 1.3 * _width(body), colours[int(species)], strength * (1 - age))
        ink.paint(surface)


def _width(body: float) -> float:
    return min(max(body / 6, 1), 3)


def _in_view(
    surface: pygame.Surface,
    marks: LifeEvents,
    sizes: list[float],
    locate: Callable[[Vectors], Spots],
    now: float,
    ticks: int,
) -> list[list[float]]:
    """Some of the marks that are in view, each as x, y, a boid's radius, its age from 0 to 1, and the species."""
    if not len(marks.id):
        return []
    x, y, body = locate(marks.position).T
    body = body * np.take(sizes, marks.species)
    rows = np.flatnonzero((body > 0) & (x >= 0) & (x < surface.width) & (y >= 0) & (y < surface.height))
    # Choosing by id means that the same boids keep their marks from frame to frame.
    rows = rows[marks.id[rows] % (1 << (len(rows) // MOST_MARKS).bit_length()) == 0][-2 * MOST_MARKS :]
    age = np.clip((now - marks.tick[rows]) / ticks, 0, 1)
    table: list[list[float]] = np.column_stack([x[rows], y[rows], body[rows], age, marks.species[rows]]).tolist()
    return table
