"""The bug problem: its inputs, and the path of every bug that follows from them.

Bugs stand on the corners of a regular polygon, and each walks straight toward the next. This is known as cyclic
pursuit, or the mice problem. `_walk` computes the paths with steps of a fixed length (Euler's method).

A point is a complex number, in canvas units from the polygon's centre: real is right, imaginary is down the screen.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Settings, setting

Points: TypeAlias = NDArray[np.complex128]

CANVAS = 800.0  # the side of the square canvas, in its own units, whatever the size of the window
RADIUS = 360.0  # from the polygon's centre to a corner
MEETING_STEPS = 1.5  # the run ends when every bug is within this many steps of the bug that it chases
STEP_LIMIT = 10_000  # ends a run whose bugs never meet; the longest run from the corners takes 6,110 steps


def bug_counts(sides: int) -> list[int]:
    """The numbers of bugs that can stand evenly spaced on the corners."""
    return [count for count in range(2, sides + 1) if sides % count == 0]


def why_one_count(sides: int) -> str:
    """If `sides` is prime, a sentence that explains why only one number of bugs fits. Otherwise an empty string."""
    prime = bug_counts(sides) == [sides]
    return f"{sides} is prime, so only {sides} bugs can stand evenly spaced on its corners." if prime else ""


@dataclass(frozen=True)
class PursuitSettings(Settings):
    """The inputs of one run of the bug problem."""

    sides: int = setting(6, "How many sides the polygon has.", 3, 50)
    bugs: int = setting(6, "How many bugs start, evenly spaced on the corners: a factor of sides.", 2, 50)
    step: int = setting(2, "How far a bug walks in one step. The polygon's radius is 360.", 1, 10)
    ahead: int = setting(1, "Each bug chases the one this many places ahead, counter-clockwise.", 1, 49)

    def __post_init__(self) -> None:
        """Check each value, and then how they fit together."""
        counts = bug_counts(int(self.declared()["sides"].check(self.sides)))
        try:
            fits = self.declared()["bugs"].check(self.bugs) in counts
        except InputError:
            fits = False  # the message below lists the valid counts, which helps more than the declared range
        if not fits:
            raise InputError(
                f"bugs must be a factor of the {self.sides} sides, 2 or more, not {brief(self.bugs)}. "
                f"Valid counts: {', '.join(map(str, counts))}. {why_one_count(counts[-1])}".rstrip()
            )
        super().__post_init__()
        if self.ahead >= self.bugs:
            raise InputError(f"ahead must be from 1 to {self.bugs - 1} with {self.bugs} bugs, not {self.ahead}.")

    def fitted(self, values: Mapping[str, int]) -> Self:
        """A copy with `values` applied, in which `bugs` and `ahead` are moved to the nearest valid numbers."""
        wanted = {"sides": self.sides, "bugs": self.bugs, "ahead": self.ahead, **values}
        bugs = min(reversed(bug_counts(wanted["sides"])), key=lambda count: abs(count - wanted["bugs"]))
        return self.changed({**wanted, "bugs": bugs, "ahead": min(wanted["ahead"], bugs - 1)})

    @property
    def corners(self) -> Points:
        """The polygon's corners, counter-clockwise on screen from the right end of its level bottom side."""
        angles = np.pi / 2 - np.pi * (2 * np.arange(self.sides) + 1) / self.sides
        return np.asarray(RADIUS * np.exp(1j * angles))

    @property
    def targets(self) -> NDArray[np.intp]:
        """For each bug, the index of the bug that it chases."""
        return (np.arange(self.bugs) + self.ahead) % self.bugs


class StepVectors(NamedTuple):
    """The three vectors from which one bug works out one step. All are zero if the bug stands on its target."""

    offset: complex  # from the bug to its target
    unit: complex  # the offset, scaled to a length of 1
    step: complex  # the unit vector, scaled to the length of a step


