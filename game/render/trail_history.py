"""Remembers where the boids have lately been. It is kept by a view, and is no part of the simulated state."""

import math

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import TICKS_PER_SECOND, Indices, Scalars
from game.sim.entities import Portal
from game.sim.model.state import State

SLOTS = 13
SPARE = 0.25  # room for newcomers, as a share of the boids
BLOCK = 16  # ids that are checked together


def vanished(before: Indices, after: Indices) -> NDArray[np.intp]:
    """The rows of `before` whose ids are not in `after`. Both rise, and new ids are above all the old.

    Few go in a tick, so the survivors are counted block by block, and only a block that is short is searched.
    """
    if before is after or not len(before) or not len(after):
        return np.arange(0 if before is after else len(before))
    starts = np.arange(0, len(before), BLOCK)
    kept = np.diff(np.searchsorted(after, np.append(before[starts], before[-1] + 1).astype(after.dtype)))
    rows = (starts[kept < BLOCK, None] + np.arange(BLOCK)).ravel()
    ids = before[rows := rows[rows < len(before)]]
    gone: NDArray[np.intp] = rows[after.take(np.searchsorted(after, ids), mode="clip") != ids]
    return gone


class Trails:
    """A ring of samples in world units, taken at every tick that is a multiple of `stride`.

    Samples may lie across a seam from one another, or just outside the world: join them the short way.
    A boid keeps its column of `points` while others come and go, so that a birth or a death moves no samples.
    """

    def __init__(self) -> None:
        self.points: Scalars = np.zeros((SLOTS, 2, 0), np.float32)  # (slots, dimensions, columns)
        self.columns: Indices = np.zeros(0, np.int32)  # by row
        self.stride = 1
        self.length = 0  # in ticks; less at the start of a run, when there is no past
        self._state: State | None = None
        self._tick = 0
        self._ids: Indices = np.zeros(0, np.int32)
        self._position: Scalars = self.points[0]  # (dimensions, rows) at `_tick`
        self._step: Scalars = self.points[0]

    def recent(self) -> tuple[Indices, Scalars]:
        """The slots from newest to oldest, and their ages in ticks. All are older than the present tick."""
        marks = (self._tick - 1) // self.stride - np.arange(SLOTS, dtype=np.int32)
        return marks % SLOTS, (self._tick - marks * self.stride).astype(np.float32)

    def sample(self, slot: int) -> Scalars:
        """(dimensions, rows): where the boids were."""
        points: Scalars = self.points[slot]
        return points if self._is_packed else points.take(self.columns, axis=1)

    @property
    def _is_packed(self) -> bool:
        return len(self.columns) == int(self.points.shape[2])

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
            known = len(boids) if same_boids else self._match_rows(state)
            self._fill_in(state, passed, known)
            if state.family(Portal):
                self._cut_jumps(state, passed, known)
        else:
            self._estimate(state)
        self._ids, self._position, self._step = boids.id, boids.position.T.copy(), boids.step.T.copy()

    def _match_rows(self, state: State) -> int:
        """Follow the boids to their new rows, and start the trails of the newcomers. Return how many came before."""
        if len(gone := vanished(self._ids, state.boids.id)):
            rows = np.delete(np.arange(len(self._ids)), gone)
            self.columns = self.columns.take(rows)
            self._position, self._step = self._position.take(rows, axis=1), self._step.take(rows, axis=1)
        known, count = len(self.columns), len(state.boids)
        free = int(self.columns[-1]) + 1 if known else 0
        if free + count - known > self.points.shape[2]:
            roomier = np.empty((*self.points.shape[:2], count + int(SPARE * count)), np.float32)
            roomier[:, :, :known] = self.points.take(self.columns, axis=2)
            self.points, self.columns, free = roomier, np.arange(known, dtype=np.int32), known
        self.points[:, :, free : free + count - known] = state.boids.position.T[:, known:]
        self.columns = np.concatenate([self.columns, np.arange(free, free + count - known, dtype=np.int32)])
        return known

    def _fill_in(self, state: State, passed: int, known: int) -> None:
        """Take the samples that fell due since the last look, on the cubic that fits both ends and both steps."""
        position, step = state.boids.position.T[:, :known], state.boids.step.T[:, :known]
        columns = slice(known) if self._is_packed else self.columns[:known].astype(np.intp)
        for slot, age in zip(*self.recent(), strict=True):
            if age > passed:
                break
            sample = self._position
            if age < passed:
                t = float(age) / passed
                back = state.space.offset(position.T, self._position.T).T
                swerve = passed * t * (1 - t) * (t * self._step - (1 - t) * step)
                sample = position + t * t * (3 - 2 * t) * back + swerve
            for axis, values in zip(self.points[slot], sample, strict=True):
                axis[columns] = values

    def _cut_jumps(self, state: State, passed: int, known: int) -> None:
        """A boid that has come out of a portal starts a new trail, or the old one would streak across the world."""
        position = state.boids.position[:known]
        flown = 2 * passed / TICKS_PER_SECOND * max(float(state.boids.speed.max(initial=0)), 0.1)
        rows = np.flatnonzero(np.hypot(*state.space.offset(position, self._position.T).T) > flown)
        self.points[:, :, self.columns[rows]] = position[rows].T

    def _estimate(self, state: State) -> None:
        """With no past to go by, as after a seek, run each boid backward out of the turn that it is making."""
        boids = state.boids
        step, turn = boids.step.T, (boids.intended_direction - boids.direction).T * boids.speed / TICKS_PER_SECOND
        turn = turn * np.minimum(0.3 * state.trait("agility"), 0.04)
        self.points, self.columns = np.empty((SLOTS, *step.shape), np.float32), np.arange(len(boids), dtype=np.int32)
        for slot, age in zip(*self.recent(), strict=True):
            self.points[slot] = boids.position.T - age * step + age * age / (2 + age / 12) * turn
