"""The exact solution of the bug problem, for bugs that start evenly spaced and take infinitely small steps."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.pursuit.course import RADIUS, Course, Points


@dataclass(frozen=True)
class Theory:
    """The logarithmic spiral that each bug follows.

    By symmetry the bugs always stand on one circle, and each walks at a constant angle to that circle. A curve with
    this property is a logarithmic spiral.
    """

    pitch: float  # that angle, in radians: π/n for n bugs, and kπ/n when each chases the k-th ahead

    @classmethod
    def of(cls, course: Course) -> "Theory | None":
        """The theory of this course, or None if its bugs were placed freely."""
        return cls(math.pi * course.settings.ahead / course.settings.bugs) if course.regular else None

    def length(self, radius: float = RADIUS) -> float:
        """The distance along the spiral from `radius` to the centre: R / sin(π/n)."""
        return radius / math.sin(self.pitch)

    def gap(self, walked: float) -> float:
        """The distance from bug to target after walking this far. It shrinks at a steady rate."""
        return 2 * math.sin(self.pitch) ** 2 * (self.length() - walked)

    def turns(self, radius: float) -> float:
        """The counter-clockwise turns that the spiral makes on its way in to `radius`."""
        return math.log(RADIUS / max(radius, 1e-9)) / math.tan(self.pitch) / math.tau

    def spiral(self, radii: NDArray[np.float64]) -> Points:
        """Points of r = R·exp(−θ·tan(π/n)), as multiples of a bug's starting point."""
        shares = radii / RADIUS
        return np.asarray(shares * np.exp(1j * np.log(shares) / math.tan(self.pitch)), np.complex128)

    def estimate(self, course: Course, steps: int) -> float:
        """The length of the whole path as this run measures it, to compare with `length`.

        A run stops before the centre, so the spiral's length from there on is added to the distance walked.
        """
        return course.walked(steps) + self.length(course.radius(steps))
