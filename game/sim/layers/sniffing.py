r"""How a boid senses a layer, and which way that makes it steer.

The method is from Jones's model of slime mould ("Characteristics of Pattern Formation and Evolution in Approximations
of Physarum Transport Networks", 2010). A boid has three feelers as long as its sensing range: straight ahead, and
45° to each side. It turns toward the side that has more.

                left
               /
        boid >---- ahead
               \
                right

The difference between the sides is divided by their sum, so a faint trail works as well as a strong one.
We add one thing to Jones's rule. A boid turns back if all three feelers find something far worse than where it is,
as at the edge of a patch of grass.
"""

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2, Floats1, Floats2, Ints1, Numeric, formula, kernel, select, share_of
from game.sim.base.space import confine
from game.sim.base.units import Vectors
from game.sim.base.vec3 import larger, smaller
from game.sim.base.vectors import zeros
from game.sim.layers.grid import LayerGrid, cell_at, grid_for
from game.sim.model.state import State

DIAGONAL = 0.7071067811865476  # the sine and the cosine of 45°
FAR_WORSE = 8.0  # times less of what it seeks, or more of what it avoids
BOIDS_PER_SNIFF_THREAD = 4000


def layer_pull(state: State) -> Vectors:
    """For each boid, the sum of its steering toward the layers that it seeks and away from those that it avoids."""
    boids = state.boids
    pull = zeros(len(boids), 2)
    ranges = np.array([each.sensing_range for each in state.species], np.float32)
    for layer in state.layers:
        strengths = np.array([dict(each.seeks).get(layer.name, 0) for each in state.species], np.float32)
        if not strengths.any():
            continue
        field = state.cells[layer.name].values.ravel(), grid_for(state.size), state.space.box
        if kernels.fast(_sniff_each):
            parts = kernels.parts_for(len(boids), BOIDS_PER_SNIFF_THREAD)
            _sniff_each.split(
                parts, boids.position.T, boids.direction.T, boids.species, ranges, strengths, *field, pull.T
            )
        else:
            rows = np.flatnonzero(strengths[boids.species])
            kinds = boids.species[rows]
            place = boids.position[rows].T.astype(np.float64)
            facing = boids.direction[rows].T.astype(np.float64)
            x, y = sniff(place, facing, ranges[kinds].astype(np.float64), strengths[kinds].astype(np.float64), *field)
            pull[rows] += np.array([x, y], np.float32).T
    return pull


@formula
def sniff(
    place: Numeric, facing: Numeric, reach: Numeric, strength: Numeric, values: Floats1, grid: LayerGrid, box: Doubles2
) -> tuple[Numeric, Numeric]:
    """The steering of one boid from one layer. `strength` is above 0 to seek the layer, and below 0 to avoid it."""
    x, y = place
    forward_x, forward_y = facing
    right_x, right_y = -forward_y, forward_x  # y runs down the screen
    slant = reach * DIAGONAL
    here = _value_at(x, y, values, grid, box)
    ahead = _value_at(x + reach * forward_x, y + reach * forward_y, values, grid, box)
    left = _value_at(x + slant * (forward_x - right_x), y + slant * (forward_y - right_y), values, grid, box)
    right = _value_at(x + slant * (forward_x + right_x), y + slant * (forward_y + right_y), values, grid, box)

    seeks = strength > 0
    contrast = (right - left) / (right + left + 1e-30)  # from -1 to 1
    sideways = strength * contrast
    # A little steering straight ahead as well makes the turn gentle where the two sides are nearly equal.
    forward = np.abs(strength) * np.sqrt(np.abs(contrast)) / 2
    best = select(seeks, larger(larger(left, right), ahead), smaller(smaller(left, right), ahead))
    turns_back = select(seeks, here > FAR_WORSE * best, best > FAR_WORSE * here)
    forward = select(turns_back, -np.abs(strength), forward)
    return forward * forward_x + sideways * right_x, forward * forward_y + sideways * right_y


@formula
def _value_at(x: Numeric, y: Numeric, values: Floats1, grid: LayerGrid, box: Doubles2) -> Numeric:
    inside = confine((x, y, 0.0), box)
    return np.float64(values[cell_at(grid, inside[0], inside[1])])


@kernel
def _sniff_each(
    part: int, parts: int, position: Floats2, direction: Floats2, species: Ints1, ranges: Floats1, strengths: Floats1,
    values: Floats1, grid: LayerGrid, box: Doubles2, pull: Floats2,
) -> None:  # fmt: skip
    """The fast form of the numpy branch of `layer_pull`."""
    for i in range(*share_of(len(species), part, parts)):
        strength = np.float64(strengths[species[i]])
        if strength != 0:
            place = np.float64(position[0, i]), np.float64(position[1, i])
            facing = np.float64(direction[0, i]), np.float64(direction[1, i])
            x, y = sniff(place, facing, np.float64(ranges[species[i]]), strength, values, grid, box)
            pull[0, i] += np.float32(x)
            pull[1, i] += np.float32(y)
