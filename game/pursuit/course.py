"""The bug problem's inputs, and the whole course that follows from them.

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

CANVAS = 800.0  # the side of the logical square, whatever the window
RADIUS = 360.0  # from the polygon's centre to a corner
REACH = 1.5  # in steps: the run ends when every bug is this near to the one it chases
STEP_LIMIT = 10_000  # ends a free-play run that never closes; the longest regular one takes 6,110


def bug_counts(sides: int) -> list[int]:
    """The numbers of bugs that can stand evenly spaced on the corners."""
    return [count for count in range(2, sides + 1) if sides % count == 0]


def why_one_count(sides: int) -> str:
    """Why a prime number of sides leaves no choice of bugs. It is empty for any other number."""
    prime = bug_counts(sides) == [sides]
    return f"{sides} is prime, so only {sides} bugs can stand evenly spaced on its corners." if prime else ""


@dataclass(frozen=True)
class PursuitSettings(Settings):
    """What defines a run."""

    sides: int = setting(6, "How many sides the polygon has.", 3, 50, live=False)
    bugs: int = setting(6, "How many bugs start, evenly spaced on the corners: a factor of sides.", 2, 50, live=False)
    step: int = setting(2, "How far a bug walks in one step. The polygon's radius is 360.", 1, 10, live=False)
    ahead: int = setting(1, "Each bug chases the one this many places ahead, counter-clockwise.", 1, 49, live=False)

    def __post_init__(self) -> None:
        """Check each value, and then how they fit together."""
        counts = bug_counts(int(self.declared()["sides"].check(self.sides)))
        try:
            fits = self.declared()["bugs"].check(self.bugs) in counts
        except InputError:
            fits = False  # the valid counts say more than the declared range does
        if not fits:
            raise InputError(
                f"bugs must be a factor of the {self.sides} sides, 2 or more, not {brief(self.bugs)}. "
                f"Valid counts: {', '.join(map(str, counts))}. {why_one_count(counts[-1])}".rstrip()
            )
        super().__post_init__()
        if self.ahead >= self.bugs:
            raise InputError(f"ahead must be from 1 to {self.bugs - 1} with {self.bugs} bugs, not {self.ahead}.")

    def fitted(self, values: Mapping[str, int]) -> Self:
        """A copy with these values, in which `bugs` and `ahead` have moved to the nearest that are valid."""
        wanted = {"sides": self.sides, "bugs": self.bugs, "ahead": self.ahead, **values}
        bugs = min(reversed(bug_counts(wanted["sides"])), key=lambda count: abs(count - wanted["bugs"]))
        return self.changed({**wanted, "bugs": bugs, "ahead": min(wanted["ahead"], bugs - 1)})

    @property
    def corners(self) -> Points:
        """The polygon, standing on a side, counter-clockwise on screen from the right end of that side."""
        angles = np.pi / 2 - np.pi * (2 * np.arange(self.sides) + 1) / self.sides
        return np.asarray(RADIUS * np.exp(1j * angles))

    @property
    def targets(self) -> NDArray[np.intp]:
        """For each bug, the index of the bug that it chases."""
        return (np.arange(self.bugs) + self.ahead) % self.bugs


class Move(NamedTuple):
    """How one bug works out one step. For a bug that stands on its target, all three are zero."""

    offset: complex  # from the bug to its target
    unit: complex  # the same way, one unit long
    step: complex


class Course:
    """Every position of every bug in one run, walked once and never changed.

    Playing, stepping back and scrubbing only choose a row of `points`, so none of them can disturb the result.
    """

    def __init__(self, settings: PursuitSettings, start: Points | None = None) -> None:
        self.settings = settings
        self.regular = start is None
        if start is None:
            start = settings.corners[:: settings.sides // settings.bugs]
        self.points = _walk(start, settings.targets, settings.step)  # (last_step + 1, bugs)
        self.points.flags.writeable = False
        self.last_step = len(self.points) - 1
        self.closes = self.gap(self.last_step) <= REACH * settings.step

    def places(self, progress: float) -> Points:
        """Where the bugs are after this many steps, of which the last may be only begun."""
        steps = int(progress)
        here, there = self.points[steps], self.points[min(steps + 1, self.last_step)]
        return np.asarray(here + (there - here) * (progress - steps))

    def move(self, steps: int, bug: int) -> Move:
        """The step that a bug takes next, or would take if the run went on."""
        offset = complex(self.points[steps, self.settings.targets[bug]] - self.points[steps, bug])
        unit = offset / abs(offset) if offset else 0j
        return Move(offset, unit, unit * self.settings.step)

    def gap(self, steps: int) -> float:
        """The widest distance from a bug to its target."""
        here = self.points[steps]
        return float(np.abs(here[self.settings.targets] - here).max())

    def radius(self, steps: int) -> float:
        """The bugs' mean distance from the middle of their group."""
        here = self.points[steps]
        return float(np.abs(here - here.mean()).mean())

    def walked(self, steps: int) -> float:
        """The distance walked by any bug that has not had to wait, standing exactly on its target."""
        return float(steps * self.settings.step)

    def turns(self, steps: int) -> float:
        """How many times the bugs have circled the middle of their group, on average; counter-clockwise counts up."""
        return float(self._turns[steps])

    @cached_property
    def swerves(self) -> NDArray[np.float64]:
        """For each step but the first, the most by which any bug's move differs from its move before."""
        return np.asarray(np.abs(np.diff(self.points, n=2, axis=0)).max(axis=1))

    @cached_property
    def _turns(self) -> NDArray[np.float64]:
        spokes = self.points - self.points.mean(axis=1, keepdims=True)
        sweeps = spokes[:-1] * spokes[1:].conj()
        # Two bugs walk straight onto the centre or through it, where the angle is rounding noise and no turn.
        angles = np.where(np.abs(sweeps.imag) > 1e-9, np.angle(sweeps), 0.0)
        return np.concatenate([[0.0], angles.mean(axis=1).cumsum() / (2 * np.pi)])


def _walk(start: Points, targets: NDArray[np.intp], step: int) -> Points:
    """Move all bugs at once, step after step, until each is within reach of its target or the limit is met."""
    rows = [start]
    while len(rows) <= STEP_LIMIT:
        here = rows[-1]
        offsets = here[targets] - here
        gaps = np.abs(offsets)
        if gaps[gaps.argmax()] <= REACH * step:  # several times quicker than max() on so few numbers
            break
        # A bug that stands on its target has a zero offset, and so stays where it is.
        rows.append(here + offsets * (step / np.maximum(gaps, 1e-300)))
    return np.array(rows)


def on_canvas(points: Points) -> NDArray[np.float64]:
    """Points as (x, y) from the canvas's top left corner, along a new last axis."""
    return np.stack([points.real, points.imag], axis=-1) + CANVAS / 2


def read_start(start: ArrayLike, bugs: int) -> Points:
    """Check a user's starting places, and measure them from the centre."""
    refusal = InputError(f"start must be {bugs} pairs (x, y), one for each bug, of numbers from 0 to {CANVAS:g}.")
    try:
        places = np.asarray(start)
    except (TypeError, ValueError):
        raise refusal from None
    if places.shape != (bugs, 2) or places.dtype.kind not in "iuf" or not ((places >= 0) & (places <= CANVAS)).all():
        raise refusal
    x, y = places.astype(np.float64).T - CANVAS / 2
    return np.asarray(x + 1j * y)
