"""Direct access to a surface's pixels, and the blending that the kernels share.

A *paint* is 0xAARRGGBB with premultiplied alpha: the colour is already multiplied by its opacity. AA is how much of the
pixel it hides, so a paint whose AA is zero only adds light. A *cover* is how much of a paint is used, from 0 to 256.

The blending functions are fast forms of arithmetic that is done on each channel. They keep two channels in one integer,
with a gap between them, so that one multiplication serves both.
"""

import math
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pygame

from game.render.palette import Colour
from game.sim.base import kernels, packets
from game.sim.base.kernels import Ints1, Numeric, Pixels1, Pixels2, formula, kernel
from game.sim.base.packets import Packet

RED_AND_BLUE = 0x00FF00FF  # a mask for two channels, with room to multiply both at once
OPAQUE = 0xFF000000
CACHE_LINE = 16  # pixels that the processor fetches from memory at once
PIXELS_PER_BAND = 700_000  # a smaller band is not worth a thread
PIXELS_PER_QUICK_BAND = 1_500_000  # the same, for a kernel that only copies pixels, or skips most of them
_MASKS = 0xFF0000, 0xFF00, 0xFF


class ClipRect(NamedTuple):
    """A surface's pitch, and the rectangle of it that may be drawn in."""

    pitch: int
    left: int
    top: int
    right: int
    bottom: int


def is_direct(surface: pygame.Surface) -> bool:
    """Whether a surface's pixels are laid out as the kernels expect: 32 bits each, as 0xAARRGGBB."""
    return surface.get_bytesize() == 4 and surface.get_masks()[:3] == _MASKS


def direct_surface(size: tuple[int, int]) -> pygame.Surface:
    """A new surface whose pixels are laid out as the kernels expect."""
    return pygame.Surface(size, 0, 32, (*_MASKS, 0))


def make_opaque(surface: pygame.Surface) -> None:
    """Set every pixel's alpha to 255.

    A window on macOS has an alpha channel, and pygame's blended shapes leave it see-through.
    """
    if surface.get_masks()[3]:
        surface.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MAX)


def pixel_array(surface: pygame.Surface) -> tuple[Pixels1, int]:
    """A surface's pixels as a flat array, with pixel (x, y) at `y * pitch + x`, and that pitch. Do not keep the array.

    The array does not lock the surface, because a kernel's thread may release its arguments late, and a locked surface
    cannot be blitted.
    """
    width, height = surface.get_size()
    pitch = surface.get_pitch() // 4
    address = surface._pixels_address  # documented by pygame, in spite of the underscore
    layout = {"shape": ((height - 1) * pitch + width,), "typestr": np.dtype(np.uint32).str, "data": (address, False)}
    return np.asarray(SimpleNamespace(__array_interface__=layout, owner=surface)), pitch


def canvas_of(surface: pygame.Surface) -> tuple[Pixels1, ClipRect]:
    """A surface's pixels as a flat array, and the rectangle that may be drawn in."""
    pixels, pitch = pixel_array(surface)
    clip = surface.get_clip()
    return pixels, ClipRect(pitch, clip.left, clip.top, clip.right, clip.bottom)


def pack(colour: Colour, opacity: float = 1.0) -> int:
    """A colour and its opacity as a paint."""
    red, green, blue = colour
    return int(255 * opacity) << 24 | int(red * opacity) << 16 | int(green * opacity) << 8 | int(blue * opacity)


@formula
def band(clip: ClipRect, part: int, parts: int) -> ClipRect:
    """The rows of a clip that one of a kernel's `parts` may draw in."""
    pitch, left, top, right, bottom = clip
    return ClipRect(
        pitch, left, top + (bottom - top) * part // parts, right, top + (bottom - top) * (part + 1) // parts
    )


@formula
def span(low: float, high: float, first: int, end: int) -> tuple[int, int]:
    """The range of pixels, between `first` and `end`, whose centres lie from `low` up to `high`."""
    return math.ceil(min(max(low - 0.5, first), end)), math.ceil(min(max(high - 0.5, first), end))


@formula
def prefetch_box(pixels: Pixels1, clip: ClipRect, columns: tuple[int, int], rows: tuple[int, int]) -> None:
    """Start to bring a range of rows and columns into the cache. Each row is far from the last in memory."""
    for column in range(columns[0], columns[1], CACHE_LINE):
        for row in range(rows[0], rows[1]):
            packets.prefetch(pixels, row * clip.pitch + column)


