"""Draws text in any alphabet. Any string is safe, and is shown as plain text."""

import bisect
import functools
import unicodedata

import pygame

from game.render.fonts import font, runs
from game.render.palette import TEXT, Colour

LONGEST_LINE = 400  # characters; no window shows more, and SDL refuses a surface that is too wide
LONGEST_TEXT = 4000
JOINERS = "\u200c\u200d"


def can_show(character: str) -> bool:
    """Whether a character is a letter, a sign, a space, or a zero-width joiner such as Persian and Hindi need."""
    return character.isprintable() or character in JOINERS or unicodedata.category(character) == "Zs"


def plain(text: str) -> str:
    """Make one line safe to draw. File names can hold NULs and lone surrogates, which make SDL raise an error."""
    line = text[:LONGEST_LINE]
    return line if line.isprintable() else "".join(each if can_show(each) else "?" for each in line)


@functools.lru_cache(maxsize=1024)
def render(text: str, size: int, colour: Colour = TEXT, bold: bool = False) -> pygame.Surface:
    """One line as a picture. It is cached and shared, so copy it before changing it."""
    usual = font(size, bold)
    x = 0
    picture = pygame.Surface((width(text, size, bold), max(usual.get_height(), usual.size(" ")[1])), pygame.SRCALPHA)
    for words, face in runs(plain(text)):
        own = font(size, bold, face)
        if own.size(words)[0]:  # SDL raises on text of no width, such as a zero-width joiner
            x = picture.blit(own.render(words, True, colour), (x, usual.get_ascent() - own.get_ascent())).right
    return picture


def draw(
    surface: pygame.Surface,
    text: str,
    position: tuple[float, float],
    size: int,
    colour: Colour = TEXT,
    bold: bool = False,
    anchor: str = "topleft",
) -> pygame.Rect:
    """Draw one line with its `anchor`, any point of a `pygame.Rect` such as "midleft", at `position`."""
    picture = render(text, size, colour, bold)
    place = picture.get_rect(**{anchor: (round(position[0]), round(position[1]))})
    surface.blit(picture, place)
    return place


@functools.lru_cache(maxsize=4096)
def width(text: str, size: int, bold: bool = False) -> int:
    return sum(font(size, bold, face).size(words)[0] for words, face in runs(plain(text)))


def shorten(text: str, size: int, room: int, bold: bool = False) -> str:
    """The text, cut and ended with an ellipsis if it is wider than `room` pixels."""
    if width(text, size, bold) <= room:
        return text
    return text[: _fitting(text, size, room - width("…", size, bold), bold)].rstrip() + "…"


@functools.lru_cache(maxsize=256)
def wrap(text: str, size: int, room: int, bold: bool = False) -> tuple[str, ...]:
    """Break text into lines of at most `room` pixels: at newlines, at spaces, and inside a word that is too long."""
    lines = []
    for rest in text[:LONGEST_TEXT].split("\n"):
        while len(rest) > 1 and width(rest, size, bold) > room:
            fits = max(_fitting(rest, size, room, bold), 1)
            space = rest.rfind(" ", 0, fits + 1)
            end = space if space > 0 else fits
            lines.append(rest[:end])
            rest = rest[end:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)


def _fitting(text: str, size: int, room: int, bold: bool) -> int:
    """How many of the first characters fit in `room` pixels."""
    line = plain(text)
    return bisect.bisect_right(range(1, len(line) + 1), room, key=lambda count: width(line[:count], size, bold))
