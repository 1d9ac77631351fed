"""The species editor's pictures: a grid with a cell for each ordered pair of species, and the food web."""

import math
from collections.abc import Callable, Iterator

import pygame

from game.render.appearance import draw_icon
from game.render.palette import ACCENT, CONTROL, DIM, FIELD, RAISED, TEXT, Colour, mix, rgb
from game.render.raster.pixels import direct_surface
from game.render.strokes import Strokes, toward
from game.scenes.common.panel.species.roster import Roster
from game.ui import Clickable, Control, Element
from game.ui.widgets.pen import Pen, Ruler
from game.ui.widgets.sliders import one_gesture

FEW_SPECIES = 5  # with more, a grid and the food web are drawn flatter, so that both fit a small window
NAME_WIDTH = 76  # the fewest points for the badges and names at the left of a grid
NAME_SIZE = 12
BADGE_WIDTH = 20  # points before a name
NARROWEST_CELL = 30  # points; a long name is cut short before the cells get narrower than this
# These two colours can be told apart with any kind of colour blindness.
ATTRACTED = rgb("#3FE0D0")
REPELLED = rgb("#FF9A4D")
PULLS = (0.0, 0.5, 1.0, -1.0, -0.5)  # the attractions that clicks on a cell step through
FULL_DRAG = 60  # points of drag that change an attraction by 1


def shape_and_colour(roster: Roster, name: str) -> tuple[str, Colour]:
    """How a species is drawn. A control may still ask just after its species has been removed."""
    if name not in roster.names:
        return "ring", DIM
    return roster.named(name).shape, roster.workspace.colour_of(roster.names.index(name))


def draw_badge(pen: Pen, roster: Roster, name: str, centre: tuple[float, float], size: float = 16) -> None:
    shape, colour = shape_and_colour(roster, name)
    if roster.workspace.flat:
        draw_icon(pen.surface, pen.rect(pygame.FRect(0, 0, size, size).move_to(center=centre)), shape, colour)
    else:
        pen.icon("plane", centre, colour, size)


class _Header(Control):
    """A species' badge above its column, or its badge and name beside its row."""

    def __init__(self, roster: Roster, name: str, beside: bool) -> None:
        self._roster = roster
        self._name = name
        self._beside = beside
        self.tip = name.capitalize()

    def state(self) -> object:
        return shape_and_colour(self._roster, self._name)

    def paint(self, pen: Pen) -> None:
        x, y = pen.area.center
        draw_badge(pen, self._roster, self._name, (8 if self._beside else x, y))
        if self._beside:
            pen.text(self._name.capitalize(), (BADGE_WIDTH, y), size=NAME_SIZE, room=pen.area.width - BADGE_WIDTH - 2)


class PairGrid(Control):
    """A row and a column for each species. `cell(row, column)` makes a control, or None to leave a blank."""

    def __init__(self, roster: Roster, cell: Callable[[str, str], Control | None]) -> None:
        self._roster = roster
        self._names = roster.names
        self._cell = cell
        self._row_height = 30 if len(self._names) <= FEW_SPECIES else 21
        self._name_width: float = NAME_WIDTH

    def height(self, ruler: Ruler, width: float) -> float:
        """This also makes room for the longest name, because `parts` has no ruler."""
        wanted = BADGE_WIDTH + max(ruler.measure(name.capitalize(), NAME_SIZE) for name in self._names) + 6
        self._name_width = max(min(wanted, width - NARROWEST_CELL * len(self._names)), NAME_WIDTH)
        return 20 + self._row_height * len(self._names)

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        left = self._name_width
        across = min((area.width - left + 2) / len(self._names), 66)
        for k, name in enumerate(self._names):
            top = area.y + 20 + k * self._row_height
            height = self._row_height - 2
            above = pygame.FRect(area.x + left + k * across, area.y, across - 2, 18)
            yield _Header(self._roster, name, beside=False), above
            yield _Header(self._roster, name, beside=True), pygame.FRect(area.x, top, left, height)
            for column, other in enumerate(self._names):
                if cell := self._cell(name, other):
                    yield cell, pygame.FRect(area.x + left + column * across, top, across - 2, height)


def paint_cell(pen: Pen, colour: Colour | None, outline: Colour | None = None) -> None:
    """Paint a cell's background in `colour`, or like a plain button if that is None."""
    face = (mix(colour, TEXT, 0.2) if pen.hovered else colour) if colour else RAISED if pen.hovered else CONTROL
    pen.box(pen.area, face, 5, (TEXT if colour else ACCENT) if pen.focused else outline)


