"""The one error that bad input raises, and help with wording it."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A setting, name, file or argument that Flockyard cannot use. The message names the cause.

    >>> import game
    >>> world = game.create("empty")
    >>> try:
    ...     world.set("cohesion", 99)
    ... except game.InputError as error:
    ...     print(error)
    cohesion must be a number from 0 to 5, not 99.
    """


class WrongUse(InputError, TypeError):
    """Takes the place of a `TypeError` from Python, with a clearer message."""


class WrongAttribute(InputError, AttributeError):
    """Takes the place of an `AttributeError` from Python, with a clearer message."""


def no_such_attribute(owner: str, name: str, known: Iterable[str]) -> WrongAttribute:
    return WrongAttribute(str(unknown(f"field of {owner}", name, (each for each in known if each[0] != "_"))))


def brief(value: object) -> str:
    """Quote a user's value, cut short enough for a one-line message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print integers of thousands of digits
        text = "a huge number"
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`. It suggests the most similar name, and lists them all."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name)[:100].lower(), names, n=1, cutoff=0.5)
    guess = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return InputError(f"Unknown {what} {brief(name)}.{guess} Allowed: {', '.join(names) or 'none'}.")


def is_printable(text: str) -> bool:
    """As `str.isprintable`, but it allows the zero-width joiners that Persian and the scripts of India need."""
    return text.replace("\u200c", "").replace("\u200d", "").isprintable()
