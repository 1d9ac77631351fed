"""Trigonometry from polynomials, accurate to about 1e-7.

numpy's own functions give different last bits on different processors, and a run would then not replay exactly. These
use only arithmetic and square roots, which are the same everywhere. The polynomials are evaluated by Horner's method.
"""

import math

import numpy as np

from game.sim.base.kernels import Numeric, formula, select

PI = math.pi


@formula
def sin_cos(angle: Numeric) -> tuple[Numeric, Numeric]:
    """The sine and the cosine of an angle in radians.

    Reduce the angle to [-π, π] and halve it, so that the Taylor series of sine and cosine need few terms. The
    double-angle formulas then give the results for the whole angle.
    """
    x = 0.5 * angle - PI * np.rint(angle * (0.5 / PI))
    q = x * x
    sin = x * (1 + q * (-1 / 6 + q * (1 / 120 + q * (-1 / 5040 + q * (1 / 362880 + q * (-1 / 39916800))))))
    tail = 1 / 40320 + q * (-1 / 3628800 + q * (1 / 479001600))
    cos = 1 + q * (-1 / 2 + q * (1 / 24 + q * (-1 / 720 + q * tail)))
    return 2 * sin * cos, 1 - 2 * sin * sin


@formula
def atan2(y: Numeric, x: Numeric) -> Numeric:
    """The angle of (x, y), in [-π, π].

    The half-angle formula, used twice, gives the tangent of a quarter of the angle, which is at most tan(π/8). For so
    small a tangent, Gregory's series for the arctangent needs few terms. Its last coefficient is 1/19 here, and not
    1/17, which makes up for the terms that are left out.
    """
    across, ahead = np.abs(y), np.abs(x)
    half = across / (ahead + np.sqrt(x * x + y * y) + 1e-30)
    t = half / (1 + np.sqrt(1 + half * half))
    q = t * t
    tail = 1 / 9 + q * (-1 / 11 + q * (1 / 13 + q * (-1 / 15 + q * (1 / 19))))
    angle = 4 * t * (1 + q * (-1 / 3 + q * (1 / 5 + q * (-1 / 7 + q * tail))))
    angle = select(x < 0, PI - angle, angle)
    return select(y < 0, -angle, angle)


@formula
def wave(turns: Numeric) -> tuple[Numeric, Numeric]:
    """A cheap approximation of sin(2π × turns), made of parabolas, and its slope per turn."""
    phase = turns - np.rint(turns)
    return phase * (8 - 16 * np.abs(phase)), 8 - 32 * np.abs(phase)
