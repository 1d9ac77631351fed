"""Turns real time into whole ticks."""

import time
from collections.abc import Callable

TICKS_PER_SECOND = 60
LONGEST_FRAME = 0.25  # seconds; a longer stall, as when a title bar is held, is not made up for
TICK_BUDGET = 0.04  # seconds of ticking in one frame, so that input is still answered promptly
_SLACK = 1e-6  # ticks; lets 144 frames of 1/144 s add up to a whole second despite rounding


class Timestep:
    """Runs the ticks that are due. When they take too long it drops the backlog, so the game slows down evenly."""

    def __init__(self, budget: float = TICK_BUDGET, clock: Callable[[], float] = time.perf_counter) -> None:
        self.overloaded = False
        self._budget = budget
        self._clock = clock
        self._owed = 1 - 2 * _SLACK  # ticks; just under one, so that a world is first drawn as it stands
        self._strain = 0.0  # the share of the last second or so in which ticks were dropped

    @property
    def blend(self) -> float:
        """How far to draw from the state before the last tick (0) to the state after it (1)."""
        return max(self._owed, 0.0)

    def hold(self) -> None:
        """Stand still on the newest state, as when paused."""
        self._owed, self._strain, self.overloaded = 1 - 2 * _SLACK, 0.0, False

    def run(self, seconds: float, speed: float, tick: Callable[[], bool]) -> None:
        """Let `seconds` pass at `speed`. `tick` runs one tick, and returns whether another may follow it."""
        self._owed += min(seconds, LONGEST_FRAME) * speed * TICKS_PER_SECOND
        dropped = seconds > LONGEST_FRAME
        start, done = self._clock(), 0
        while self._owed >= 1 - _SLACK:
            if done and (self._clock() - start) * (done + 1) / done > self._budget:
                self._owed, dropped = 1 - 2 * _SLACK, True
                break
            self._owed -= 1
            done += 1
            if not tick():
                self.hold()
                return
        self._strain += (dropped - self._strain) * min(seconds, 0.1)
        self.overloaded = self._strain > (0.15 if self.overloaded else 0.4)
