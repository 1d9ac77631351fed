"""The night round the box, the dusk sky that is painted on its far panes, and the glass itself."""

import functools

import numpy as np

from game.render.palette import FIELD, TEXT, Colour, mix, rgb
from game.render.raster.triangles.inputs import SKY, TRANSLUCENT, Triangles
from game.render.terrarium.projection import Points3D, Projection
from game.render.terrarium.ribbons import lines
from game.render.terrarium.triangles import joined, packed, ramp, strip, triangles
from game.sim.base.kernels import Pixels1
from game.sim.base.space import Space

NIGHT = {0.0: FIELD, 0.55: rgb("#111733"), 1.0: FIELD}  # down the screen
DUSK = {0.17: rgb("#F7B267"), 0.3: rgb("#C4707A"), 0.43: rgb("#65467F"), 0.62: rgb("#2C3268"), 1.0: rgb("#131A40")}
BANDS = 24
# Ranges of mountains, the farthest first: the mean height as a share of the box's, and the colours at foot and peak.
RANGES = ((0.27, rgb("#8A5E8C"), rgb("#6B4880")), (0.2, rgb("#4F4A84"), rgb("#3D3872")))
PEAKS = 12  # along a pane
STARS_PER_PANE = 45  # on a pane
MOON = rgb("#FFF3D6")
HAZE = rgb("#7C6C9E")
GLASS = rgb("#B9D4FF")

# Each upright pane runs from one of these corners of the floor to the next, so that its normal points inward.
_FLOOR = np.array([[0, 0, 1, 1, 0], [0, 1, 1, 0, 0]])


@functools.lru_cache(4)
def night(height: int) -> Pixels1:
    """The colour of each row of the picture, behind everything."""
    return packed(ramp(NIGHT, np.linspace(0, 1, height)))


def _on_pane(pane: int, along: Points3D | float, up: Points3D | float, space: Space) -> Points3D:
    """World points from shares of a pane's width and height."""
    along, up = np.broadcast_arrays(along, up)
    x, y = (start + (end - start) * along for start, end in _FLOOR[:, pane : pane + 2])
    return np.array([x * space.size[0], y * space.size[1], up * space.size[2]])


@functools.lru_cache(4)
def dusk(space: Space, graded: bool) -> Triangles:
    """A sky on the inner face of every pane, so that it is behind the world from wherever one looks.

    Triangles that are `graded` from colour to colour can be few and large, which is far quicker to draw.
    """
    rng = np.random.default_rng(3)
    parts = []
    for pane in range(4):
        stars = _stars(pane, rng, space)
        along = np.linspace(0, 1, 2 * PEAKS + 1)
        skylines = [
            height + np.convolve(rng.normal(0, 0.02, len(along)), (0.6, 1, 0.6), "same") for height, *_ in RANGES
        ]
        for skyline, (height, *_) in zip(skylines, RANGES, strict=True):
            skyline[[0, -1]] = height
        valleys = [*(float(skyline.min()) for skyline in skylines), 0.0]  # below each, a range hides what is behind it
        levels = np.array([*DUSK]) if graded else np.linspace(0, 1, BANDS + 1)
        parts += [_bands(pane, [valleys[0], *levels[levels > valleys[0]]], DUSK, space), stars]
        for k, (height, foot, peak) in enumerate(RANGES):
            split = valleys[k] if graded else 0.0
            slope = {0.0: foot, height: peak}
            if valleys[k + 1] < split:
                parts.append(_bands(pane, [valleys[k + 1], split], slope, space))
            bottom, top = _on_pane(pane, along, split, space), _on_pane(pane, along, skylines[k], space)
            parts.append(strip(SKY, bottom, top, packed(ramp(slope, split)), packed(peak)))
    lid = _on_pane(0, np.array([0.0, 1.0]), 1.0, space), _on_pane(2, np.array([1.0, 0.0]), 1.0, space)
    return joined([*parts, strip(SKY, *lid, packed(DUSK[1.0]), packed(DUSK[1.0])), _moon(space)])


