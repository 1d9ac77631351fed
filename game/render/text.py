"""Draws text in the fonts that pygame_gui ships. Any string is safe, and is shown as plain text."""

import bisect
import functools
import importlib.resources

import pygame

from game.render.palette import TEXT, Colour

LONGEST_LINE = 400  # characters; no window shows more, and SDL refuses a surface that is too wide
LONGEST_TEXT = 4000


def font_path(bold: bool = False) -> str:
    name = "NotoSans-Bold.ttf" if bold else "NotoSans-Regular.ttf"
    return str(importlib.resources.files("pygame_gui") / "data" / name)


@functools.cache
def font(size: int, bold: bool = False) -> pygame.Font:
    """Noto Sans, `size` pixels to the em. It has no arrows, ticks or transport signs: draw those."""
    pygame.font.init()
    return pygame.Font(font_path(bold), max(size, 1))


def plain(text: str) -> str:
    """One line without the NULs and lone surrogates that make SDL raise, and that file names can hold."""
    line = text[:LONGEST_LINE]
    return line if line.isprintable() else "".join(each if each.isprintable() else "?" for each in line)


@functools.lru_cache(maxsize=1024)
def render(text: str, size: int, colour: Colour = TEXT, bold: bool = False) -> pygame.Surface:
    """One line as a picture. It is cached and shared, so copy it before changing it."""
    face = font(size, bold)
    if not width(text, size, bold):  # SDL raises on text of no width, such as a zero-width space
        return pygame.Surface((0, face.get_height()), pygame.SRCALPHA)
    return face.render(plain(text), True, colour)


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
    return font(size, bold).size(plain(text))[0]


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
    face, line = font(size, bold), plain(text)
    return bisect.bisect_right(range(1, len(line) + 1), room, key=lambda count: face.size(line[:count])[0])
