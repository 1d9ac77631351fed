"""How the parts of a machine look: fans, drains, portals, gates and nests."""

import math

import pygame

from game.render import text
from game.render.appearance import draw_icon, species_colour
from game.render.flat.entities import EntityPainter
from game.render.flat.field import SOLID, SOLID_RIM
from game.render.palette import DIM, FIELD, TEXT, Colour, mix, rgb
from game.render.strokes import toward
from game.render.view import Pixel
from game.sim.entities import Drain, Entity, Fan, Gate, Nest, Portal
from game.sim.model.state import State

WIND, DRAIN, PIT = rgb("#9AD8FF"), rgb("#A9B8DC"), rgb("#02030A")
PAIR_COLOURS = tuple(rgb(code) for code in ("#D98BFF", "#3FE0D0", "#FF9A4D", "#FF8AD8", "#C6FF5E", "#7FC4FF"))
LANES = 7  # of a fan's wind
DASH, CHEVRON, DOT = 11, 34, 14  # points from one to the next, along a gate and between a portal's mouths
MOST_MARKS = 200  # along any one line, however far the view is zoomed in
GOLDEN = 0.618  # multiples of it are spread evenly, without looking regular


def short(count: int) -> str:
    """A count in at most five characters."""
    if count < 10_000:
        return f"{count:,}"
    return f"{count // 1000}k" if count < 1_000_000 else f"{count / 1e6:.3g}M"


def _between(start: Pixel, end: Pixel, share: float) -> Pixel:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


