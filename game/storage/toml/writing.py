"""Writes TOML keys and values on short lines, in a form that chats and e-mails leave alone.

tomli-w never breaks a long string, and gives every item of a list a line of its own. So it writes only the numbers.
"""

import re
import unicodedata

import tomli_w

from game.sim.base.errors import is_printable
from game.storage.toml.messages import END, START
from game.storage.toml.parsing import CURLY_QUOTES

WIDTH = 64  # characters on a line; e-mail breaks lines at 72, and each reply puts "> " in front
_INDENT = "  "
_LONGEST_ESCAPED_KEY = 36  # characters; leaves room on the line for the rest of a heading, or for a number
_UNSAFE_AT_LINE_START = " >[`~"  # these would be taken for indentation, quoting, a heading or a code fence


def key(name: str) -> str:
    """A key, in quotation marks if it needs them. A key cannot be broken, so a long one has only TOML's own escapes."""
    plain = tomli_w.dumps({name: 0}).removesuffix(" = 0\n")
    escaped = f'"{"".join(_letters(name))}"'
    return escaped if plain.startswith('"') and len(escaped) <= _LONGEST_ESCAPED_KEY else plain


def assignment(name: str, value: object) -> str:
    """`name = value`, on as many lines as it needs."""
    start = f"{key(name)} = "
    return start + _value(value, WIDTH - len(start))


def _value(value: object, room: int) -> str:
    """A value on one line if it fits in `room` characters, and otherwise on several."""
    if isinstance(value, str):
        line = f'"{"".join(_letters(value))}"'
        return line if len(line) <= room else _long_string(value)
    if isinstance(value, list | tuple):
        items = [_value(each, WIDTH - len(_INDENT) - 1) for each in value]
        line = f"[{', '.join(items)}]"
        return line if len(line) <= room else _long_list(items)
    return tomli_w.dumps({"x": value}).removeprefix("x = ").rstrip("\n")


def _long_list(items: list[str]) -> str:
    lines: list[str] = []
    for item in items:
        if lines and len(f"{lines[-1]} {item},") <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{_INDENT}{item},")
    return "\n".join(["[", *lines, "]"])


def _long_string(text: str) -> str:
    """A multi-line string. TOML drops a backslash at the end of a line, and all the white space that follows it."""
    letters = _letters(text)
    lines = []
    while letters:
        if letters[0] in _UNSAFE_AT_LINE_START:
            letters = _letters_with_first_escaped(letters)
        count = _letters_that_fit(letters, WIDTH - len(_INDENT) - len('"""'))
        lines.append(_INDENT + "".join(letters[:count]))
        letters = letters[count:]
    return "\\\n".join(['"""', *lines]) + '"""'


def _letters_that_fit(letters: list[str], room: int) -> int:
    """How many letters go on the next line. The line ends after a space if it has one."""
    after_space = 0
    for count, letter in enumerate(letters):
        room -= len(letter)
        if room < 0:
            return after_space or count
        if letter == " ":
            after_space = count + 1
    return len(letters)


def _letters(text: str) -> list[str]:
    """How each character is written in a string: as itself, or as an escape if a message or the reader might change it.

    That is so for curly quotation marks, the second of two spaces, and the words that mark a text's start and end.
    """
    at_risk = {found.start() for found in re.finditer(f"[{CURLY_QUOTES}]|(?<= ) |{START}|{END}", text)}
    letters: list[str] = []
    for index, letter in enumerate(text):
        after_escape = bool(letters) and letters[-1].startswith("\\u")
        if index in at_risk or not is_printable(letter) or (after_escape and unicodedata.combining(letter)):
            letters.append(_escape(letter))  # an accent left as it is would join the last digit of the escape before it
        else:
            letters.append(f"\\{letter}" if letter in '"\\' else letter)
    return letters


def _letters_with_first_escaped(letters: list[str]) -> list[str]:
    """Escape the first letter, and the accents on it."""
    count = 1
    while count < len(letters) and unicodedata.combining(letters[count][0]):
        count += 1
    return [*map(_escape, letters[:count]), *letters[count:]]


def _escape(letter: str) -> str:
    return f"\\u{ord(letter):04X}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08X}"
