"""Remembers where the boids have recently been. A view keeps this history, and it is no part of the simulated state."""

import math

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import TICKS_PER_SECOND, Indices, Scalars
from game.sim.entities import Portal
from game.sim.model.state import State

TRAIL_SAMPLES = 13
SPARE = 0.25  # room for new boids, as a share of the boids
ID_BLOCK = 16  # ids that are checked together


def vanished(before: Indices, after: Indices) -> NDArray[np.intp]:
    """The rows of `before` whose ids are not in `after`. Both are sorted, and new ids are higher than all old ones.

    Few boids go in one tick. So the survivors are counted in blocks, and only a block that has lost some is searched.
    """
    if before is after or not len(before) or not len(after):
        return np.arange(0 if before is after else len(before))
    starts = np.arange(0, len(before), ID_BLOCK)
    kept = np.diff(np.searchsorted(after, np.append(before[starts], before[-1] + 1).astype(after.dtype)))
    rows = (starts[kept < ID_BLOCK, None] + np.arange(ID_BLOCK)).ravel()
    ids = before[rows := rows[rows < len(before)]]
    gone: NDArray[np.intp] = rows[after.take(np.searchsorted(after, ids), mode="clip") != ids]
    return gone


class Trails:
    """A ring buffer of the boids' positions, sampled at every tick that is a multiple of `stride`.

    Samples may lie across a seam from one another, or just outside the world: join them the short way. A boid keeps its
    column of `points` while others come and go, so that a birth or a death moves no samples.
    """

    def __init__(self) -> None:
        self.points: Scalars = np.zeros((TRAIL_SAMPLES, 2, 0), np.float32)  # (slots, dimensions, columns)
        self.columns: Indices = np.zeros(0, np.int32)  # each boid's column in `points`
        self.stride = 1
        self.length = 0  # in ticks; less at the start of a run, when there is no past
        self._state: State | None = None
        self._tick = 0
        self._ids: Indices = np.zeros(0, np.int32)
        self._position: Scalars = self.points[0]  # (dimensions, rows) at `_tick`
        self._step: Scalars = self.points[0]

    def recent(self) -> tuple[Indices, Scalars]:
        """The slots from newest to oldest, and their ages in ticks. All are older than the present tick."""
        marks = (self._tick - 1) // self.stride - np.arange(TRAIL_SAMPLES, dtype=np.int32)
        return marks % TRAIL_SAMPLES, (self._tick - marks * self.stride).astype(np.float32)

    def sample(self, slot: int) -> Scalars:
        """The boids' positions in one slot of the buffer, as (dimensions, rows)."""
        points: Scalars = self.points[slot]
        return points if self._is_packed else points.take(self.columns, axis=1)

    @property
    def _is_packed(self) -> bool:
        return len(self.columns) == int(self.points.shape[2])

    def watch(self, state: State, seconds: float) -> None:
        """Catch up with a state, for trails that are `seconds` long."""
        boids = state.boids
        stride = math.ceil(seconds * TICKS_PER_SECOND / (TRAIL_SAMPLES - 1))
        passed = state.tick - self._tick
        continues = state is self._state and stride == self.stride and 0 <= passed <= TRAIL_SAMPLES * stride
        same_boids = boids.id is self._ids
        self.length = min(round(seconds * TICKS_PER_SECOND), state.tick)
        if continues and same_boids and not passed:
            return
        self._state = state
        self._tick = state.tick
        self.stride = stride
        if continues and len(self._ids):
            known = len(boids) if same_boids else self._match_rows(state)
            self._fill_in(state, passed, known)
            if state.family(Portal):
                self._cut_jumps(state, passed, known)
        else:
            self._estimate(state)
        self._ids = boids.id
        self._position = boids.position.T.copy()
        self._step = boids.step.T.copy()

    def _match_rows(self, state: State) -> int:
        """Follow the boids to their new rows, and start trails for new boids. Return how many boids are not new."""
        if len(gone := vanished(self._ids, state.boids.id)):
            rows = np.delete(np.arange(len(self._ids)), gone)
            self.columns = self.columns.take(rows)
            self._position = self._position.take(rows, axis=1)
            self._step = self._step.take(rows, axis=1)
        known = len(self.columns)
        count = len(state.boids)
        free = int(self.columns[-1]) + 1 if known else 0
        if free + count - known > self.points.shape[2]:
            roomier = np.empty((*self.points.shape[:2], count + int(SPARE * count)), np.float32)
            roomier[:, :, :known] = self.points.take(self.columns, axis=2)
            self.points = roomier
            self.columns = np.arange(known, dtype=np.int32)
            free = known
        self.points[:, :, free : free + count - known] = state.boids.position.T[:, known:]
        self.columns = np.concatenate([self.columns, np.arange(free, free + count - known, dtype=np.int32)])
        return known

    def _fill_in(self, state: State, passed: int, known: int) -> None:
        """Fill in the samples for the ticks since the last call, by cubic Hermite interpolation."""
        position = state.boids.position.T[:, :known]
        step = state.boids.step.T[:, :known]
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
        """Restart the trail of each boid that has come out of a portal, or it would streak across the world."""
        position = state.boids.position[:known]
        flown = 2 * passed / TICKS_PER_SECOND * max(float(state.boids.speed.max(initial=0)), 0.1)
        rows = np.flatnonzero(np.hypot(*state.space.offset(position, self._position.T).T) > flown)
        self.points[:, :, self.columns[rows]] = position[rows].T

    def _estimate(self, state: State) -> None:
        """Guess the trails when there is no history, as after a seek: fly each boid backward along its present turn."""
        boids = state.boids
        step = boids.step.T
        turn = (boids.intended_direction - boids.direction).T * boids.speed / TICKS_PER_SECOND
        turn = turn * np.minimum(0.3 * state.trait("agility"), 0.04)
        self.points = np.empty((TRAIL_SAMPLES, *step.shape), np.float32)
        self.columns = np.arange(len(boids), dtype=np.int32)
        for slot, age in zip(*self.recent(), strict=True):
            self.points[slot] = boids.position.T - age * step + age * age / (2 + age / 12) * turn
