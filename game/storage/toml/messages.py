"""Lets TOML travel in a chat or an e-mail: marks its start and its end, and finds it again in a message."""

import re

from game.sim.base.errors import InputError

START = "Flockyard text begins"
END = "Flockyard text ends"

_QUOTING = re.compile(r"[ \t>]*")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)(?:\w*[ \t]*$)?|(?:```|~~~)[ \t]*$", re.MULTILINE)
_VERSION = re.compile(r"^[ \t>]*version[ \t]*=", re.MULTILINE | re.IGNORECASE)
_TOML_LINE = re.compile(
    r"""^[ \t>]*(?:
        [\w.-]+[ \t]*=                          # a key
      | \[\[ | \[\w+\.[^@\n]*\][ \t]*$          # a heading such as [[walls]] or [species.hawk]
      | \[.*\n\s*[\w.-]+[ \t]*=                 # any other heading, if a key follows it; not a label such as [SPAM]
    )""",
    re.MULTILINE | re.VERBOSE,
)


def marked(toml: str) -> str:
    """The text between its two marks. They are comments, so it is still valid TOML."""
    return f"# {START}\n\n{toml}\n# {END}\n"


def toml_in(message: str) -> str:
    """The TOML in a message or a file, without quoting, code fences, greeting and signature.

    Every line keeps its number, so that an error can point at it. Plain TOML comes back with the same meaning.
    """
    text = re.sub(r"\r\r?\n|\r", "\n", message)
    text = re.sub("[\u00a0\u202f]", " ", text)  # non-breaking spaces
    text = _unquoted(text)
    before, body, after = _split_at_marks(text) if START in text or END in text else _split_at_fences(text)
    return _without_prose(before) + body + _without_prose(after)


def _unquoted(text: str) -> str:
    """Take as many `>` from each line as the TOML's first line has. Any further ones are a part of someone's text."""
    first = re.search(START, text) or _TOML_LINE.search(text)
    line_start = text.rfind("\n", 0, first.start()) + 1 if first else 0
    quoting = _QUOTING.match(text, line_start)
    depth = quoting[0].count(">") if quoting else 0
    return re.sub(rf"(?m)^(?:[ \t]*>){{1,{depth}}}", "", text) if depth else text


def _split_at_marks(text: str) -> tuple[str, str, str]:
    """What comes before the start mark, between the marks, and after the end mark."""
    if text.count(START) > 1:
        raise InputError(f"The text has the line '# {START}' more than once. Keep only the part that you want.")
    before, start, rest = text.partition(START) if START in text else ("", "", text)
    body, end, after = rest.partition(END)
    if not end:
        raise InputError(f"The text is cut short: its last line, '# {END}', is missing. Copy all of it again.")
    if not start and not _VERSION.search(body):
        raise InputError(f"The text is cut short: its first line, '# {START}', is missing. Copy all of it again.")
    if "\n" not in body:
        raise InputError("The text has lost its line breaks. Send it in a code block, or as a file.")
    return before, body, after


def _split_at_fences(text: str) -> tuple[str, str, str]:
    """The same for text with no marks, where a Markdown code fence may stand in for them."""
    opening = _FENCE.search(text)
    if not opening or _TOML_LINE.search(text[: opening.start()]):  # a fence after a key may be inside a string
        return "", text, ""
    closing = _FENCE.search(text, opening.end())
    if not closing:
        raise InputError("The text is cut short: its code block does not end. Copy all of it again.")
    return text[: opening.start()], text[opening.end() : closing.start()], text[closing.end() :]


def _without_prose(outside: str) -> str:
    """Empty the lines of a greeting or a signature. From the first line that looks like TOML on, all is kept.

    Someone has added that by hand, so it must be read or refused, and never ignored.
    """
    added = _TOML_LINE.search(outside)
    start = added.start() if added else len(outside)
    return "\n" * outside.count("\n", 0, start) + _FENCE.sub("", outside[start:])
