"""Frame pacing: no more frames than the display can show, and very few while nothing moves."""

import time

import pygame

from game.app.window import frames_per_second

IDLE_AFTER = 1.2  # seconds without activity; by then the camera has stopped moving and any tooltip has appeared
IDLE_FRAME = 0.5  # seconds between frames while idle, so that toasts still disappear and files are still watched
IDLE_POLL = 0.01  # seconds between checks for input while idle
LONGEST_FRAME = 2.0  # seconds; a longer gap between two frames counts as this long


class FramePacer:
    """Decides when the next frame starts, and sleeps until then."""

    def __init__(self) -> None:
        self._quiet_for = 0.0  # seconds since anything happened
        self.restart()

    @property
    def is_idle(self) -> bool:
        """Whether the world stands still, so that the next frame would look like the last."""
        return self._quiet_for > IDLE_AFTER

    def restart(self) -> None:
        """Count time from now, so that the first frame does not include the time spent loading."""
        self._frame_start = time.perf_counter()
        self._next_frame_due = self._frame_start

    def begin_frame(self) -> float:
        """Return the seconds since the previous frame began, up to `LONGEST_FRAME`.

        On Windows the clock runs on while the computer sleeps. A recording would fill those hours with frames.
        """
        previous_start = self._frame_start
        self._frame_start = time.perf_counter()
        return min(self._frame_start - previous_start, LONGEST_FRAME)

    def cap_after_idling(self, seconds: float, events: list[pygame.Event]) -> float:
        """After an idle wait, cap the elapsed time so that the first event does not trigger a burst of ticks."""
        return min(seconds, 1 / 60) if self.is_idle and events else seconds

    def note_activity(self, active: bool, seconds: float) -> None:
        """Record whether anything happened in a frame that lasted `seconds`."""
        self._quiet_for = 0.0 if active else self._quiet_for + seconds

    def wait_for_next_frame(self, display: int) -> None:
        """Sleep until the display can show another frame. While idle, sleep longer, but wake at any event."""
        now = time.perf_counter()
        self._next_frame_due = max(self._next_frame_due + 1 / frames_per_second(display), now)
        time.sleep(self._next_frame_due - now)
        while self.is_idle and time.perf_counter() < self._frame_start + IDLE_FRAME and not pygame.event.peek():
            time.sleep(IDLE_POLL)
