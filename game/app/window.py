"""Opens the window, or a stand-in for it where there is no display."""

import os

import pygame

from game.sim.base.errors import InputError
from game.ui.widgets.icons import emblem
from game.ui.widgets.pen import SMALLEST_WINDOW

DEFAULT_SIZE = (1280, 720)
_TITLE_BAR = 80  # pixels of the desktop's height to leave for it and for a task bar


def open_window(size: tuple[int, int] | None, headless: bool) -> pygame.Window:
    """A resizable window. Unless a size is given, it suits the desktop and is never larger than it."""
    if headless and not pygame.display.get_init():
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    _start_display()
    desktop = pygame.display.get_desktop_sizes()[0]
    if headless:
        size = desktop = size or DEFAULT_SIZE
    size = size or size_for(desktop)
    window = pygame.Window("Flockyard", (min(size[0], desktop[0]), min(size[1], desktop[1])), resizable=True)
    window.minimum_size = min(SMALLEST_WINDOW[0], desktop[0]), min(SMALLEST_WINDOW[1], desktop[1])
    window.set_icon(emblem(64))
    return window


def size_for(desktop: tuple[int, int]) -> tuple[int, int]:
    """1280×720, or half as large again on a desktop of 1440 lines or more, or as much as fits on a small one."""
    width, height = (1920, 1080) if desktop[1] >= 1440 and desktop[0] >= 2400 else DEFAULT_SIZE
    return min(width, desktop[0]), min(height, max(desktop[1] - _TITLE_BAR, SMALLEST_WINDOW[1]), desktop[1])


def frames_per_second() -> int:
    """The display's refresh rate, within reason. Some drivers report none."""
    return min(max(*pygame.display.get_desktop_refresh_rates(), 60), 144)


def _start_display() -> None:
    """Start video and fonts only: `pygame.init` would also print errors on a machine with no sound card."""
    advice = "Run it on a desktop, or use the run, bugs, sweep and bench commands, which need no window."
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"Flockyard cannot open a window: {error}. {advice}") from error
    # With no display SDL quietly falls back on a driver that shows nothing.
    if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        raise InputError(f"Flockyard found no display to open its window on. {advice}")
    if pygame.display.get_driver() == "x11":  # going through OpenGL costs 6 ms a frame where that is emulated
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
