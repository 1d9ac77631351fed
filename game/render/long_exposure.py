"""A long exposure: the paths of the boids build up as light, and never fade.

It works as a camera does. The light falls on a *film*, a grid of sums that lies over the view:

1. In each frame, every boid adds light of its own colour along the line that it has just flown.
2. Tone mapping turns the sums into pixels. A sum x becomes x / (1 + x), which never quite reaches white (Reinhard et
   al., 2002). As the film fills, the sums are scaled down first, so the busiest paths still stand out after an hour.
3. The film is scaled to the size of the view or the picture, and added to it.

The film only makes sense from one place. So it starts again when the camera moves, and after a rewind or a reset.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.palette import Colour
from game.render.raster.pixels import direct_surface
from game.sim.base.kernels import Floats2
from game.sim.base.units import DT, Indices, Vectors
from game.sim.model.state import State

FILM_PIXELS = 2_000_000  # as many as in full HD, whatever the window's size; a 4K picture enlarges them about twice
LINE_LIGHT = 3.0  # the light that one boid leaves on each pixel of its path
MEAN_LIGHT = 0.22  # the sums are scaled down so that their mean is no more than this
MOST_SAMPLES = 20_000  # points of light in one frame; beyond this they are spread more thinly, and each is brighter
REFRESH_FRAMES = 24  # a change of brightness reaches every row of the film within this many frames
LONGEST_GAP = 60  # ticks; a straight line is no guess at where a boid flew in a longer time
STILL_CAMERA = 5e-4  # a camera has not moved if none of its numbers has changed by more than this


class Lines(NamedTuple):
    """Straight lines in a view."""

    rows: NDArray[np.intp]  # for each line, which of the given paths it shows
    starts: Floats2  # (2, n) pixels
    ends: Floats2


class Viewpoint(NamedTuple):
    """What a long exposure needs to know about a camera."""

    pose: tuple[float, ...]  # where it is and where it looks
    size: tuple[int, int]  # of its picture, in pixels
    scale: float  # with the same pose, everything's distance from the middle of the picture is in proportion to this
    project: Callable[[Vectors, Vectors], Lines]  # from the starts and the ends of paths in the world


class Film:
    """The sums of light, and the image that tone mapping makes of them."""

    def __init__(self, light: NDArray[np.float32], scale: float) -> None:
        self.light = light  # (rows, columns, 3): red, green and blue
        self.scale = scale  # as `Viewpoint.scale`, for the film's own pixels
        self._total = float(light.sum(dtype=float))
        self._image = direct_surface((light.shape[1], light.shape[0]))
        self._next_row = 0
        self._random = np.random.default_rng(0)

    def add(self, starts: Floats2, ends: Floats2, colours: NDArray[np.float32]) -> None:
        """Add light along lines. Their (2, n) ends are in the film's pixels, measured from its middle."""
        height, width, _ = self.light.shape
        lengths = np.hypot(*(ends - starts))
        so_far = np.cumsum(lengths, dtype=float)
        if not lengths.any():
            return
        # Lay the lines end to end, and take points at even steps along them, from a random start.
        count = min(math.ceil(so_far[-1]), MOST_SAMPLES)
        step = so_far[-1] / count
        along = (np.arange(count) + self._random.uniform(0.01, 0.99)) * step
        line = np.searchsorted(so_far, along)
        from_end = (so_far[line] - along) / lengths[line]
        x, y = ends[:, line] + (starts - ends)[:, line] * from_end + [[width / 2 - 0.5], [height / 2 - 0.5]]
        inside = (x >= 0) & (x < width - 1) & (y >= 0) & (y < height - 1)
        light = colours[line[inside]] * np.float32(LINE_LIGHT * step)
        self._total += float(light.sum())
        self._add_points(x[inside], y[inside], light)

    def _add_points(self, x: NDArray[np.float64], y: NDArray[np.float64], light: NDArray[np.float32]) -> None:
        """Share each point's light among the four pixels round it, so that lines are smooth (bilinear splatting)."""
        left = x.astype(np.intp)
        top = y.astype(np.intp)
        columns = np.concatenate([left, left + 1, left, left + 1])
        rows = np.concatenate([top, top, top + 1, top + 1])
        shares = (1 - np.abs(np.tile(x, 4) - columns)) * (1 - np.abs(np.tile(y, 4) - rows))
        pixels = rows * self.light.shape[1] + columns
        amounts = np.tile(light, (4, 1)) * shares.astype(np.float32)[:, None]
        np.add.at(self.light.reshape(-1), (3 * pixels[:, None] + np.arange(3)).ravel(), amounts.ravel())
        touched = self.light.reshape(-1, 3).take(pixels, axis=0)
        pygame.surfarray.pixels2d(self._image)[columns, rows] = self._tone_mapped(touched)

    def image(self, exact: bool) -> pygame.Surface:
        """The film as pixels. Tone mapping all of it is slow, so unless `exact`, the rows take turns."""
        self._next_row = (self._next_row + 1) % REFRESH_FRAMES
        rows = slice(None) if exact else slice(self._next_row, None, REFRESH_FRAMES)
        pygame.surfarray.pixels2d(self._image).T[rows] = self._tone_mapped(self.light[rows])
        return self._image

    def _tone_mapped(self, light: NDArray[np.float32]) -> NDArray[np.uint32]:
        """Sums as 0xRRGGBB. The brightest channel sets the scale of all three, so a busy path keeps its colour."""
        dimming = max(self._total / self.light.size / MEAN_LIGHT, 1)
        red, green, blue = np.moveaxis(light, -1, 0)
        factor = 255 / (np.float32(dimming) + np.maximum(np.maximum(red, green), blue))
        red, green, blue = ((channel * factor).astype(np.uint32) for channel in (red, green, blue))
        pixels: NDArray[np.uint32] = red << 16 | green << 8 | blue
        return pixels


