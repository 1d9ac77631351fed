"""Opens the window, or a stand-in for it where there is no display."""

import os
import sys

import pygame

from game.app import displays, placement
from game.sim.base.errors import InputError
from game.storage.preferences import Preferences
from game.ui.input import gamepad
from game.ui.widgets.icons import emblem
from game.ui.widgets.pen import SMALLEST_WINDOW

DEFAULT_SIZE = (1280, 720)
_DESKTOP_MARGIN = 80  # pixels of the desktop's height to leave for the title bar and a task bar
HINTS = {
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",  # otherwise Windows stretches the picture at 125 to 200%
    "SDL_MAC_CTRL_CLICK_EMULATE_RIGHT_CLICK": "1",
    "SDL_IME_SHOW_UI": "1",  # an input method's list of candidates
    "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "0",  # a pad plays only the game that is in front
}


def open_window(size: tuple[int, int] | None, headless: bool) -> pygame.Window:
    """Open a resizable window, no larger than the desktop. If no size is given, choose one that suits the desktop."""
    if headless and not pygame.display.get_init():
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    _start_display()
    desktop = pygame.display.get_desktop_sizes()[0]
    if headless:
        size = desktop = size or DEFAULT_SIZE
    room = None if headless else placement.room_on(0)
    if size is None:
        size = size_for(desktop, displays.scale_of(0))
        if room:
            size = min(size[0], room.width), min(size[1], room.height)
    retina = sys.platform == "darwin" and not headless and Preferences().options.retina
    size = min(size[0], desktop[0]), min(size[1], desktop[1])
    position = placement.centred(size, room).topleft if room else pygame.WINDOWPOS_UNDEFINED
    window = pygame.Window("Flockyard", size, position, resizable=True, allow_high_dpi=retina)
    window.minimum_size = min(SMALLEST_WINDOW[0], desktop[0]), min(SMALLEST_WINDOW[1], desktop[1])
    window.set_icon(emblem(64))
    if not headless:
        gamepad.start()
    return window


def size_for(desktop: tuple[int, int], scale: float = 1.0) -> tuple[int, int]:
    """The default window size: 1280×720 times the desktop's scale, or as much of that as fits.

    On a large desktop (2400×1440 or more) the scale counts as at least 1.5.
    """
    factor = max(scale, 1.5 if desktop[1] >= 1440 and desktop[0] >= 2400 else 1)
    width, height = (round(factor * each) for each in DEFAULT_SIZE)
    room = max(desktop[1] - round(_DESKTOP_MARGIN * scale), SMALLEST_WINDOW[1])
    return min(width, desktop[0]), min(height, room, desktop[1])


def frames_per_second(display: int) -> int:
    """A display's refresh rate, kept between 30 and 144. It is taken as 60 if the driver reports none."""
    rates = pygame.display.get_desktop_refresh_rates()
    return min(max(rates[display] if display < len(rates) and rates[display] else 60, 30), 144)


def _start_display() -> None:
    """Start video and fonts only: `pygame.init` would also print errors on a machine with no sound card."""
    advice = "Run it on a desktop, or use the run, bugs, sweep and bench commands, which need no window."
    for name, value in HINTS.items():
        os.environ.setdefault(name, value)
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