class PartPainter:
    """Adds parts to the `painter`'s strokes. Their figures and icons wait for `label`, so that no boid covers them."""

    def __init__(self, painter: EntityPainter, state: State, colour_blind: bool) -> None:
        self._painter, self._state, self._colour_blind = painter, state, colour_blind
        self._ink, self._camera, self._scale = painter.ink, painter.camera, painter.scale
        self._words: list[tuple[str, Pixel, Colour]] = []
        self._icons: list[tuple[int, Pixel]] = []  # by species
        self._pairs = 0

    def part(self, part: Entity, id: int = -1, opacity: float = 1.0) -> None:
        """Any other kind of entity is left out. A ghost has no `id`."""
        count = self._state.counters.get(id, 0)
        match part:
            case Fan():
                self._fan(part, opacity)
            case Drain():
                self._drain(part, count, opacity)
            case Portal():
                self._portal(part, opacity)
            case Gate():
                self._gate(part, opacity)
            case Nest():
                self._nest(part, max(part.limit - count, 0), opacity)

    def label(self, surface: pygame.Surface) -> None:
        side, near = round(15 * self._scale), self._camera.viewport.inflate(100, 100)
        for index, spot in self._icons:
            if near.collidepoint(spot):
                area = pygame.Rect(0, 0, side, side).move_to(center=spot)
                draw_icon(surface, area, self._state.species[index].shape, self._colour(index))
        for words, (x, y), colour in self._words:
            if near.collidepoint(x, y):
                for drop, shade in ((1, PIT), (0, colour)):
                    text.draw(surface, words, (x + drop, y + drop), round(12 * self._scale), shade, True, "center")

    def _colour(self, index: int) -> Colour:
        return species_colour(self._state.species, index, self._colour_blind)

    def _indices(self, part: Entity) -> list[int]:
        return [k for k, each in enumerate(self._state.species) if each.name in part.species_named]

    def _caption(self, words: str, centre: Pixel, radius: float, colour: Colour, room: float) -> None:
        """In the middle of a disc with that much `room`, or else under it."""
        drop = 0 if radius >= room * self._scale else radius + 11 * self._scale
        self._words.append((words, (centre[0], centre[1] + drop), colour))

    def _fan(self, fan: Fan, opacity: float) -> None:
        """A rotor in a cowl that opens downwind, and gusts that cross its reach."""
        ink, scale, seconds = self._ink, self._scale, self._painter.seconds
        reach, hub, angle = self._painter.reach_of(fan), 13 * scale, math.radians(fan.direction)
        speed = 0.35 * math.sqrt(fan.strength)
        for centre in self._camera.pixels_of(fan.position, max(reach, 3 * hub)):
            ink.ring(centre, reach, scale, WIND, 0.16 * opacity)
            for gust in range(2 * LANES if fan.strength else 0):
                aside = (gust // 2 - LANES // 2) / (LANES / 2 + 0.3)
                chord = math.sqrt(1 - aside * aside)
                along = 2 * ((gust // 2 * GOLDEN + gust / 2 + speed * seconds) % 1) - 1
                head = toward(toward(centre, angle + math.pi / 2, aside * reach), angle, along * chord * reach)
                tail = toward(head, angle, -min(0.28, (1 + along) * chord) * reach)
                ink.arrow(tail, head, 1.3 * scale, WIND, 0.6 * chord * (1 - along * along) * opacity)
            ink.disc(centre, hub, SOLID, opacity)
            ink.ring(centre, hub, 2.4 * scale, WIND, opacity, angle + math.pi, 2.2)
            for blade in range(3):
                turn = math.tau * blade / 3 + 12 * speed * seconds
                ink.ring(centre, 0.42 * hub, 0.52 * hub, WIND, 0.85 * opacity, turn, 0.55)
            ink.arrow(toward(centre, angle, hub), toward(centre, angle, 2.1 * hub), 2.2 * scale, WIND, opacity)

    def _drain(self, drain: Drain, count: int, opacity: float) -> None:
        """A pit with a toothed rim, into which rings sink."""
        ink, scale, radius = self._ink, self._scale, self._painter.disk_of(drain)
        for centre in self._camera.pixels_of(drain.position, radius + 30 * scale):
            ink.disc(centre, radius, PIT, opacity)
            for ripple in range(3):
                out = (ripple / 3 - 0.5 * self._painter.seconds) % 1
                ink.ring(centre, out * radius, 1.3 * scale, DRAIN, 0.5 * out * out * opacity)
            ink.ring(centre, radius, 2 * scale, DRAIN, opacity)
            for angle in (math.tau * tooth / 12 for tooth in range(12)):
                inner = toward(centre, angle, max(radius - 5 * scale, 0.7 * radius))
                ink.line(inner, toward(centre, angle, radius), 1.8 * scale, DRAIN, opacity)
            self._caption(short(count), centre, radius, TEXT, room=21)

    def _portal(self, portal: Portal, opacity: float) -> None:
        """Two whirls of one colour and letter, joined by dots. A bent arrow shows how each turns what enters it."""
        ink, scale, radius = self._ink, self._scale, self._painter.disk_of(portal)
        colour, letter = PAIR_COLOURS[self._pairs % len(PAIR_COLOURS)], chr(ord("A") + self._pairs % 26)
        self._pairs += 1
        dx, dy = (self._camera.space.offset(portal.position, portal.exit) * self._camera.scale).tolist()
        apart, way = math.hypot(dx, dy), math.atan2(dy, dx)
        dots = min(int((apart - 2 * radius) / (DOT * scale)), MOST_MARKS)
        for centre in self._camera.pixels_of(portal.position, apart):
            for dot in range(1, dots):
                spot = toward(centre, way, radius + (apart - 2 * radius) * dot / dots)
                ink.disc(spot, 1.2 * scale, colour, 0.4 * opacity)
        for mouth, spin in ((portal.position, 1), (portal.exit, -1)):
            for centre in self._camera.pixels_of(mouth, 1.8 * radius + 30 * scale):
                ink.glow(centre, 1.8 * radius, colour, 0.55 * opacity)
                ink.disc(centre, radius, mix(FIELD, colour, 0.14), opacity)
                ink.ring(centre, radius, 2.4 * scale, colour, opacity)
                for arm in range(6):
                    inner = arm % 2
                    facing = math.tau * arm / 6 + spin * (1.6 + inner) * self._painter.seconds
                    ink.ring(centre, (0.78 - 0.2 * inner) * radius, 1.5 * scale, colour, 0.65 * opacity, facing, 0.6)
                if portal.turn:
                    half, reach = spin * math.radians(portal.turn) / 2, radius + 8 * scale
                    ink.ring(centre, reach, 2 * scale, colour, opacity, -math.pi / 2, abs(half))
                    end = toward(centre, half - math.pi / 2, reach)
                    way = half if half > 0 else half + math.pi
                    ink.arrow(toward(end, way, -6 * scale), toward(end, way, 6 * scale), 2 * scale, colour, opacity)
                self._caption(letter, centre, radius, mix(colour, TEXT, 0.6), room=12)

    def _gate(self, gate: Gate, opacity: float) -> None:
        """Dashes between two posts, in the colours of whoever may pass, with their icons and chevrons for one way."""
        ink, scale, passing = self._ink, self._scale, self._indices(gate)
        colours = [self._colour(index) for index in passing] or [TEXT if gate.one_way else DIM]
        width, forward = max(2 * gate.radius * self._camera.scale, 4 * scale), math.atan2(*gate.forward[::-1])
        for start, end in self._painter.rods(gate):
            length = math.dist(start, end)
            ink.line(start, end, width, SOLID, opacity)
            dashes = min(max(round(length / (DASH * scale)), 1), MOST_MARKS)
            gap = 0.28 if passing or gate.one_way else 0.0  # a shut gate is one unbroken bar
            for dash in range(dashes):
                ends = [_between(start, end, (dash + share) / dashes) for share in (gap, 1 - gap)]
                ink.line(ends[0], ends[1], 2.6 * scale, colours[dash % len(colours)], opacity)
            chevrons = min(max(round(length / (CHEVRON * scale)), 1), MOST_MARKS) * gate.one_way
            for k in range(chevrons):
                ahead = width / 2 + (10 + 2 * math.sin(4 * self._painter.seconds)) * scale
                tip = toward(_between(start, end, (k + 0.5) / chevrons), forward, ahead)
                for side in (-0.75, 0.75):
                    barb = toward(tip, forward + side, -7 * scale)
                    ink.line(barb, tip, 2 * scale, colours[k % len(colours)], opacity)
            for post in (start, end):
                ink.disc(post, width / 2 + 3.5 * scale, mix(SOLID_RIM, TEXT, 0.4), opacity)
                ink.disc(post, width / 2 + 1.5 * scale, SOLID, opacity)
            if passing:
                sign = toward(_between(start, end, 0.5), forward, -width / 2 - 11 * scale)
                self._sign(passing, sign, forward - math.pi / 2, opacity)

    def _sign(self, species: list[int], centre: Pixel, along: float, opacity: float) -> None:
        """A row of icons, on a plate so that they are not taken for boids."""
        spots = [toward(centre, along, (k - (len(species) - 1) / 2) * 17 * self._scale) for k in range(len(species))]
        for width, colour in ((23, SOLID_RIM), (20, SOLID)):
            self._ink.line(spots[0], spots[-1], width * self._scale, colour, opacity)
        self._icons += zip(species, spots, strict=True)

    def _nest(self, nest: Nest, left: int, opacity: float) -> None:
        """A woven ring round its species' icon. The bold part of the rim, and the figure, are what is left."""
        ink, scale, radius = self._ink, self._scale, self._painter.disk_of(nest)
        own, share = self._indices(nest), left / max(nest.limit, 1)
        colour = self._colour(own[0]) if own else DIM
        sway = 0.12 * math.sin(2 * self._painter.seconds) * bool(left)
        for centre in self._camera.pixels_of(nest.position, radius + 30 * scale):
            ink.disc(centre, radius, mix(FIELD, colour, 0.16 if left else 0.06), opacity)
            for angle in (math.tau * twig / 9 + sway for twig in range(9)):
                ends = toward(centre, angle, 0.86 * radius), toward(centre, angle + 1.25, 0.66 * radius)
                ink.line(*ends, 1.4 * scale, colour, 0.55 * opacity)
            ink.ring(centre, radius, 1.2 * scale, colour, 0.5 * opacity)
            if left:
                ink.ring(centre, radius, 3.2 * scale, colour, opacity, math.pi * (share - 0.5), math.pi * share)
            self._icons += [(index, centre) for index in own]
            self._caption(short(left), centre, radius, colour if left else DIM, room=math.inf)
