"""Writes files so that a crash, a full disk or a read-only folder never damages what was there before."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from game.sim.base.errors import InputError, brief


@contextlib.contextmanager
def replacing(path: Path, make_folder: bool = False) -> Iterator[Path]:
    """Yield an empty draft with the same suffix, which takes the place of `path` if the block ends well.

    Any failure of the file system, in the block too, is raised as an `InputError` that names the file.
    """
    try:
        target = Path(os.path.realpath(path))  # a link keeps pointing at the file
        if target.exists() and not target.is_file():
            raise ValueError("it is a folder or a device, not a file")
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".draft-{secrets.token_hex(6)}{path.suffix[:16]}")
        draft.touch(exist_ok=False)
    except (OSError, ValueError) as error:  # a NUL in the name is a ValueError
        raise _refusal(path, error) from error
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise _refusal(path, error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes | str, make_folder: bool = False) -> None:
    """Replace the file at `path` in one step. Text is written as UTF-8."""
    with replacing(path, make_folder) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def set_aside(path: Path) -> None:
    """Rename a damaged file, if that is possible, so that it is kept but not read again."""
    with contextlib.suppress(OSError):
        path.replace(path.with_name(f"{path.name}.damaged"))


def _refusal(path: Path, error: Exception) -> InputError:
    reason = getattr(error, "strerror", None) or error
    return InputError(f"Cannot write {brief(path.name)} in {brief(str(path.parent))}: {reason}.")