class LongExposure:
    """Follows the boids from frame to frame, and keeps the film that their paths build up on."""

    def __init__(self) -> None:
        self._film: Film | None = None  # made only once there is light to add, since a moving camera needs none
        self._pose: tuple[float, ...] = ()
        self._state: State | None = None
        self._tick = 0
        self._ids: Indices = np.zeros(0, np.int32)
        self._positions: Vectors = np.zeros((0, 2), np.float32)

    def expose(self, state: State, viewpoint: Viewpoint, colours: Sequence[Colour], which: Indices) -> None:
        """Add the paths flown since the last call. `which` is each boid's index in `colours`."""
        passed = state.tick - self._tick
        same_run = state is self._state and passed >= 0
        if not (same_run and np.allclose(viewpoint.pose, self._pose, rtol=0, atol=STILL_CAMERA)):
            self._film = None
            self._pose = viewpoint.pose
        elif 0 < passed <= LONGEST_GAP:
            rows, starts = self._paths(state, passed)
            lines = viewpoint.project(starts, state.boids.position[rows])
            film = self._film = _fitted(self._film, viewpoint)
            middle = np.array(viewpoint.size)[:, None] / 2
            zoom = film.scale / viewpoint.scale
            lights = np.array(colours, np.float32)[which[rows[lines.rows]]] / np.float32(255)
            film.add((lines.starts - middle) * zoom, (lines.ends - middle) * zoom, lights)
        self._state = state
        self._tick = state.tick
        self._ids = state.boids.id
        self._positions = state.boids.position.copy()

    def draw(self, surface: pygame.Surface, viewpoint: Viewpoint, exact: bool) -> None:
        """Add what has built up to the surface."""
        if self._film is not None:
            self._film = _fitted(self._film, viewpoint)
            light = pygame.transform.smoothscale(self._film.image(exact), surface.size)
            surface.blit(light, special_flags=pygame.BLEND_RGB_ADD)

    def _paths(self, state: State, passed: int) -> tuple[NDArray[np.intp], Vectors]:
        """The rows of the boids that have flown since the last call, and where they started.

        A start may lie outside the world, so that a path does not cross a seam. A jump through a portal is no path.
        """
        boids = state.boids
        _, rows, rows_before = np.intersect1d(boids.id, self._ids, assume_unique=True, return_indices=True)
        moved = state.space.offset(self._positions[rows_before], boids.position[rows])
        top_speed = max(float(boids.speed.max(initial=0)), *(each.max_speed for each in state.species))
        flown = np.linalg.norm(moved, axis=1) <= 2 * top_speed * passed * DT
        return rows[flown], (boids.position[rows] - moved)[flown]


def _fitted(film: Film | None, viewpoint: Viewpoint) -> Film:
    """A film that covers just the view. After a resize, the old one is cut or extended round its middle."""
    width, height = viewpoint.size
    if film is not None:
        zoom = film.scale / viewpoint.scale
        shape = round(height * zoom), round(width * zoom)
        if np.allclose(shape, film.light.shape[:2], rtol=0, atol=2):
            return film
        if FILM_PIXELS / 4 < shape[0] * shape[1] < 3 * FILM_PIXELS:
            return Film(_recut(film.light, shape), film.scale)
    zoom = math.sqrt(FILM_PIXELS / (width * height))
    return Film(np.zeros((round(height * zoom), round(width * zoom), 3), np.float32), viewpoint.scale * zoom)


def _recut(light: NDArray[np.float32], shape: tuple[int, int]) -> NDArray[np.float32]:
    """The same light, with as much cut off or added on each side as on the opposite side."""
    rows, columns = ((new - old) // 2 for new, old in zip(shape, light.shape[:2], strict=True))
    padded = np.pad(light, [(max(rows, 0),), (max(columns, 0),), (0,)])
    top = max(-rows, 0)
    left = max(-columns, 0)
    return padded[top : padded.shape[0] - top, left : padded.shape[1] - left].copy()