@formula
def scaled(channels: Numeric, cover: Numeric) -> Numeric:
    """Multiply two channels at once, the lowest and the third byte of `channels`, by `cover` / 256."""
    return np.uint32(np.uint32(np.uint32(channels & RED_AND_BLUE) * np.uint32(cover) + 0x800080) >> 8 & RED_AND_BLUE)


@formula
def dimmed(paint: Numeric, cover: Numeric) -> Numeric:
    """Multiply all four channels of a paint by `cover` / 256."""
    return np.uint32(scaled(paint, cover) | scaled(paint >> 8, cover) << 8)


@formula
def brighter(pixel: Numeric, light: Numeric) -> Numeric:
    """Add light to a pixel, channel by channel. Each sum stops at 255."""
    low = np.uint32((pixel & 0x7F7F7F) + (light & 0x7F7F7F))
    carry = np.uint32(((pixel & light) | ((pixel | light) & low)) & 0x808080)
    return np.uint32(low ^ ((pixel ^ light) & 0x808080) | np.uint32((carry << 1) - (carry >> 7)) | OPAQUE)


@formula
def _cover_left_by(paint: Numeric) -> Numeric:
    """How much of a pixel shows through a paint, from 0 to 256. The last term makes an alpha of 255 hide it all."""
    return 256 - (paint >> 24) - (paint >> 31)


@formula
def over(pixel: Numeric, paint: Numeric, cover: Numeric) -> Numeric:
    """Lay a paint over a pixel. This is the "over" operator of Porter and Duff (1984)."""
    used = dimmed(paint, cover)
    return brighter(dimmed(pixel, _cover_left_by(used)), used)


@formula
def packet_over(below: Packet, paints: Packet, only_add_light: Numeric) -> Packet:
    """`over` for packets, with full cover. It works out the alphas too, so `below` may itself be translucent.

    If every paint has an alpha of zero, `only_add_light` saves work.
    """
    if not only_add_light:
        below = dimmed(below, _cover_left_by(paints))
    return packets.add_bytes(below, paints)


@formula
def mixed(first: Numeric, second: Numeric, share: Numeric) -> Numeric:
    """`share` / 256 of the way from one colour to another. Red and blue share a multiplication, which may wrap."""
    outer = np.uint32(RED_AND_BLUE)
    middle = np.uint32(0xFF00)
    eight = np.uint32(8)
    red_blue, green = np.uint32(first & outer), np.uint32(first & middle)
    red_blue = np.uint32((red_blue << eight) + np.uint32(np.uint32(second & outer) - red_blue) * share)
    green = np.uint32((green << eight) + np.uint32(np.uint32(second & middle) - green) * share)
    return np.uint32(np.uint32(red_blue & np.uint32(0xFF00FF00) | green & np.uint32(0xFF0000)) >> eight)


@formula
def tinted(pixel: Numeric, colour: Numeric, cover: Numeric) -> Numeric:
    """The fast form of `over` for an opaque paint. It takes a third of the time."""
    return np.uint32(mixed(pixel, colour, np.uint32(cover)) | np.uint32(OPAQUE))


def bands_for(area: pygame.Rect, worth: int = PIXELS_PER_BAND) -> int:
    """How many bands to split a kernel into, if it paints much of an area."""
    return max(1, area.width * area.height // worth)


def repeat_rows(surface: pygame.Surface, rows: Pixels2, which: Ints1) -> None:
    """Fill the clip with copies of a few `rows` of pixels. Row y of the clip becomes `rows[which[y]]`."""
    area = surface.get_clip()
    if kernels.fast(_repeat_rows):
        _repeat_rows.split(bands_for(area, PIXELS_PER_QUICK_BAND), *canvas_of(surface), rows, which)
    else:
        pygame.surfarray.pixels2d(surface).T[area.top : area.bottom, area.left : area.right] = rows[which]


@kernel
def _repeat_rows(part: int, parts: int, pixels: Pixels1, clip: ClipRect, rows: Pixels2, which: Ints1) -> None:
    pitch, left, top, right, bottom = band(clip, part, parts)
    for y in range(top, bottom):
        row = rows[which[y - clip.top]]
        for x in range(np.uint64(right - left)):
            pixels[np.uint64(y * pitch + left) + x] = row[x]


@formula
def tint_pixel(pixels: Pixels1, clip: ClipRect, x: int, y: int, colour: Numeric, cover: int) -> None:
    """Tint one pixel, if it is in the clip."""
    pitch, left, top, right, bottom = clip
    if (np.uint64(x - left) < np.uint64(right - left)) & (np.uint64(y - top) < np.uint64(bottom - top)):
        at = np.uint64(y * pitch + x)
        pixels[at] = tinted(pixels[at], colour, cover)
