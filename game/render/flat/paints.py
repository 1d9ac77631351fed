"""The paint of each 2D boid: dimmer as it tires, dimmest while it is winded, and nearly white just after a catch."""

import functools
from collections.abc import Sequence

import numpy as np

from game.render.palette import FIELD, TEXT, Colour, mix
from game.render.raster.pixels import pack
from game.sim.base import kernels
from game.sim.base.kernels import Bools1, Floats1, Ints1, Numeric, Pixels1, formula, kernel, select
from game.sim.base.units import Indices
from game.sim.model.state import State

# Each colour has shades for the steps of tiredness, and then these two.
TIRED_SHADES = 7
WINDED, CAUGHT, SHADES = range(TIRED_SHADES, TIRED_SHADES + 3)
WHITE_TICKS = 5


def paints_of(state: State, colours: Sequence[Colour], which: Indices, flashes: bool) -> Pixels1:
    """Boid i gets a shade of `colours[which[i]]`. Without `flashes`, a catch does not show."""
    boids = state.boids
    shades = _shades(tuple(colours))
    since = state.tick - WHITE_TICKS if flashes else state.tick + 1
    if not kernels.fast(_paint_each):
        indices: Indices = _shade_index(which, boids.stamina, boids.winded, boids.caught_at > since)
        return shades.take(indices, mode="clip")
    paints = np.empty(len(boids), np.uint32)
    _paint_each(np.asarray(which, np.int32), boids.stamina, boids.winded, boids.caught_at, since, shades, paints)
    return paints


@formula
def _shade_index(colour: Numeric, stamina: Numeric, winded: Numeric, just_caught: Numeric) -> Numeric:
    tiredness = np.int32((np.float32(1) - stamina) * np.float32(TIRED_SHADES - 1))
    return colour * SHADES + select(just_caught, CAUGHT, select(winded, WINDED, tiredness))


@kernel
def _paint_each(
    which: Ints1, stamina: Floats1, winded: Bools1, caught_at: Ints1, since: int, shades: Pixels1, paints: Pixels1
) -> None:
    for i in range(len(paints)):  # the look-up has a loop of its own, so that this one vectorises
        paints[i] = _shade_index(which[i], stamina[i], winded[i], caught_at[i] > since)
    for i in range(len(paints)):
        paints[i] = shades[min(paints[i], np.uint32(len(shades) - 1))]


@functools.lru_cache(8)
def _shades(colours: tuple[Colour, ...]) -> Pixels1:
    blends = [*((FIELD, 0.5 * step / WINDED) for step in range(WINDED + 1)), (TEXT, 0.75)]
    return np.array([pack(mix(colour, other, share)) for colour in colours for other, share in blends], np.uint32)
