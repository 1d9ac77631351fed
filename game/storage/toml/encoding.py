"""Reads a TOML file as text, in any of the encodings that common editors save."""

import re
from pathlib import Path

import charset_normalizer

from game.sim.base.errors import InputError
from game.storage import notices
from game.storage.paths import shown

# With more encodings to choose from, the library often guesses wrong on a short file.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
# The library rejects an encoding if the text looks more "messy" than this. A title such as "ééééé" scores over 1.
MESS_LIMIT = 100
NOT_TEXT = "It is not a text file, or it is cut short. Save it as plain text, in UTF-8."

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f]")


def decoded(content: bytes, path: Path) -> str:
    """The text in a file's bytes. `path` names the file in the notice about Windows-1252."""
    # With `preemptive_behaviour`, words such as "encoding: cp1252" in a title would decide the encoding.
    guesses = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=MESS_LIMIT, preemptive_behaviour=False
    )
    # The game writes UTF-8, so that guess wins even if the library finds it unlikely, as it does a title such as "→✓≈".
    # A file with a zero byte is UTF-16, although it may be valid as UTF-8 too.
    match = next((each for each in guesses if each.encoding == "utf_8" and b"\0" not in content), guesses.best())
    if match is None:
        raise InputError(NOT_TEXT)
    text = str(match)
    refuse_binary(text)
    # Cyrillic and Greek "ANSI" files are also valid Windows-1252, but they come out as the wrong letters.
    if match.encoding == "cp1252":
        notices.give(
            f"{shown(path)} was read as Western European text (Windows-1252), so some letters may be wrong. "
            "In your editor, Save As with the encoding UTF-8."
        )
    return text


def refuse_binary(text: str) -> None:
    """Raise an `InputError` if the text has control characters, which nobody types."""
    if _CONTROL_CHARACTER.search(text):
        raise InputError(NOT_TEXT)
