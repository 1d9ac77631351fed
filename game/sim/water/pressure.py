"""How drops of water push and drag each other.

The method is double density relaxation (Clavet, Beaudoin and Poulin, "Particle-based Viscoelastic Fluid Simulation",
2005). In each short step:

1. Every drop looks at where its neighbours are about to be. Their `closeness` is 1 at no distance, and 0 at `REACH`.
2. Its *density* is the sum of their squared closenesses. Its pressure is how far that is above the density at rest.
3. Its *near density* is the sum of the cubes. That gives a second pressure, which only pushes, and keeps drops from
   sticking together in clumps.
4. Each two neighbours are pushed apart by their pressures. Viscosity brings their velocities closer together.

The paper moves one drop after another. Here they all move at once, so that several cores can share the work.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Numeric, formula
from game.sim.base.vec3 import larger, smaller

SPACING = 0.007  # world units between drops at rest
REACH = 2.2 * SPACING
REST_DENSITY = 2.0
STIFFNESS = 0.05  # the push for each unit of density above that, in reaches a step. At 0.13 water boils.
NEAR_STIFFNESS = 0.03
MOST_TENSION = 0.5  # thin water pulls itself together as if its density were at most this far below that at rest
MOST_PRESSURE = 1.5  # in units of density. With more, water that is crushed in a closed box never comes to rest.
THINNEST, THICKEST = 0.004, 0.12  # the share of the difference in velocity that two drops lose in a step


class Pair(NamedTuple):
    """Two neighbouring drops, as the first sees the second at the end of the step."""

    closeness: Numeric
    x: Numeric  # the unit vector toward the second
    y: Numeric


@formula
def pair_at(x: Numeric, y: Numeric) -> Pair:
    """The pair for this offset from the first drop to the second."""
    distance = np.sqrt(x * x + y * y)
    inverse = 1 / (distance + 1e-12)
    return Pair(larger(1 - distance * (1 / REACH), 0.0), x * inverse, y * inverse)


@formula
def pressures(density: Numeric, near_density: Numeric) -> tuple[Numeric, Numeric]:
    """A drop's pressure and its near pressure."""
    excess = smaller(larger(density - REST_DENSITY, -MOST_TENSION), MOST_PRESSURE)
    return STIFFNESS * excess, NEAR_STIFFNESS * smaller(near_density, MOST_PRESSURE)


@formula
def push_apart(closeness: Numeric, pressure_sum: Numeric, near_pressure_sum: Numeric) -> Numeric:
    """How far each of two drops is pushed from the other in this step, in world units."""
    return (pressure_sum + near_pressure_sum * closeness) * closeness * (REACH / 2)


def thickness(viscosity: float) -> float:
    """From the setting `viscosity`, which runs from 0 to 1, to a share in each step."""
    return THINNEST + (THICKEST - THINNEST) * viscosity