class Course:
    """Every position of every bug in one run, computed once and never changed.

    Playing, stepping back and scrubbing only choose a row of `points`, so none of them can disturb the result.
    """

    def __init__(self, settings: PursuitSettings, start: Points | None = None) -> None:
        self.settings = settings
        self.regular = start is None  # whether the bugs start evenly spaced on the corners
        if start is None:
            start = settings.corners[:: settings.sides // settings.bugs]
        self.points = _walk(start, settings.targets, settings.step)  # (last_step + 1, bugs)
        self.points.flags.writeable = False
        self.last_step = len(self.points) - 1
        self.closes = self.gap(self.last_step) <= MEETING_STEPS * settings.step  # whether the bugs meet

    def places(self, progress: float) -> Points:
        """Where the bugs are after `progress` steps. A fraction gives a place between two steps."""
        steps = int(progress)
        here, there = self.points[steps], self.points[min(steps + 1, self.last_step)]
        return np.asarray(here + (there - here) * (progress - steps))

    def move(self, steps: int, bug: int) -> StepVectors:
        """The step that a bug takes next, or would take if the run went on."""
        offset = complex(self.points[steps, self.settings.targets[bug]] - self.points[steps, bug])
        unit = offset / abs(offset) if offset else 0j
        return StepVectors(offset, unit, unit * self.settings.step)

    def gap(self, steps: int) -> float:
        """The largest distance from any bug to its target, after this many steps."""
        here = self.points[steps]
        return float(np.abs(here[self.settings.targets] - here).max())

    def radius(self, steps: int) -> float:
        """The bugs' mean distance from the middle of their group."""
        here = self.points[steps]
        return float(np.abs(here - here.mean()).mean())

    def walked(self, steps: int) -> float:
        """The distance that a bug walks in this many steps, unless it ever waits because it stands on its target."""
        return float(steps * self.settings.step)

    def turns(self, steps: int) -> float:
        """How many times the bugs have circled the middle of their group, on average. Counter-clockwise is positive."""
        return float(self._turns[steps])

    @cached_property
    def swerves(self) -> NDArray[np.float64]:
        """For each step but the first, the largest change in any bug's step vector since the step before."""
        return np.asarray(np.abs(np.diff(self.points, n=2, axis=0)).max(axis=1))

    @cached_property
    def _turns(self) -> NDArray[np.float64]:
        spokes = self.points - self.points.mean(axis=1, keepdims=True)
        sweeps = spokes[:-1] * spokes[1:].conj()  # the angle of this product is the angle between the two spokes
        # With only two bugs, each walks straight onto or through the centre. That angle must not count as a turn.
        angles = np.where(np.abs(sweeps.imag) > 1e-9, np.angle(sweeps), 0.0)
        return np.concatenate([[0.0], angles.mean(axis=1).cumsum() / (2 * np.pi)])


def _walk(start: Points, targets: NDArray[np.intp], step: int) -> Points:
    """Move all the bugs at once, step after step, until they meet or `STEP_LIMIT` is reached. Returns a row a step."""
    rows = [start]
    while len(rows) <= STEP_LIMIT:
        here = rows[-1]
        offsets = here[targets] - here
        gaps = np.abs(offsets)
        if gaps[gaps.argmax()] <= MEETING_STEPS * step:  # on so few numbers, several times quicker than max()
            break
        # A bug that stands on its target has a zero offset, and so stays where it is.
        rows.append(here + offsets * (step / np.maximum(gaps, 1e-300)))
    return np.array(rows)


def on_canvas(points: Points) -> NDArray[np.float64]:
    """Points as (x, y) from the canvas's top left corner, along a new last axis."""
    return np.stack([points.real, points.imag], axis=-1) + CANVAS / 2


def read_start(start: ArrayLike, bugs: int) -> Points:
    """Check a user's starting places (x, y) on the canvas, and turn them into points measured from the centre."""
    refusal = InputError(f"start must be {bugs} pairs (x, y), one for each bug, of numbers from 0 to {CANVAS:g}.")
    try:
        places = np.asarray(start)
    except (TypeError, ValueError):
        raise refusal from None
    if places.shape != (bugs, 2) or places.dtype.kind not in "iuf" or not ((places >= 0) & (places <= CANVAS)).all():
        raise refusal
    x, y = places.astype(np.float64).T - CANVAS / 2
    return np.asarray(x + 1j * y)
