"""Records videos and pictures of a run that has no window."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import Self

import pygame

from game.render.views import view_for
from game.sim.base.units import DT, TICKS_PER_SECOND
from game.sim.simulation import Simulation
from game.storage import video

LONGER_SIDE = 1280  # pixels
TRAIL_TICKS = 30  # how long before a picture the view starts to note where the boids have been


class OffscreenRecorder:
    """A context manager: its videos are finished if the block ends well, and otherwise thrown away."""

    def __init__(self, simulation: Simulation, video_paths: Mapping[str, Path]) -> None:
        self._view = view_for(simulation)
        self._surface = pygame.Surface(_frame_size(simulation), depth=32)
        self._video_paths = video_paths
        self._writers: list[video.VideoWriter] = []
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            for kind, path in self._video_paths.items():
                self._writers.append(stack.enter_context(video.writing(path, kind, self._surface.size)))
            self._stack = stack.pop_all()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stack.__exit__(kind, error, trace)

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
                writer.add(frame)

    def take_picture(self, path: Path) -> None:
        video.write_png(path, self._frame(), self._surface.size)

    def _frame(self) -> bytes:
        self._view.draw(self._surface)
        return pygame.image.tobytes(self._surface, "BGRA")


def _frame_size(simulation: Simulation) -> video.Size:
    """A 2D world fills its frame, unless it is very long and thin. Both sides are even, as MP4 needs."""
    size = simulation.state.size
    aspect = min(max(size[0] / size[1], 0.5), 3) if len(size) == 2 else 16 / 9
    height = min(LONGER_SIDE / aspect, 0.75 * LONGER_SIDE)
    return 2 * round(height * aspect / 2), 2 * round(height / 2)
