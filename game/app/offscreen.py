"""Records videos and pictures of a run that has no window."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import pygame
from PIL import Image

from game.render.views import view_for
from game.scenes.common.relevance import colourings
from game.sim.base.errors import unknown
from game.sim.base.units import DT, TICKS_PER_SECOND
from game.sim.model.population import MEMORY
from game.sim.simulation import Simulation
from game.storage import video

PICTURE_LONGER_SIDE = 1280  # pixels
TRAIL_TICKS = 30  # how long before a picture the view starts to note where the boids have been


class OffscreenRecorder:
    """Draws a world as the window would for a picture, onto a surface of its own."""

    def __init__(self, simulation: Simulation) -> None:
        self._view = view_for(simulation)
        self._surface = pygame.Surface(_frame_size(simulation), depth=32)
        self._view.size = self._surface.size
        self._writers: list[video.VideoWriter] = []

    @contextlib.contextmanager
    def recording(self, path: Path, kind: str) -> Iterator[None]:
        """Record a video during the block. If the block raises an error, the video is thrown away."""
        with video.writing(path, kind, self._surface.size) as writer:
            self._writers.append(writer)
            yield

    @property
    def is_recording(self) -> bool:
        return bool(self._writers)

    def update(self, done: int, total: int) -> None:
        """Call before the first tick and after each. A video lasts as long as the run, and has at least one frame."""
        due = [each for each in self._writers if done % (TICKS_PER_SECOND // each.rate) == 0 and done < max(total, 1)]
        if self._writers or total - done < TRAIL_TICKS:
            self._view.watch()
            self._view.update(DT)
        if due:
            frame = self._frame()
            for writer in due:
                try:
                    writer.add(frame)
                except video.EncoderStopped:  # the run goes on, for the sake of its other results
                    self._writers.remove(writer)

    def colour_by(self, name: str) -> None:
        """Colour the boids in one of the ways that the window offers for this world. A memory is `rule.memory`."""
        ways = {each.removeprefix(MEMORY): each for each in colourings(self._view.simulation.state)}
        if name not in ways:
            raise unknown("way to colour these boids", name, ways)
        self._view.display = self._view.display.changed({"colour_by": ways[name]})

    def picture(self) -> Image.Image:
        return Image.frombytes("RGB", self._surface.size, self._frame(), "raw", "BGRX")

    def take_picture(self, path: Path) -> None:
        video.write_png(path, self._frame(), self._surface.size)

    def _frame(self) -> bytes:
        with self._view.taking_picture():
            self._view.draw(self._surface, self._view.simulation.state)
        return pygame.image.tobytes(self._surface, "BGRA")


def _frame_size(simulation: Simulation) -> video.Size:
    """The picture's size. It has a 2D world's shape, unless that is very long and thin. MP4 needs even sides."""
    size = simulation.state.size
    aspect = min(max(size[0] / size[1], 0.5), 3) if len(size) == 2 else 16 / 9
    height = min(PICTURE_LONGER_SIDE / aspect, 0.75 * PICTURE_LONGER_SIDE)
    return 2 * round(height * aspect / 2), 2 * round(height / 2)
