"""Chooses a font and a direction for each stretch of a line, so that any alphabet can be drawn."""

import functools
import importlib.resources
import itertools
import unicodedata
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import pygame

# pygame_gui ships these, so names look the same on every machine. The system's fonts fill in what they lack.
_SHIPPED = (
    "NotoSans-{}.ttf", "NotoSansHebrew-{}.ttf", "NotoSansArabic-{}.ttf", "NotoSansGeorgian-{}.ttf",
    "NotoSansSC-{}.otf", "NotoSansJP-{}.otf", "NotoSansKR-{}.ttf",
)  # fmt: skip
_WIDE_SYSTEM_FONTS = (
    "segoeui", "nirmalaui", "leelawadeeui", "microsoftjhenghei", "ebrima", "segoeuisymbol",  # Windows
    "arialunicodems", "arialunicode", "pingfang", "applesymbols",  # macOS
    "notosanscjktc", "dejavusans", "notosanssymbols2", "freesans",
)  # fmt: skip
_SCRIPTS = {  # scripts whose letters join or change places, by the first word of a letter's Unicode name
    "ARABIC": "Arab", "HEBREW": "Hebr", "DEVANAGARI": "Deva", "BENGALI": "Beng", "GUJARATI": "Gujr",
    "GURMUKHI": "Guru", "KANNADA": "Knda", "MALAYALAM": "Mlym", "TAMIL": "Taml", "TELUGU": "Telu", "THAI": "Thai",
}  # fmt: skip
_NO_LETTER = "\uffff"


class Face(NamedTuple):
    """A font file, with {} in place of its weight, and the script and direction to write in."""

    path: str
    script: str = "Latn"
    right_to_left: bool = False


def _shipped(name: str) -> str:
    return str(importlib.resources.files("pygame_gui") / "data" / name)


LATIN = Face(_shipped(_SHIPPED[0]))


def path_of(face: Face, bold: bool) -> str:
    return face.path.replace("-{}.", "-Bold." if bold else "-Regular.")


@functools.lru_cache(maxsize=96)  # each holds its file open
def font(size: int, bold: bool = False, face: Face = LATIN) -> pygame.Font:
    """Noto Sans unless another is named, `size` pixels to the em."""
    pygame.font.init()
    opened = pygame.Font(path_of(face, bold), max(size, 1))
    if face != LATIN:
        opened.set_script(face.script)
        opened.set_direction(pygame.DIRECTION_RTL if face.right_to_left else pygame.DIRECTION_LTR)
    return opened


def runs(line: str) -> list[tuple[str, Face]]:
    """The stretches of a line that share a font and a direction, in the order that they stand from left to right."""
    if line.isascii():
        return [(line, LATIN)]
    faces: list[Face] = []
    levels = _levels(line)
    for character, level in zip(line, levels, strict=True):
        attached = faces and unicodedata.category(character) in ("Mn", "Mc", "Cf")
        faces.append(faces[-1] if attached else _face_for(character)._replace(right_to_left=level == 1))
    groups = itertools.groupby(zip(line, faces, levels, strict=True), key=lambda each: each[1:])
    order = [("".join(each[0] for each in group), face, level) for (face, level), group in groups]
    for depth in (2, 1):
        blocks = itertools.groupby([(run[2] >= depth, run) for run in order], lambda each: each[0])
        order = [run for turn, block in blocks for _, run in list(block)[:: -1 if turn else 1]]
    return [(words, face) for words, face, _ in order]


def _levels(line: str) -> list[int]:
    """Each character's embedding level: 0 or 2 if it runs left to right, and 1 if it runs right to left.

    This is the core of the Unicode Bidirectional Algorithm (UAX #9).
    """
    kinds = [{"AL": "R", "AN": "EN"}.get(kind, kind) for kind in map(unicodedata.bidirectional, line)]
    for place in range(1, len(kinds)):
        in_number = kinds[place] in ("CS", "ES") and kinds[place - 1 : place + 2 : 2] == ["EN", "EN"]
        if in_number or kinds[place] in ("NSM", "BN"):
            kinds[place] = kinds[place - 1]
    base = next((kind for kind in kinds if kind in ("L", "R")), "L")
    before = list(itertools.accumulate(kinds, lambda last, kind: kind if kind in ("L", "R") else last, initial=base))
    levels = []
    after = base
    for kind, side in zip(reversed(kinds), reversed(before[1:]), strict=True):
        if kind in ("L", "R", "EN"):
            after = side
        leftward = (side if side == after else base) == "R"
        levels.append((2 if kind == "EN" else 1) if leftward else 2 * (base == "R"))
    return levels[::-1]


@functools.lru_cache(maxsize=8192)
def _face_for(character: str) -> Face:
    """The first font that has the character. Where none has, Noto Sans draws a box."""
    alphabet = unicodedata.name(character, " ").partition(" ")[0]
    for path in itertools.chain(map(_shipped, _SHIPPED), _system_fonts(alphabet)):
        try:
            probe = font(200, face=Face(path))
            if probe.metrics(character) not in ([None], probe.metrics(_NO_LETTER)):  # a box has metrics too
                return Face(path, _SCRIPTS.get(alphabet, "Latn"))
        except (OSError, pygame.error):  # a damaged font, or one with bitmaps only
            continue
    return LATIN


def _system_fonts(alphabet: str) -> Iterator[str]:
    for name in (f"notosans{alphabet.lower()}", *_WIDE_SYSTEM_FONTS):
        with warnings.catch_warnings(action="ignore"):  # about each font that is not there
            path = pygame.font.match_font(name)
        if path:
            yield path
