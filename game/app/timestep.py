"""Turns real time into whole ticks, with the accumulator of Glenn Fiedler's "Fix Your Timestep!" (2004).

Each frame adds its length to the accumulator, and each tick takes one tick's length out. The fraction of a tick that is
left over is carried to the next frame.
"""

import time
from collections.abc import Callable

from game.sim.base.units import TICKS_PER_SECOND

LONGEST_STALL = 0.25  # seconds; a longer stall, as when a title bar is held, is not made up for
TICK_BUDGET = 0.04  # seconds of ticking in one frame, so that input is still answered promptly
_SLACK = 1e-6  # ticks; lets 144 frames of 1/144 s add up to a whole second despite rounding


class Timestep:
    """Runs the ticks that are due. When they take too long it drops the backlog, so the game slows down evenly."""

    def __init__(self, budget: float = TICK_BUDGET, clock: Callable[[], float] = time.perf_counter) -> None:
        self.overloaded = False
        self._budget = budget
        self._clock = clock
        self._owed = 1 - 2 * _SLACK  # the accumulator, in ticks; just under one, so the newest state is drawn first
        self._strain = 0.0  # a moving average: the fraction of the last second or so in which ticks were dropped

    @property
    def blend(self) -> float:
        """How far to draw from the state before the last tick (0) to the state after it (1)."""
        return max(self._owed, 0.0)

    def hold(self) -> None:
        """Stop time on the newest state, as when paused. No ticks are due afterwards."""
        self._owed = 1 - 2 * _SLACK
        self._strain = 0.0
        self.overloaded = False

    def run(self, seconds: float, speed: float, tick: Callable[[], bool]) -> None:
        """Let `seconds` pass at `speed`. `tick` runs one tick, and returns whether another may follow it."""
        self._owed += min(seconds, LONGEST_STALL) * speed * TICKS_PER_SECOND
        dropped = seconds > LONGEST_STALL
        start = self._clock()
        done = 0
        while self._owed >= 1 - _SLACK:
            # Would one more tick, at the average cost so far, go over the budget?
            if done and (self._clock() - start) * (done + 1) / done > self._budget:
                self._owed = 1 - 2 * _SLACK
                dropped = True
                break
            self._owed -= 1
            done += 1
            if not tick():
                self.hold()
                return
        self._strain += (dropped - self._strain) * min(seconds, 0.1)
        self.overloaded = self._strain > (0.15 if self.overloaded else 0.4)
