"""The bug problem as scripts see it: a run that can be stepped, finished and wound back."""

import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.pursuit.course import Course, PursuitSettings, on_canvas, read_start
from game.pursuit.theory import Theory
from game.sim.base.errors import InputError, brief


class Pursuit:
    """Bugs on the corners of a regular polygon, each walking toward the next one counter-clockwise.

    Lengths are in units of an 800 × 800 canvas with (0, 0) at the top left. The polygon's radius is 360.
    Without `bugs` there is one bug on every corner. With `ahead=k`, each bug chases the k-th bug ahead of it.
    `start` places the bugs freely, with an (x, y) on the canvas for each.

    >>> chase = Pursuit(sides=10, bugs=5, step=10)
    >>> chase.run()
    >>> chase.steps, chase.finished
    (64, True)

    Calculus says that each of four bugs on a square walks the length of one side. Small steps come close to that:

    >>> square = Pursuit(sides=4, step=1)
    >>> square.run()
    >>> round(square.theory_length), square.path_length
    (509, 512.0)

    A run can be wound back:

    >>> square.seek(10)
    >>> square.paths.shape  # the start and ten steps, four bugs, x and y
    (11, 4, 2)
    """

    def __init__(
        self,
        sides: int = PursuitSettings.sides,
        bugs: int | None = None,
        step: int = PursuitSettings.step,
        *,
        ahead: int = PursuitSettings.ahead,
        start: ArrayLike | None = None,
    ) -> None:
        settings = PursuitSettings(sides, sides if bugs is None else bugs, step, ahead)
        self._course = Course(settings, None if start is None else read_start(start, settings.bugs))
        self._steps = 0

    def __repr__(self) -> str:
        inputs = ", ".join(f"{name}={value}" for name, value in self._course.settings.values().items())
        return f"<Pursuit {inputs}, after {self._steps} steps>"

    def advance(self) -> None:
        """Move every bug one step, all at the same instant. After the end this does nothing."""
        self._steps = min(self._steps + 1, self._course.last_step)

    def run(self) -> None:
        """Go on to the end."""
        self._steps = self._course.last_step

    def seek(self, steps: int) -> None:
        """Go back or forward to the moment after this many steps."""
        last = self._course.last_step
        if isinstance(steps, bool) or not isinstance(steps, numbers.Integral) or not 0 <= steps <= last:
            raise InputError(f"steps must be a whole number from 0 to {last}, not {brief(steps)}.")
        self._steps = int(steps)

    @property
    def steps(self) -> int:
        """How many steps have been taken."""
        return self._steps

    @property
    def finished(self) -> bool:
        """Whether the run is over: it has `closed`, or reached the limit of 10,000 steps."""
        return self._steps == self._course.last_step

    @property
    def closed(self) -> bool:
        """Whether every bug is within one and a half steps of the bug that it chases."""
        return self.finished and self._course.closes

    @property
    def positions(self) -> NDArray[np.float64]:
        """A copy of where the bugs are, shaped (bugs, 2)."""
        return on_canvas(self._course.points[self._steps])

    @property
    def paths(self) -> NDArray[np.float64]:
        """A copy of where the bugs have been, shaped (steps + 1, bugs, 2)."""
        return on_canvas(self._course.points[: self._steps + 1])

    @property
    def path_length(self) -> float:
        """How far a bug has walked."""
        return self._course.walked(self._steps)

    @property
    def gap(self) -> float:
        """The largest distance from any bug to its target."""
        return self._course.gap(self._steps)

    @property
    def turns(self) -> float:
        """How many times the bugs have gone round the centre, counter-clockwise."""
        return self._course.turns(self._steps)

    @property
    def theory_length(self) -> float | None:
        """The length of the whole path if steps were infinitely small, or None from a free `start`."""
        theory = Theory.of(self._course)
        return theory.length() if theory else None