def _bands(pane: int, levels: list[float], shades: dict[float, Colour], space: Space) -> Triangles:
    """Horizontal bands of colour across a pane. `levels` are their edges, as rising shares of the pane's height."""
    grid = _on_pane(pane, np.array([0.0, 1.0]), np.array(levels)[:, None], space)
    colours = packed(ramp(shades, levels))
    return strip(SKY, grid[:, :-1], grid[:, 1:], colours[:-1], colours[1:])


def _spots(pane: int, along: Points3D, up: Points3D, radius: Points3D, sides: int, space: Space) -> list[Points3D]:
    """The corners of a triangle fan for each (n, 1) spot on a pane. The radius is a share of the box's height."""
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    aspect = space.size[2] / space.size[1 - pane % 2]
    radius = radius / max(aspect, 1)
    rim = _on_pane(pane, along + aspect * radius * np.cos(angle), up + radius * np.sin(angle), space)
    return [rim[..., :-1], rim[..., 1:], _on_pane(pane, along + 0 * angle[1:], up, space)]


def _stars(pane: int, rng: np.random.Generator, space: Space) -> Triangles:
    along, up, radius = (
        rng.uniform(*limits, (STARS_PER_PANE, 1)) for limits in ((0.02, 0.98), (0.62, 0.98), (0.0008, 0.002))
    )
    sky = ramp(DUSK, up[:, 0])
    colours = sky + (np.array(TEXT) - sky) * (up - 0.55) * rng.uniform(0.6, 2, up.shape)
    return triangles(SKY, _spots(pane, along, up, radius, 3, space), packed(colours).repeat(3))


def _moon(space: Space) -> Triangles:
    along = np.array([[0.3]])
    up = np.array([[0.8]])
    halo, disk = (_spots(3, along, up, np.array([[radius]]), 28, space) for radius in (0.13, 0.045))
    sky = ramp(DUSK, (halo[0][2, 0] + halo[1][2, 0]) / 2 / space.size[2])
    glow = 0.78 * ramp(DUSK, up[0]) + 0.22 * np.array(MOON)
    return joined([triangles(SKY, halo, packed(sky), packed(glow)), triangles(SKY, disk, packed(MOON))])


@functools.lru_cache(4)
def _frame(space: Space) -> tuple[Points3D, Points3D]:
    """The starts and ends of the box's edges, in short lengths so that each can be sorted by its depth."""
    steps = np.linspace(0, 1, 7)
    feet = [_on_pane(pane, 0.0, 0.0, space) for pane in range(4)]
    heights = [np.linspace(space.ground_height(x, y) / space.size[2], 1, len(steps)) for x, y, _ in feet]
    edges = [_on_pane(pane, steps, 1.0, space) for pane in range(4)]
    edges += [_on_pane(pane, 0.0, up, space) for pane, up in enumerate(heights)]
    return np.hstack([edge[:, :-1] for edge in edges]), np.hstack([edge[:, 1:] for edge in edges])


@functools.lru_cache(4)
def _reflections(space: Space) -> list[Triangles]:
    """For each pane, two slanting reflections that fade toward the ground."""
    reflection = mix(GLASS, TEXT, 0.5)
    spans = np.array([[0.16, 0.24], [0.26, 0.28]])
    edges = ((_on_pane(pane, spans - 0.14, 0.3, space), _on_pane(pane, spans, 1.0, space)) for pane in range(4))
    return [strip(TRANSLUCENT, low, high, packed(reflection, 0.0), packed(reflection, 0.075)) for low, high in edges]


def glass(space: Space, projection: Projection) -> list[Triangles]:
    """The bright edges of the box, and the reflections on those panes that are seen from outside."""
    x, y, _ = projection.eye
    outside = (x < 0, y > space.size[1], x > space.size[0], y < 0)
    edges = lines(projection, *_frame(space), packed(GLASS, 0.42), 1.3)
    return [edges, *(reflection for reflection, shows in zip(_reflections(space), outside, strict=True) if shows)]
