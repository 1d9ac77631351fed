"""A table of a TOML file whose keys are read in any letter case, and whose errors name the file and the key."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.sim.base.errors import InputError, brief, is_printable, unknown
from game.sim.base.settings import Setting, Settings
from game.sim.base.units import Point
from game.storage.paths import read_bytes, shown
from game.storage.toml import encoding, parsing

MAX_TOML_BYTES = 4 * 2**20  # room for the largest build that is exported, and a solution
MAX_TEXT = 400  # characters in a title, a briefing, a hint or a chapter: in a file, and in the field that edits it

S = TypeVar("S", bound=Settings)


class FileError(InputError):
    """An error whose message already names its file."""


def read_text(path: Path) -> str:
    """The text of a TOML file, or an error that names the file."""
    content = read_bytes(path, MAX_TOML_BYTES, "a TOML file")
    with Table(path, {}).blamed():
        return encoding.decoded(content, path)


class Table:
    """One table of a TOML file, with methods that read and check its values.

    `where` is the table's heading as it appears in error messages. It is empty for the file's top level.
    """

    def __init__(self, path: Path, content: Mapping[str, Any], where: str = "") -> None:
        self.path = path
        self.where = where
        self.content: dict[str, Any] = {}
        for written, value in content.items():
            if (key := written.strip().lower()) in self.content:
                raise self.error(f"The key {brief(key)} is given twice, in different letter case.")
            self.content[key] = value

    @classmethod
    def read(cls, path: Path, version: int = 1) -> "Table":
        """Read a file's top level. Its `version` key is optional, must not be newer than `version`, and is removed."""
        return cls.parse(read_text(path), path, version)

    @classmethod
    def parse(cls, text: str, path: Path, version: int = 1) -> "Table":
        """As `read`, for text that may not come from a file. `path` names it in messages."""
        content = text.encode(errors="replace")  # pasted text may hold a lone surrogate, which becomes "?"
        if len(content) > MAX_TOML_BYTES:
            raise cls(path, {}).error(f"It is too large: {len(content):,} bytes, and the most is {MAX_TOML_BYTES:,}.")
        with cls(path, {}).blamed():
            encoding.refuse_binary(text)
            top = cls(path, parsing.parse(content.decode()))
        if not top.content:
            raise top.error("It is empty.")
        given = top.content.pop("version", version)
        if isinstance(given, bool) or given not in range(1, version + 1):
            newer = isinstance(given, int | float) and given > version
            advice = "It was written for a newer Flockyard; update to open it" if newer else "That is not a version"
            raise top.error(f"Its version is {brief(given)}. {advice}. This release reads version {version}.")
        return top

    def __contains__(self, key: str) -> bool:
        return key in self.content

    def error(self, message: object) -> FileError:
        return FileError(f"{shown(self.path)}{', ' + self.where if self.where else ''}: {message}")

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Put the file and the table in front of any `InputError` from the block."""
        try:
            yield
        except FileError:
            raise
        except InputError as error:
            raise self.error(error) from error

    def allow(self, keys: Iterable[str]) -> None:
        """Refuse any key that is not one of `keys`. The error suggests the most similar one."""
        known = list(keys)
        for key in self.content:
            if key not in known:
                raise self.error(unknown("key", key, known))

    def get(self, key: str, default: Any = None) -> Any:
        """The value as TOML gave it. Without a default, the key is required."""
        if key not in self.content and default is None:
            raise self.error(f"The key '{key}' is missing.")
        return self.content.get(key, default)

    def table(self, key: str) -> "Table":
        """The table `[key]`, which is empty if the file has none."""
        heading = f"[{self.where.strip('[]')}.{key[:30]}]" if self.where else f"[{key[:30]}]"
        content = self.get(key, {})
        if not isinstance(content, dict):
            raise self.error(f"{brief(key)} must be a table headed {heading}, not {brief(content)}.")
        return Table(self.path, content, heading)

    def tables(self, key: str, most: int = 1000) -> list["Table"]:
        """Every table headed `[[key]]`. A lone `[key]` counts as one."""
        content = self.get(key, [])
        rows = [content] if isinstance(content, dict) else content
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise self.error(f"{key} must be tables, each headed [[{key}]], not {brief(content)}.")
        if len(rows) > most:
            raise self.error(f"It has {len(rows):,} {key}, and the most allowed is {most:,}.")
        return [Table(self.path, row, f"[[{key}]] number {number}") for number, row in enumerate(rows, 1)]

    def text(self, key: str, default: str | None = None) -> str:
        """Text to show, as one line of printable characters. A line break and the spaces round it become one space."""
        value = self.get(key, default)
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise self.error(f"{key} must be at most {MAX_TEXT} characters in quotation marks, not {brief(value)}.")
        lines = "".join(letter if is_printable(letter) else "\n" for letter in value)
        return re.sub(r" *\n\s*", " ", lines).strip()

    def choice(self, key: str, choices: Iterable[str], default: str | None = None) -> str:
        """One of `choices`, which are in lower case, written in any case."""
        known = list(choices)
        word = self.text(key, default).lower()
        if word not in known:
            raise self.error(unknown(f"value for {key}", word, known))
        return word

    def names(self, key: str) -> tuple[str, ...]:
        """A list of names, in lower case and each once. A single name needs no brackets."""
        value = self.get(key, [])
        names = [value] if isinstance(value, str) else value
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise self.error(f'{key} must be a list of names, such as ["red", "blue"], not {brief(value)}.')
        return tuple(dict.fromkeys(name.strip().lower() for name in names))

    def whole(self, key: str, most: int, default: int | None = None) -> int:
        """A whole number from 0 to `most`."""
        with self.blamed():
            return int(Setting(key, 0, "", 0, most).check(self.get(key, default)))

    def numbers(self, key: str, width: int = 0) -> NDArray[np.float64]:
        """A list of finite numbers or, given a `width`, a list of lists that each have `width` numbers."""
        value = self.get(key)
        rows = value if width else [value]
        well_formed = isinstance(rows, list) and all(
            isinstance(row, list) and len(row) == (width or len(row)) for row in rows
        )
        if not (well_formed and all(type(x) in (int, float) and abs(x) < 1e15 for row in rows for x in row)):
            each = f"lists of {width} numbers" if width else "numbers"
            raise self.error(f"{key} must be a list of {each}, not {brief(value)}.")
        return np.array(value, np.float64).reshape((-1, width) if width else -1)

    def point(self, key: str, dimensions: int = 2, beyond: float = 0) -> Point:
        """A position with coordinates from 0 to 1, or at most `beyond` outside that range.

        In 3D the height may be left out.
        """
        value = self.get(key)
        numbers = value if isinstance(value, list) and all(type(x) in (int, float) for x in value) else []
        if 2 <= len(numbers) <= dimensions and all(-beyond <= x <= 1 + beyond for x in numbers):
            return tuple(float(x) for x in numbers)
        count = "two" if dimensions == 2 else "two or three"
        advice = f" {parsing.COMMA_ADVICE}" if sum(type(x) is int for x in numbers) >= 2 else ""
        raise self.error(f"{key} must be {count} numbers from 0 to 1, such as [0.5, 0.25], not {brief(value)}.{advice}")

    def settings(self, base: S, also: Iterable[str] = ()) -> S:
        """A copy of `base` with this table's settings. The keys in `also` are allowed too, and left for the caller."""
        self.allow([*also, *base.declared()])
        with self.blamed():
            return base.changed({key: value for key, value in self.content.items() if key in base.declared()})
