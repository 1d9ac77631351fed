"""Tells the user something about a file that did open. A script gets a warning, and the window shows a toast too."""

import warnings

_given: list[str] = []


class FileNotice(UserWarning):
    """A file was read, but perhaps not as its author meant."""


def give(message: str) -> None:
    """Give a notice, unless it has been given already. One file is often read several times as it opens."""
    if message not in _given:
        warnings.warn(message, FileNotice, stacklevel=2)
        _given.append(message)


def given() -> tuple[str, ...]:
    """All the notices so far, oldest first. They are kept because a file may be read before the window opens."""
    return tuple(_given)
