"""The files that a command writes. No output may replace an input, and a failed write must not lose finished work."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self

from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.atomic import WriteError
from game.storage.home import documents
from game.storage.paths import shown


class Outputs:
    """A context manager round a command's work.

    The constructor refuses bad paths, before any work is done. Files that could not be written are reported together
    when the block ends.
    """

    def __init__(self, paths: Iterable[Path | None], inputs: Iterable[Path] = (), quiet: bool = False) -> None:
        self._quiet = quiet
        self._failures: list[WriteError] = []
        read = {_file_id(path): path for path in inputs}
        written = set()
        for path in filter(None, paths):
            if (id := _file_id(path)) and id in read:
                raise InputError(f"Writing {shown(path)} would replace the input {shown(read[id])}. Give another name.")
            atomic.check(path)
            if (identity := id or _future_name(path)) in written:
                raise InputError(f"{shown(path)} is given for two outputs. Give each a name of its own.")
            written.add(identity)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._failures:
            raise WriteError(" ".join(map(str, self._failures)))

    @contextlib.contextmanager
    def streaming(self, path: Path) -> Iterator[None]:
        """For a block that writes `path` as the work goes on. If the writing fails, the command carries on."""
        try:
            yield
        except WriteError as failure:
            self._failures.append(failure)
        else:
            self._say(f"Wrote {shown(path)}")

    def write(self, path: Path | None, write: Callable[[Path], object], what: str = "") -> None:
        """Write a finished result, if it was asked for. If that fails, write it to the user's documents folder."""
        if path is None:
            return
        try:
            write(path)
        except WriteError as failure:
            self._failures.append(failure if failure.kept else _rescued(path, write, failure))
        else:
            self._say(f"Wrote {what} to {shown(path)}" if what else f"Wrote {shown(path)}")

    def _say(self, news: str) -> None:
        if not self._quiet:
            print(news, file=sys.stderr)


def _rescued(path: Path, write: Callable[[Path], object], failure: WriteError) -> WriteError:
    other = atomic.unused_name(documents() / path.name)
    try:
        write(other)
    except WriteError:
        return failure
    return WriteError(str(failure), kept=other)


def _file_id(path: Path) -> object:
    """A value that is equal for all the names of one file, through links and in any case. None if there is no file."""
    try:
        facts = os.stat(os.path.realpath(path))
    except (OSError, ValueError):
        return None
    return (facts.st_dev, facts.st_ino) if facts.st_ino else os.path.normcase(os.path.realpath(path))


def _future_name(path: Path) -> object:
    """Like `_file_id`, for a file that does not exist yet."""
    real = Path(os.path.realpath(path))
    return _file_id(real.parent), real.name.casefold() if atomic.ignores_case(path) else real.name
