"""The texture of grass: a square of blades that is repeated over the world like a tile."""

import functools
import itertools

import numpy as np
import pygame

from game.render.raster.pixels import direct_surface
from game.sim.base.kernels import Floats2

LARGEST_TILE = 1536  # pixels to a side; at a closer zoom the tile is stretched
TUFTS_TO_A_SIDE = 15
BLADES_IN_A_TUFT = 5
BLADE_LENGTH = 0.062  # as a share of the tile's side
ALONG_A_BLADE = np.linspace(0, 1, 9)  # the joints between its straight pieces, from the root to the tip


def side_for(pixels: float) -> int:
    """The side of the tile to use where one tile covers this many pixels.

    A large tile is slow to make, so there are only two of those, and a zoom does not need a new one in every frame.
    """
    if pixels <= LARGEST_TILE / 3:
        return max(round(pixels), 1)
    return LARGEST_TILE // 2 if pixels <= LARGEST_TILE / 2 else LARGEST_TILE


@functools.lru_cache(4)
def blade_heights(size: tuple[int, int]) -> Floats2:
    """The tile at a size in pixels, as (rows, columns) from 0 between the blades to 1 at the tip of the highest."""
    side = LARGEST_TILE
    while side >= 4 * max(size):
        side //= 2
    tile = pygame.transform.smoothscale(_tile(side), size)
    return np.ascontiguousarray(pygame.surfarray.pixels_green(tile).T, np.float32) / np.float32(255)


@functools.cache
def _tile(side: int) -> pygame.Surface:
    """The blades in shades of green. Each size is half of the one before, which is called a mipmap."""
    if side < LARGEST_TILE:
        return pygame.transform.smoothscale(_tile(2 * side), (side, side))
    tile = direct_surface((side, side))
    chance = np.random.default_rng(0)
    for place in chance.permutation(list(itertools.product(range(TUFTS_TO_A_SIDE), repeat=2))):
        root = (place + chance.uniform(-0.1, 1.1, 2)) / TUFTS_TO_A_SIDE
        vigour = chance.uniform(0.5, 1)
        for lean in np.linspace(-0.7, 0.7, BLADES_IN_A_TUFT) + chance.normal(0.1, 0.16, BLADES_IN_A_TUFT):
            length = BLADE_LENGTH * (0.5 + 0.6 * vigour) * chance.uniform(0.65, 1.1)
            _draw_blade(tile, root + np.array([0.012 * lean, 0]), lean, length, vigour * chance.uniform(0.7, 1))
    return pygame.transform.box_blur(tile, 1)  # pygame draws polygons with jagged edges


def _draw_blade(tile: pygame.Surface, root: Floats2, lean: float, length: float, height: float) -> None:
    """A blade curves to one side, and grows narrower and lighter toward its tip."""
    along = ALONG_A_BLADE
    x = root[0] + length * lean * along * (0.4 + 0.6 * along)
    y = root[1] - length * along * (1 - 0.3 * abs(lean) * along)
    half_width = 0.0042 * (1 - along**2)
    shades = (255 * height * (0.05 + 0.95 * along[1:] ** 0.8)).astype(int).tolist()
    sides = np.array([[x - half_width, y], [x + half_width, y]]).transpose(0, 2, 1)
    # A blade that crosses a side of the tile is drawn again on the opposite side.
    tiles = np.floor(sides.reshape(-1, 2)).T.tolist()
    for shift in itertools.product(set(tiles[0]), set(tiles[1])):
        left, right = ((sides - shift) * tile.width).tolist()
        for k, shade in enumerate(shades):
            pygame.draw.polygon(tile, (0, shade, 0), [left[k], left[k + 1], right[k + 1], right[k]])
