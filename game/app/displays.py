"""Asks SDL about a display: which part of it is free for windows, and how much it is scaled.

pygame does not offer these two functions of SDL, so they are called through ctypes.
"""

import ctypes
import sys

import pygame


def usable_area(display: int) -> pygame.Rect | None:
    """The display without its task bar, dock or menu bar, in desktop coordinates. None if SDL cannot tell."""
    area = (ctypes.c_int * 4)()  # an SDL_Rect: x, y, width and height
    return pygame.Rect(*area) if _call("SDL_GetDisplayUsableBounds", display, area) else None


def scale_of(display: int) -> float:
    """The display scaling that is set in Windows. Other systems report sizes already scaled, so there it is 1."""
    dots_per_inch = ctypes.c_float()
    if sys.platform == "win32" and _call("SDL_GetDisplayDPI", display, None, ctypes.byref(dots_per_inch), None):
        return max(dots_per_inch.value / 96, 1.0)
    return 1.0


def _call(name: str, *arguments: object) -> bool:
    """Call a function of the SDL 2 library that pygame has loaded, and return whether it succeeded."""
    # Windows finds a loaded library by its name. Other systems also search the libraries that a module is linked to.
    library = "SDL2.dll" if sys.platform == "win32" else pygame.display.__file__
    try:
        return pygame.get_sdl_version()[0] == 2 and getattr(ctypes.CDLL(library), name)(*arguments) == 0
    except (OSError, AttributeError):
        return False
