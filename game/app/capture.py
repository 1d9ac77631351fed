"""Takes pictures and videos of the window.

The game loop only makes the pixels. Other threads, and an encoder in another process, compress and write them.
"""

import math
import os
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import cast

import pygame

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import PANEL, TEXT, WARNING, mix
from game.render.raster.pixels import direct_surface
from game.sim.base.errors import InputError
from game.storage import video
from game.storage.home import captures
from game.ui import Interface

LONGEST_RECORDING = {"gif": 60, "mp4": 1800}  # seconds, after which a recording stops by itself
LARGEST_RECORDING = (1920, 1200)  # pixels; a larger window is recorded smaller
SPARE_FRAMES = 8  # how far the encoder may fall behind before frames are skipped
ULTRA_HD = (3840, 2160)  # pixels; the size that is called 4K


def in_4k(size: video.Size) -> video.Size:
    """The largest size of the same shape that fits on a 4K screen.

    >>> in_4k((900, 600))
    (3240, 2160)
    """
    enlargement = min(most / side for side, most in zip(size, ULTRA_HD, strict=True))
    return round(size[0] * enlargement), round(size[1] * enlargement)


class VideoRecording:
    """A video being recorded. It keeps to real time: when a frame has to be skipped, the next is shown for longer."""

    def __init__(self, path: Path, kind: str, size: video.Size) -> None:
        self.path = path
        self.kind = kind
        self.seconds = 0.0
        shrink = math.ceil(max(side / most for side, most in zip(size, LARGEST_RECORDING, strict=True)))
        self._size = size[0] // shrink, size[1] // shrink
        self._frames = self._skipped = 0
        self._spare: queue.SimpleQueue[pygame.Surface] = queue.SimpleQueue()
        self._waiting: queue.SimpleQueue[tuple[pygame.Surface, int] | None] = queue.SimpleQueue()
        for _ in range(SPARE_FRAMES):
            self._spare.put(pygame.Surface(self._size, depth=32))

    def offer(self, screen: pygame.Surface, seconds: float) -> None:
        """Take a copy of the screen if a frame is due and there is room for it. This never waits."""
        self.seconds += seconds
        due = int(self.seconds * video.FORMATS[self.kind] + 0.01) + 1 - self._frames
        self._skipped = due if self._spare.empty() else 0
        if due > self._skipped:
            frame = self._spare.get()
            if screen.size == frame.size:
                frame.blit(screen)
            else:
                place = screen.get_rect().fit(frame.get_rect())
                frame.fill(PANEL)
                frame.blit(pygame.transform.scale(screen, place.size), place)
            self._frames += due
            self._waiting.put((frame, due))

    def stop(self) -> None:
        self._waiting.put(None)

    def write(self) -> None:
        """Pass the frames to the encoder until `stop` is called. This runs in a thread of its own."""
        frame = pygame.Surface(self._size, depth=32)
        with video.writing(self.path, self.kind, self._size, make_folder=True) as writer:
            for frame, repeats in iter(self._waiting.get, None):
                _repeat(frame, repeats, writer)
                self._spare.put(frame)
            _repeat(frame, self._skipped, writer)


def _repeat(frame: pygame.Surface, times: int, writer: video.VideoWriter) -> None:
    with memoryview(cast(bytes, frame.get_buffer())) as pixels:
        for _ in range(times):
            writer.add(pixels)


