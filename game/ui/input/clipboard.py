"""Text on the system's clipboard. With no real display, SDL keeps a clipboard within the process."""

import time
from collections.abc import Callable
from typing import TypeVar

import pygame

from game.sim.base.errors import InputError

RETRY_WAITS = (0.01, 0.04)  # seconds

T = TypeVar("T")


def get() -> str:
    """The text on the clipboard, with plain line ends, or "" if there is none."""
    try:
        return _retrying(pygame.scrap.get_text).replace("\r\n", "\n")
    except UnicodeError as error:
        raise InputError("What is on the clipboard is not text.") from error
    except pygame.error as error:
        raise InputError(f"The clipboard cannot be read: {error}.") from error


def put(words: str) -> None:
    try:
        _retrying(lambda: pygame.scrap.put_text(words))
    except ValueError as error:  # a NUL or a lone surrogate
        raise InputError("That text has a character which the clipboard cannot hold.") from error
    except pygame.error as error:
        raise InputError(f"The clipboard cannot be written: {error}.") from error


def _retrying(action: Callable[[], T]) -> T:
    """On Windows, only one program at a time can open the clipboard, and SDL tries just once. So try a few times."""
    for wait in RETRY_WAITS:
        try:
            return action()
        except pygame.error:
            time.sleep(wait)
    return action()
