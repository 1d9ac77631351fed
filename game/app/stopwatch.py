"""Measures how long each part of a frame takes, for the `bench` command."""

import time
from typing import Literal, NamedTuple


class Timing(NamedTuple):
    """The seconds that one frame spent on each job."""

    tick: float
    draw: float
    ui: float


class Stopwatch:
    """Times one frame. It starts when it is made."""

    def __init__(self) -> None:
        self._seconds = {"tick": 0.0, "draw": 0.0, "ui": 0.0}
        self._lap_start = time.perf_counter()

    def lap(self, job: Literal["tick", "draw", "ui"]) -> Timing:
        """Add the time since the last lap to this job, and return the totals so far."""
        now = time.perf_counter()
        self._seconds[job] += now - self._lap_start
        self._lap_start = now
        return Timing(**self._seconds)
