"""Marks births and deaths. The dead leave no trace in the state, so a view finds them by the ids that have gone."""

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

Spots = NDArray[np.float64]  # (n, 3): pixels across and down, and a boid's radius there, which is 0 if it is unseen


class Marks(NamedTuple):
    """One row for each birth or death."""

    id: Indices
    species: Indices
    position: Vectors
    tick: NDArray[np.float64]

    def only(self, rows: NDArray[np.bool_]) -> "Marks":
        return Marks._make(column[rows] for column in self)

    def joined(self, others: "Marks") -> "Marks":
        return Marks._make(np.concatenate([self[k], others[k]]) for k in range(len(self)))


def _marks_of(boids: Population, rows: NDArray[np.intp], tick: NDArray[np.float64]) -> Marks:
    return Marks(boids.id[rows], boids.species[rows], boids.position[rows], tick)


def births(state: State) -> Marks:
    """The boids that were lately born to a parent."""
    boids, ages = state.boids, state.boids.column(AGE)
    rows = np.flatnonzero((ages < BIRTH_TICKS) & (boids.column(GENERATION) > 0))
    return _marks_of(boids, rows, state.tick - ages[rows].astype(float))


class LifeMarks:
    """Kept by a view. Only boids that go while time passes have died: a seek or an edit leaves no marks."""

    def __init__(self) -> None:
        self.deaths: Marks | None = None
        self._state: State | None = None
        self._seen: Marks | None = None  # all the boids, as they were at the last look
        self._tick = self._species = self._applied = 0

    def watch(self, state: State, timeline: Timeline) -> None:
        """Note which boids have died since the last call. The timeline tells whether the player erased any."""
        since, self._applied = self._applied, timeline.applied
        if not any(each.lives for each in state.species):
            self.deaths = self._state = self._seen = None
            return
        boids, seen, passed = state.boids, self._seen, state.tick - self._tick
        continues = state is self._state and len(state.species) == self._species and 0 <= passed < DEATH_TICKS
        erased = continues and any(isinstance(each.command, _ERASING) for each in timeline.log[since : self._applied])
        if not continues:
            self.deaths = None
        elif passed and seen and not erased:
            rows = vanished(seen.id, boids.id)
            fresh = Marks(seen.id[rows], seen.species[rows], seen.position[rows], np.full(len(rows), float(state.tick)))
            if self.deaths:
                lasting = self.deaths.only(self.deaths.tick > state.tick - DEATH_TICKS)
                fresh = lasting.joined(fresh)
            self.deaths = fresh
        self._state, self._tick, self._species = state, state.tick, len(state.species)
        self._seen = Marks(boids.id, boids.species.copy(), boids.position.copy(order="F"), np.zeros(0))

    def draw(
        self, surface: pygame.Surface, locate: Callable[[Vectors], Spots], blend: float, calm: bool, colour_blind: bool
    ) -> None:
        """A pale ring closes on each newborn, and a cross fades where one has died. Calm ones only fade."""
        if (state := self._state) is None:
            return
        ink, now, strength = Strokes(), state.tick - (1 - blend), 0.4 if calm else 0.9
        colours = [species_colour(state.species, k, colour_blind) for k in range(len(state.species))]
        pale = [mix(colour, TEXT, 0.65) for colour in colours]
        for x, y, body, age, species in _in_view(surface, births(state), locate, now, BIRTH_TICKS):
            radius = body * (1.5 if calm else 1 + 1.1 * (1 - age) ** 2)
            ink.ring((x, y), radius, _width(body), pale[int(species)], 0.8 * strength * (1 - age))
        for x, y, body, age, species in _in_view(surface, self.deaths, locate, now, DEATH_TICKS) if self.deaths else ():
            arm = max(body, 3) * (0.6 if calm else 0.55 + 0.3 * age)
            for rise in (arm, -arm):
                ends = (x - arm, y - rise), (x + arm, y + rise)
                ink.line(*ends, 1.3 * _width(body), colours[int(species)], strength * (1 - age))
        ink.paint(surface)


def _width(body: float) -> float:
    return min(max(body / 6, 1), 3)


def _in_view(
    surface: pygame.Surface, marks: Marks, locate: Callable[[Vectors], Spots], now: float, ticks: int
) -> list[list[float]]:
    """A few of the marks that can be seen: x, y, a boid's radius, the share of its time gone, and the species."""
    if not len(marks.id):
        return []
    x, y, body = locate(marks.position).T
    rows = np.flatnonzero((body > 0) & (x >= 0) & (x < surface.width) & (y >= 0) & (y < surface.height))
    # Chosen by id, the same boids keep their marks from frame to frame.
    rows = rows[marks.id[rows] % (1 << (len(rows) // MOST_MARKS).bit_length()) == 0][-2 * MOST_MARKS :]
    age = np.clip((now - marks.tick[rows]) / ticks, 0, 1)
    table: list[list[float]] = np.column_stack([x[rows], y[rows], body[rows], age, marks.species[rows]]).tolist()
    return table