class LinkCell(Clickable):
    """A cell that switches a link between two species, such as a hunt. While it is on, it has the first's colour."""

    def __init__(
        self,
        roster: Roster,
        verb: str,
        pair: tuple[str, str],
        is_on: Callable[[str, str], bool],
        toggle: Callable[[str, str], object],
    ) -> None:
        label = f"{pair[0].capitalize()} {verb} {pair[1].capitalize()}"
        super().__init__(label, lambda: toggle(*pair), label)
        self._roster = roster
        self._pair = pair
        self._is_on = is_on

    def state(self) -> Colour | None:
        return shape_and_colour(self._roster, self._pair[0])[1] if self._is_on(*self._pair) else None

    def paint(self, pen: Pen) -> None:
        paint_cell(pen, colour := self.state())
        if colour:
            pen.icon("check", pen.area.center, FIELD if sum(colour) > 250 else TEXT, 13)


class AttractionCell(Clickable):
    """A cell for the attraction of one species to another.

    A click steps through `PULLS`, and a drag to the right or upward raises the value. Both make this the chosen pair.
    """

    def __init__(self, roster: Roster, pair: tuple[str, str], chosen: list[str]) -> None:
        name, other = (each.capitalize() for each in pair)
        tip = f"How strongly {name} is drawn to {other}, or below 0 driven off. Click, or drag"
        super().__init__(f"{name} to {other}", self._step, tip)
        self._roster = roster
        self._pair = pair
        self._chosen = chosen
        self._pressed_at = pygame.Vector2()
        self._pull_at_press = 0.0
        self._dragged = False

    @property
    def pull(self) -> float:
        return self._roster.attraction(*self._pair)

    def _step(self) -> None:
        self._chosen[:] = self._pair
        nearest = min(PULLS, key=lambda each: abs(each - self.pull))
        with one_gesture(self._roster.workspace.gesture):
            self._roster.attract(*self._pair, PULLS[(PULLS.index(nearest) + 1) % len(PULLS)])

    def press(self, element: Element, at: pygame.Vector2) -> None:
        self._pressed_at = at
        self._pull_at_press = self.pull
        self._dragged = False
        self._chosen[:] = self._pair
        self._roster.workspace.gesture(True)

    def drag(self, element: Element, at: pygame.Vector2) -> None:
        across, down = at - self._pressed_at
        self._dragged |= math.hypot(across, down) > 4
        if self._dragged:
            pull = pygame.math.clamp(self._pull_at_press + (across - down) / FULL_DRAG, -1, 1)
            self._roster.attract(*self._pair, round(20 * pull) / 20)

    def release(self, element: Element, inside: bool) -> None:
        self._roster.workspace.gesture(False)
        super().release(element, inside and not self._dragged)

    def state(self) -> object:
        return self.pull, tuple(self._chosen) == self._pair

    def paint(self, pen: Pen) -> None:
        pull = self.pull
        colour = mix(CONTROL, ATTRACTED if pull > 0 else REPELLED, 0.15 + 0.85 * abs(pull)) if pull else None
        paint_cell(pen, colour, TEXT if tuple(self._chosen) == self._pair else None)
        if pull:
            roomy = pen.area.width > 34
            words = f"{round(pull, 2):+g}" if roomy else f"{round(pull, 1) + 0:g}".replace("0.", ".")
            pen.text(words, pen.area.center, FIELD if abs(pull) > 0.45 else TEXT, 12 if roomy else 11, anchor="center")


class FoodWeb(Control):
    """The species in a ring, with an arrow from each hunter to its prey."""

    _label = "Food web"
    tip = "An arrow leads from each hunter to its prey"

    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    def height(self, ruler: Ruler, width: float) -> float:
        return 108 if len(self._roster.names) <= FEW_SPECIES else 68

    def state(self) -> object:
        return [(shape_and_colour(self._roster, each.name), each.hunts) for each in self._roster.species]

    def paint(self, pen: Pen) -> None:
        roster = self._roster
        area = pen.area
        scale = pen.scale
        turn = math.tau / len(roster.names)
        ways = [pygame.Vector2(0, -1).rotate_rad(turn * (k - 0.5)) for k in range(len(roster.names))]
        middle = (min(way.y for way in ways) + max(way.y for way in ways)) / 2
        places = {
            name: (area.centerx + 88 * way.x, area.centery + (area.height / 2 - 12) * (way.y - middle))
            for name, way in zip(roster.names, ways, strict=True)
        }
        ink = Strokes()
        for hunter in roster.species:
            for prey in hunter.hunts:
                start, end = ([scale * each for each in places[name]] for name in (hunter.name, prey))
                angle = math.atan2(end[1] - start[1], end[0] - start[0])
                # If two species hunt each other, move both arrows aside so that they do not overlap.
                aside = 0.28 if roster.hunts(prey, hunter.name) else 0.0
                ends = toward(start, angle + aside, 13 * scale), toward(end, angle + math.pi - aside, 13 * scale)
                ink.arrow(*ends, 1.7 * scale, shape_and_colour(roster, hunter.name)[1])
        canvas = direct_surface(pen.surface.get_size())  # strokes need an opaque surface
        canvas.fill(FIELD)
        ink.paint(canvas)
        pen.box(area, FIELD)
        inside = pen.rect(area.inflate(-8, -8))
        pen.surface.blit(canvas, inside, inside)
        for name, place in places.items():
            draw_badge(pen, roster, name, place, 18)