class Capture:
    """What the picture and record buttons do, in any scene."""

    def __init__(self, ui: Interface) -> None:
        self.recording: VideoRecording | None = None
        self._ui = ui
        self._screenshot_wanted = False
        self._pictures_wanted: set[video.Size] = set()
        self._writers: dict[Path, threading.Thread] = {}
        self._finished: queue.SimpleQueue[tuple[Path, InputError | None]] = queue.SimpleQueue()

    def take_screenshot(self) -> None:
        """Save the next frame just as it is on the screen."""
        self._ui.notes.clear()
        self._screenshot_wanted = True

    def take_picture(self, size: video.Size) -> None:
        """Save the world of the next frame, drawn afresh at this size."""
        self._ui.notes.clear()
        self._pictures_wanted.add(size)

    def toggle_recording(self, size: video.Size, kind: str) -> None:
        """Stop recording, or else start. `kind` is "gif", "mp4", or "best" for an MP4 if possible and else a GIF."""
        if self.recording:
            self.recording.stop()
            self.recording = None
            return
        kind = kind if kind in video.FORMATS else "mp4" if video.has_mp4() else "gif"
        video.check_available(kind)
        self._ui.notes.clear()
        self.recording = VideoRecording(self._fresh_path(kind), kind, size)
        self._start(self.recording.path, self.recording.write)

    @property
    def wants_picture(self) -> bool:
        return self._screenshot_wanted or bool(self._pictures_wanted)

    @property
    def is_busy(self) -> bool:
        return self.wants_picture or bool(self._writers)

    def draw_pictures(self, draw: Callable[[pygame.Surface], None]) -> None:
        """Call once in each frame. `draw` paints the world on a surface of any size."""
        while self._pictures_wanted:
            picture = direct_surface(self._pictures_wanted.pop())
            draw(picture)
            self._save(picture)

    def take(self, frame: pygame.Surface, seconds: float) -> None:
        """Call once in each frame, with the part of it that screenshots and recordings show."""
        if self._screenshot_wanted:
            self._screenshot_wanted = False
            self._save(frame)
        if self.recording:
            self.recording.offer(frame, seconds)

    def update(self, screen: pygame.Surface) -> None:
        """Call with each finished frame. The indicator is drawn last, so it is in no picture and no video."""
        if recording := self.recording:
            self._draw_indicator(screen, recording)
            if recording.seconds >= LONGEST_RECORDING[recording.kind]:
                self.toggle_recording(screen.size, recording.kind)
        for message, bad in self._finished_messages():
            self._ui.toast(message, bad)

    def finish(self) -> list[str]:
        """Stop recording, wait for every file, and return what the player has not yet been told."""
        if self.recording:
            self.recording.stop()
            self.recording = None
        for writer in self._writers.values():
            writer.join()
        return [message for message, _ in self._finished_messages()]

    def _save(self, picture: pygame.Surface) -> None:
        path = self._fresh_path("png")
        pixels = pygame.image.tobytes(picture, "BGRA")
        size = picture.size
        self._start(path, lambda: video.write_png(path, pixels, size, make_folder=True))

    def _fresh_path(self, kind: str) -> Path:
        stem = time.strftime("flockyard-%Y-%m-%d-%H%M%S")
        path = captures() / f"{stem}.{kind}"
        number = 1
        while path in self._writers or os.path.lexists(path):
            number += 1
            path = path.with_stem(f"{stem}-{number}")
        return path

    def _start(self, path: Path, write: Callable[[], None]) -> None:
        def work() -> None:
            try:
                write()
            except InputError as error:
                self._finished.put((path, error))
            else:
                self._finished.put((path, None))

        self._writers[path] = threading.Thread(target=work)
        self._writers[path].start()

    def _finished_messages(self) -> list[tuple[str, bool]]:
        """A message for each file that has been finished or has failed, and whether it is a bad one."""
        messages = []
        while not self._finished.empty():
            path, error = self._finished.get()
            del self._writers[path]
            if self.recording and self.recording.path == path:
                self.recording = None
            messages.append((str(error or f"Saved {path.name} in {path.parent}"), error is not None))
        return messages

    def _draw_indicator(self, screen: pygame.Surface, recording: VideoRecording) -> None:
        """Draw the recording's length in a corner of the view. The world is painted over it again in every frame."""
        scale = self._ui.scale
        minutes, seconds = divmod(int(recording.seconds), 60)
        words = f"Recording {recording.kind.upper()}  {minutes}:{seconds:02}"
        size = round(13 * scale)
        plate = pygame.Rect(0, 0, text.width(words, size) + round(42 * scale), round(28 * scale))
        plate.topright = self._ui.view.inflate(-20 * scale, -20 * scale).topright
        rounded_box(screen, plate, mix(PANEL, WARNING, 0.15), plate.height // 2)
        pulse = mix(PANEL, WARNING, 0.8 + 0.2 * math.cos(math.pi * recording.seconds))
        pygame.draw.aacircle(screen, pulse, (plate.x + 16 * scale, plate.centery), 5.5 * scale)
        text.draw(screen, words, (plate.x + 28 * scale, plate.centery), size, TEXT, anchor="midleft")
