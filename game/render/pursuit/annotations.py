"""What the window writes over the bug problem's picture: a caption, and one bug's step worked out."""

import pygame

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import ACCENT, PANEL, TEXT, Colour, mix, rgb
from game.render.pursuit.drawing import Drawing
from game.render.strokes import Strokes

ON_DARK, ON_LIGHT = (rgb("#3FE0D0"), ACCENT), (rgb("#00727A"), rgb("#B24A00"))  # the unit vector's and the step's
SHORTEST_UNIT, LONGEST_UNIT, STEP_LENGTH = 18, 48, 120  # points; at their true size these arrows would be specks
ARROW_GAP = 20  # points between the three arrows, which would otherwise lie on one line


def draw_caption(surface: pygame.Surface, caption: str, scale: float) -> None:
    """Write on a card in the margin below the polygon, which stands on a side and so leaves more room there."""
    size = round(14 * scale)
    lines = [text.render(line, size, TEXT, False) for line in text.wrap(caption, size, surface.width - 3 * size)]
    card = pygame.Rect(0, 0, max(line.width for line in lines) + 2 * size, sum(line.height for line in lines) + 4)
    card.midbottom = (surface.width // 2, surface.height - round(3 * scale))
    rounded_box(surface, card, PANEL, size // 2)
    for number, line in enumerate(lines):
        surface.blit(line, line.get_rect(midtop=(card.centerx, card.top + 2 + number * line.height)))


def workings(drawing: Drawing, steps: int, bug: int) -> list[str]:
    """The vector to the target, its length, the unit vector and the step, as they would be written on a board."""
    move = drawing.course.move(steps, bug)
    step = drawing.course.settings.step
    if not move.offset:
        return ["d = (0, 0)", "|d| = 0", "u has no direction", "The bug waits"]
    return [
        f"d = {_pair(move.offset, 2)}",
        f"|d| = {abs(move.offset):.2f}",
        f"u = d / |d| = {_pair(move.unit, 3)}",
        f"step = {step}·u = {_pair(move.step, 2)}",
    ]


def _pair(vector: complex, decimals: int) -> str:
    return f"({vector.real:z.{decimals}f}, {vector.imag:z.{decimals}f})"


def draw_vectors(surface: pygame.Surface, drawing: Drawing, progress: float, bug: int, scale: float) -> None:
    """Three arrows from a bug, and a card with their numbers for the step that it is taking."""
    course = drawing.course
    view = drawing.view
    palette = drawing.look.inks
    colours = palette.neutral, *(ON_DARK if palette.dark else ON_LIGHT)
    places = view.to_pixels(course.places(progress))
    move = course.move(int(progress), bug)
    here = complex(places[bug])
    target = complex(places[course.settings.targets[bug]])
    wanted = scale * min(max(STEP_LENGTH / course.settings.step, SHORTEST_UNIT), LONGEST_UNIT)
    times = max(1, round(wanted / view.scale))
    if move.offset:
        aside = 1j * move.unit * ARROW_GAP * scale
        if ((here - places.mean()) * aside.conjugate()).real < 0:  # outside the ring of bugs, where there is room
            aside = -aside
        _arrow(surface, here, target, "d", (here + target) / 2 - 0.7 * aside, colours[0], palette.ground, scale)
        for place, name, vector in ((1, "u", move.unit), (2, "step", move.step)):
            start = here + place * aside
            end = start + vector * times * view.scale
            label = end + move.unit * (6 + 5 * len(name)) * scale + (place - 1) * 0.4 * aside
            _arrow(surface, start, end, name, label, colours[place], palette.ground, scale)
    note = f"y runs down. u and step are drawn {times}×." if times > 1 else "y runs down."
    rows = list(zip(workings(drawing, int(progress), bug), (colours[0], *colours), strict=True))
    _card(surface, drawing, rows, note, course.points[0, bug].real >= 0, scale)


def _arrow(
    surface: pygame.Surface, start: complex, end: complex, name: str, label: complex,
    colour: Colour, ground: Colour, scale: float,
) -> None:  # fmt: skip
    """Draw a named arrow. Both have a rim of the background's colour, so that they stand out from the paths."""
    ink = Strokes()
    ends = ((start.real, start.imag), (end.real, end.imag))
    size = round(17 * scale)
    ink.line(*ends, 7 * scale, ground)
    ink.arrow(*ends, 3 * scale, colour)
    ink.paint(surface)
    if surface.get_rect().collidepoint(label.real, label.imag):
        for rim in (1, 1j, -1, -1j, 0):
            at = label + 2 * scale * rim
            text.draw(surface, name, (at.real, at.imag), size, ground if rim else colour, True, "center")


def _card(
    surface: pygame.Surface, drawing: Drawing, rows: list[tuple[str, Colour]], note: str, left: bool, scale: float
) -> None:
    """Write the rows on a card in a top corner.

    Its width suits the longest numbers, so it keeps still as they change.
    """
    palette = drawing.look.inks
    margin = round(10 * scale)
    size = round(min(max(surface.width / 52, 15 * scale), 24 * scale))
    small = round(0.72 * size)
    line = round(1.4 * size)
    width = max(text.width("u = d / |d| = (-0.000, -0.000)", size, True), text.width(note, small))
    card = pygame.Rect(margin, margin, width + 2 * margin, len(rows) * line + small + 2 * margin)
    if not left:
        card.right = surface.width - margin
    rounded_box(surface, card, mix(palette.ground, palette.neutral, 0.08), margin)
    x = card.left + margin
    top = card.top + margin // 2
    for number, (words, colour) in enumerate(rows):
        text.draw(surface, words, (x, top + number * line), size, colour, True)
    text.draw(surface, note, (x, top + len(rows) * line + 2), small, mix(palette.ground, palette.neutral, 0.75))
