"""Checks the paths that users give, and reads files with a limit on their size."""

import os
from pathlib import Path

from game.sim.base.errors import InputError, brief

PathLike = str | os.PathLike[str]


def as_path(given: object) -> Path:
    """A user's path, with `~` expanded."""
    text = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise InputError(f"A file's name must be text or a path, not {brief(given)}.")
    return Path(os.path.expanduser(text))


def shown(path: Path) -> str:
    """A path as text for a message: on one line, with single backslashes, and cut at the front if it is long."""
    text = "".join(letter if letter.isprintable() else "?" for letter in str(path))
    return text if len(text) <= 120 else f"...{text[-117:]}"


def read_bytes(path: Path, limit: int, what: str) -> bytes:
    """The whole of an ordinary file of at most `limit` bytes. `what` says what it should be, such as "a save"."""
    try:
        size = path.stat().st_size
        if not path.is_file():  # reading a pipe or a device might never end
            raise InputError(f"Cannot read {shown(path)}: it is a folder or a device, not {what}.")
        if size > limit:
            raise InputError(f"{shown(path)} is too large: {size:,} bytes, and {what} has at most {limit:,}.")
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"Cannot read {shown(path)}: {error.strerror or error}.") from error
