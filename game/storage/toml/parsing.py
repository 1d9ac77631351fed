"""Parses TOML as people type it, and says in plain words what is wrong when that fails."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

import tomli  # not `tomllib`, which reads TOML 1.0 or 1.1 depending on the version of Python

from game.sim.base.errors import InputError, brief
from game.storage.toml import messages

COMMA_ADVICE = "Write a decimal point, not a decimal comma (0.5, not 0,5), and no comma between thousands."
MAX_LINE_LENGTH = 2000  # characters; the parser's time grows with the square of a dotted key's length

CURLY_QUOTES = "“”„‘’‚"

_STRING_OR_COMMENT = re.compile(
    "("
    + "|".join(
        [
            r'"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)',
            r"'''[\s\S]*?'''",
            r'"(?:\\.|[^"\\\n])*"',
            r"'[^'\n]*'",
            r"#.*",
            # The same strings after a word processor has curled their quotation marks.
            r'[“”„]{3}(?:\\[\s\S]|[^\\"“”„])*["“”„]{3}',
            r'[“”„](?:\\.|[^"“”„\\\n])*["“”„]',
            r"[‘’‚][^'‘’‚\n]*['‘’‚]",
        ]
    )
    + ")"
)
_STRAIGHTENED = str.maketrans(CURLY_QUOTES, "\"\"\"'''")
_LOOKALIKES = str.maketrans({"\u200b": "", "\ufeff": "", "\u2212": "-", "\u2013": "-"})
_COMMA_IN_NUMBER = re.compile(r"(?<![\d.])\d+,\d+(?![\d.])")
_ADVICE = (
    (_COMMA_IN_NUMBER, COMMA_ADVICE),
    (re.compile(f"[{CURLY_QUOTES}]"), 'Use straight quotation marks ("), not curly ones.'),
    (re.compile(r"=\s*-?\.\d|[\[,]\s*-?\.\d"), "A number needs a digit before its point: 0.5, not .5."),
    (re.compile(r"=\s*\[?\s*[#A-Za-z]"), 'Text needs quotation marks, as in edges = "wrap".'),
)


def plain_toml(written: str) -> str:
    """What someone has written, as the text that a strict TOML parser expects. Comments stay."""
    text = messages.toml_in(unicodedata.normalize("NFC", written.removeprefix("\ufeff")))
    _refuse_long_lines(text)
    return _outside_strings(_STRING_OR_COMMENT.sub(_straightened, text), _tidied)


def parse(written: str) -> dict[str, Any]:
    """Parse text into a dict, or raise an `InputError` that explains the mistake."""
    text = plain_toml(written)
    _refuse_decimal_commas_in_lists(text)
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(_explained(str(error), text)) from error
    except (ValueError, RecursionError) as error:
        raise InputError("It holds a number that is too long or lists that are nested too deeply.") from error


def _refuse_long_lines(text: str) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"Line {number} is longer than {MAX_LINE_LENGTH:,} characters.")


def _straightened(string: re.Match[str]) -> str:
    """Straighten a string that opens with a curly quotation mark. In any other string, curly ones are meant."""
    return string[0].translate(_STRAIGHTENED) if string[0][0] in CURLY_QUOTES else string[0]


def _outside_strings(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to every part of the text that is not in a string or a comment."""
    parts = _STRING_OR_COMMENT.split(text)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)


def _tidied(code: str) -> str:
    """Undo what word processors do to spaces and minus signs, and allow `True` and `FALSE`."""
    return re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), code.translate(_LOOKALIKES))


def _refuse_decimal_commas_in_lists(text: str) -> None:
    """Refuse a list that seems to have a decimal comma in it.

    `[0,1, 0.5]` is valid TOML for three numbers, but the uneven spacing shows that two were meant.
    """
    code = _STRING_OR_COMMENT.sub(lambda skipped: "\n" * skipped[0].count("\n"), text)
    for numbers in re.finditer(r"\[[-\d\s.,]{1,200}\]", code):
        if _COMMA_IN_NUMBER.search(numbers[0]) and re.search(r",\s+[-\d]", numbers[0]):
            line = code.count("\n", 0, numbers.start()) + 1
            raise InputError(f"Line {line}, {brief(numbers[0])}, has a comma inside a number. {COMMA_ADVICE}")


def _explained(complaint: str, text: str) -> str:
    """The parser's error message, with the line that it is about and advice on how to correct it."""
    place = re.search(r" \(at line (\d+), column \d+\)$", complaint)
    if place is None:
        return f"It is not valid TOML, and may be cut short: {complaint[:200]}."
    line = text.split("\n")[int(place[1]) - 1].strip()
    code = re.sub(r'"[^"]*"', '""', line)
    malformed = not complaint.startswith("Cannot")  # "Cannot ..." means that a key or a table is given twice
    advice = next((advice for sign, advice in _ADVICE if malformed and sign.search(code)), None)
    return f"Line {place[1]}, {brief(line)}, is not valid TOML. {advice or complaint[: place.start()][:200] + '.'}"
