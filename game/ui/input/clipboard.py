"""Text on the system's clipboard. With no real display, SDL keeps a clipboard within the process."""

import pygame

from game.sim.base.errors import InputError


def get() -> str:
    """The text on the clipboard, with plain line ends, or "" if there is none."""
    try:
        return pygame.scrap.get_text().replace("\r\n", "\n")
    except UnicodeError as error:
        raise InputError("What is on the clipboard is not text.") from error
    except pygame.error as error:
        raise InputError(f"The clipboard cannot be read: {error}.") from error


def put(words: str) -> None:
    try:
        pygame.scrap.put_text(words)
    except ValueError as error:  # a NUL or a lone surrogate
        raise InputError("That text has a character which the clipboard cannot hold.") from error
    except pygame.error as error:
        raise InputError(f"The clipboard cannot be written: {error}.") from error
