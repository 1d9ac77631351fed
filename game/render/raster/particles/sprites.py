"""Draws particles without numba: as cached sprites, or as single pixels when there is a crowd of tiny ones.

This is the plain form of `splats` and `specks`.
"""

import functools

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.raster.particles.styles import PUFF
from game.render.raster.pixels import over, pixel_array
from game.sim.base.kernels import Numeric

Numbers = NDArray[np.float64]

SIZE_STEPS = 4  # different sprites for each doubling of the radius
LENGTH_STEPS = 2  # different sprites for each doubling of the length
ANGLES = 32  # different sprites in a full turn
LARGEST_CACHED = 24  # pixels of radius or length; larger sprites would fill the memory, so they are made afresh
LARGEST_MASK = 96  # pixels to a side; larger sprites are enlarged from a small one


def draw_single_pixels(
    surface: pygame.Surface, x: Numbers, y: Numbers, radius: Numbers, paint: NDArray[np.uint32]
) -> None:
    """Draw one pixel for each particle. Where several fall on the same pixel, one of them is drawn more strongly."""
    clip = surface.get_clip()
    pixels, pitch = pixel_array(surface)
    inside = (x >= clip.left) & (x < clip.right) & (y >= clip.top) & (y < clip.bottom)
    at = y[inside].astype(np.intp) * pitch + x[inside].astype(np.intp)
    cover = np.minimum(512 * radius[inside] * (1 + np.bincount(at)[at]), 256).astype(np.uint32)
    pixels[at] = over(pixels[at], paint[inside], cover)


def draw_sprites(
    surface: pygame.Surface, at: Numbers, radius: Numbers, shape: NDArray[np.float32], paint: NDArray[np.uint32]
) -> None:
    """Blit a sprite for each particle. `at` is (4, n): its x and y, and the offset to the end of its streak."""
    x, y, dx, dy = at
    size = np.rint(SIZE_STEPS * np.log2(np.maximum(radius, 0.25) * 4)).astype(np.int64)
    length = np.rint(LENGTH_STEPS * np.log2(np.maximum(np.hypot(dx, dy), 1))).astype(np.int64)
    angle = np.rint(np.arctan2(dy, dx) * (ANGLES / 2 / np.pi)).astype(np.int64) % ANGLES * (length > 0)
    form = ((size * 32 + length) * ANGLES + angle) * 2 + (shape == PUFF)
    keys, which = np.unique(form << 32 | paint, return_inverse=True)
    large = np.zeros(len(keys), np.bool_)
    large[which[np.maximum(radius, np.hypot(dx, dy)) > LARGEST_CACHED]] = True
    sprites = np.empty(len(keys), object)
    sprites[:] = [
        (_sprite if big else _kept_sprite)(key) for key, big in zip(keys.tolist(), large.tolist(), strict=True)
    ]
    half = np.array([sprite.get_size() for sprite in sprites]).reshape(-1, 2)[which] / 2
    middle = x + 1j * y + _tail(length, angle) / 2
    left, top = np.rint(middle.real - half[:, 0]).astype(int), np.rint(middle.imag - half[:, 1]).astype(int)
    corners = zip(left.tolist(), top.tolist(), strict=True)
    surface.fblits(zip(sprites[which].tolist(), corners, strict=True), pygame.BLEND_PREMULTIPLIED)


def _tail(length: Numeric, angle: Numeric) -> Numeric:
    """The offset from a sprite's head to the end of its streak, as a complex number."""
    return (length > 0) * 2 ** (length / LENGTH_STEPS) * np.exp(2j * np.pi * angle / ANGLES)


def _sprite(key: int) -> pygame.Surface:
    form, paint = divmod(key, 1 << 32)
    mask = _mask(form)
    sprite = mask[0].copy()
    sprite.fill((paint >> 16 & 255, paint >> 8 & 255, paint & 255, max(paint >> 24, 1)), None, pygame.BLEND_RGBA_MULT)
    return sprite if sprite.get_size() == mask[1] else pygame.transform.scale(sprite, mask[1])


_kept_sprite = functools.lru_cache(16_384)(_sprite)


@functools.lru_cache(4096)
def _mask(form: int) -> tuple[pygame.Surface, tuple[int, int]]:
    """A white sprite with its middle halfway along the streak, and the size at which it is to be drawn."""
    size, length, angle, soft = np.unravel_index(form, (64, 32, ANGLES, 2))
    radius = 2 ** (size / SIZE_STEPS) / 4
    tail = _tail(length, angle)
    width, height = (int(abs(extent) + 2 * radius) + 2 for extent in (tail.real, tail.imag))
    x, y = (((np.arange(n := min(side, LARGEST_MASK)) + 0.5) / n - 0.5) * side for side in (width, height))
    offset = x[:, None] + 1j * y + tail / 2
    along = np.clip((offset * np.conj(tail)).real / max(abs(tail) ** 2, 1e-9), 0, 1)
    distance = np.abs(offset - along * tail)
    drawn = max(radius, 1.5 if soft else 0.7)
    cover = np.maximum(1 - (distance / drawn) ** 2, 0) ** 3 if soft else np.clip(drawn + 0.5 - distance, 0, 1)
    cover *= (1 - along) * (radius / drawn) ** (1 if length else 2)
    mask = pygame.Surface(cover.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels2d(mask)[:] = (255 * cover).astype(np.uint32) * 0x01010101
    return mask, (width, height)
