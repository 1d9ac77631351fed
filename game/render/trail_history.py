"""Remembers where the boids have lately been. It is kept by a view, and is no part of the simulated state."""

import math

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import TICKS_PER_SECOND, Indices, Scalars
from game.sim.model.state import State

SLOTS = 13


class Trails:
    """A ring of samples in world units, taken at every tick that is a multiple of `stride`.

    Samples may lie across a seam from one another, or just outside the world: join them the short way.
    """

    def __init__(self) -> None:
        self.points: Scalars = np.zeros((SLOTS, 2, 0), np.float32)  # (slots, dimensions, boids)
        self.stride = 1
        self.length = 0  # in ticks; less at the start of a run, when there is no past
        self._state: State | None = None
        self._tick = 0
        self._ids: Indices = np.zeros(0, np.int32)
        self._position: Scalars = self.points[0]  # (dimensions, boids) at `_tick`
        self._step: Scalars = self.points[0]

    def recent(self) -> tuple[Indices, Scalars]:
        """The slots from newest to oldest, and their ages in ticks. All are older than the present tick."""
        marks = (self._tick - 1) // self.stride - np.arange(SLOTS, dtype=np.int32)
        return marks % SLOTS, (self._tick - marks * self.stride).astype(np.float32)

    def watch(self, state: State, seconds: float) -> None:
        """Catch up with a state, for trails that are `seconds` long."""
        boids, stride = state.boids, math.ceil(seconds * TICKS_PER_SECOND / (SLOTS - 1))
        passed = state.tick - self._tick
        continues = state is self._state and stride == self.stride and 0 <= passed <= SLOTS * stride
        same_boids = boids.id is self._ids
        self.length = min(round(seconds * TICKS_PER_SECOND), state.tick)
        if continues and same_boids and not passed:
            return
        self._state, self._tick, self.stride = state, state.tick, stride
        if continues and len(self._ids):
            newcomers = None if same_boids else self._match_rows(boids.id)
            self._fill_in(state, passed)
            if newcomers is not None:
                self.points[:, :, newcomers] = boids.position.T[:, newcomers]
        else:
            self._estimate(state)
        self._ids, self._position, self._step = boids.id, boids.position.T.copy(), boids.step.T.copy()

    def _match_rows(self, ids: Indices) -> NDArray[np.intp]:
        """Follow the boids to their new rows after some were added or erased, and return the rows of the new ones."""
        rows = np.minimum(np.searchsorted(self._ids, ids), len(self._ids) - 1)
        self.points, self._position, self._step = (
            a.take(rows, axis=-1) for a in (self.points, self._position, self._step)
        )
        return np.flatnonzero(self._ids[rows] != ids)

    def _fill_in(self, state: State, passed: int) -> None:
        """Take the samples that fell due since the last look, on the cubic that fits both ends and both steps."""
        position, step = state.boids.position.T, state.boids.step.T
        for slot, age in zip(*self.recent(), strict=True):
            if age == passed:
                self.points[slot] = self._position
            elif age < passed:
                t = float(age) / passed
                back = state.space.offset(position.T, self._position.T).T
                swerve = passed * t * (1 - t) * (t * self._step - (1 - t) * step)
                self.points[slot] = position + t * t * (3 - 2 * t) * back + swerve

    def _estimate(self, state: State) -> None:
        """With no past to go by, as after a seek, run each boid backward out of the turn that it is making."""
        boids = state.boids
        step, turn = boids.step.T, (boids.intended_direction - boids.direction).T * boids.speed / TICKS_PER_SECOND
        turn = turn * np.minimum(0.3 * state.trait("agility"), 0.04)
        self.points = np.empty((SLOTS, *step.shape), np.float32)
        for slot, age in zip(*self.recent(), strict=True):
            self.points[slot] = boids.position.T - age * step + age * age / (2 + age / 12) * turn
