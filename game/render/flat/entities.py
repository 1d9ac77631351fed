"""How each kind of entity looks in 2D. To add a kind, write its painter here and give it a row in `PAINTERS`."""

import math
from typing import Any, TypeVar

import pygame

from game.render.appearance import LURE_COLOUR, SCARE_COLOUR, VORTEX_COLOUR
from game.render.flat.entity_painter import (
    NEAR_BLACK,
    EntityCanvas,
    EntityPainter,
    Status,
    count_toward,
    short_count,
)
from game.render.flat.field import SOLID_FILL, SOLID_RIM
from game.render.flat.sources import ButtonPainter, ClockPainter, RelayPainter, SensorPainter
from game.render.flat.wires import LIT, wire_ends
from game.render.palette import ACCENT, DIM, FIELD, TEXT, Colour, mix, rgb
from game.render.strokes import toward
from game.render.view import Pixel
from game.sim.entities import (
    Clock,
    Drain,
    Effect,
    Emitter,
    Entity,
    Fan,
    Force,
    Gate,
    Lure,
    Nest,
    Obstacle,
    Portal,
    PushButton,
    Relay,
    Scare,
    Sensor,
    Vortex,
    Wall,
)
from game.sim.entities.force import CORE
from game.sim.model.state import State
from game.sim.wires.signals import is_sending

FAN_COLOUR = rgb("#9AD8FF")
DRAIN_COLOUR = rgb("#A9B8DC")
PAIR_COLOURS = tuple(rgb(code) for code in ("#D98BFF", "#3FE0D0", "#FF9A4D", "#FF8AD8", "#C6FF5E", "#7FC4FF"))
RIPPLES = 3  # round a force
GUST_ROWS = 7  # the parallel lines along which a fan's gusts travel
DASH_SPACING = 11  # points from one dash of a gate to the next
CHEVRON_SPACING = 34  # points from one chevron of a one-way gate to the next
DOT_SPACING = 14  # points between the dots that join a portal's two openings
TWIG_SPACING = 11  # points from one twig of a nest to the next
WEAVE_WIDTH = 13  # points across the band of twigs, in all but a small nest
MOST_LINE_MARKS = 200  # dashes, chevrons, dots or twigs along any one line, however far the view is zoomed in
GOLDEN_FRACTION = 0.618  # the fractional parts of its multiples are spread evenly, without looking regular

B = TypeVar("B", bound=Obstacle)


class SolidPainter(EntityPainter[Obstacle]):
    """A rock. `EntityCanvas.add_solids` draws it, and shows that it is selected by the colour of its rim."""

    is_solid = True
    ghost_on_top = True

    def draw_outlined(self, canvas: EntityCanvas, entity: Obstacle, status: Status, colour: Colour) -> None:
        pass

    def draw_ghost(self, canvas: EntityCanvas, entity: Obstacle) -> None:
        canvas.add_solids([(entity, ACCENT)], 0.4)


class BarrierPainter(EntityPainter[B]):
    """What walls and gates share: they are long, have a handle at each end, and are resized from the side."""

    def extent(self, entity: B) -> float:
        """Quicker than going by the anchors, which matters among hundreds of walls."""
        return entity.radius + math.hypot(*entity.axis)

    def is_in_box(self, canvas: EntityCanvas, entity: B, box: pygame.FRect) -> bool:
        return any(box.clipline(*ends) for ends in canvas.ends_of(entity))

    def handle_angle(self, entity: B) -> float:
        return math.atan2(entity.axis[1], entity.axis[0]) - math.pi / 2 if any(entity.axis) else 0.0

    def handles(self, canvas: EntityCanvas, entity: B) -> list[Pixel]:
        return [self.resize_handle(canvas, entity), *(end for ends in canvas.ends_of(entity) for end in ends)]


class WallPainter(BarrierPainter[Obstacle], SolidPainter):
    """A wall is drawn like a rock, and handled like any barrier."""


class ForcePainter(EntityPainter[Force]):
    """A force has a core, a ring at the limit of its reach, and ripples that travel the way that it pushes."""

    outline_gap = 0
    ghost_on_top = True

    def __init__(self, colour: Colour) -> None:
        self._colour = colour

    def draw_background(self, canvas: EntityCanvas, force: Force, status: Status) -> None:
        ink = canvas.ink
        opacity = status.opacity
        scale = canvas.scale
        colour = self._colour
        reach = canvas.reach_of(force)
        core = min(max(0.6 * CORE * canvas.camera.scale, 7 * scale), 16 * scale)
        intensity = min(0.15 + abs(force.strength), 1)  # a gentle force ripples faintly
        phase = math.copysign(0.45, force.strength) * canvas.seconds_for(status) * bool(force.strength)
        for centre in canvas.camera.pixels_of(force.position, max(reach, 4 * core)):
            ink.glow(centre, 4 * core, colour, 0.35 * opacity)
            if canvas.editing_marks:
                ink.ring(centre, reach, scale, colour, 0.2 * opacity)
            for ripple in range(RIPPLES if canvas.editing_marks else 0):
                out = (ripple / RIPPLES - math.copysign(1, force.inward) * phase) % 1
                radius = core + out * out * max(reach - core, 0)
                brightness = 2.4 * out * (1 - out) * intensity * opacity
                if force.around:
                    for arm in range(3):
                        facing = 2 * math.pi * arm / 3 + math.copysign(1, force.around) * (4 * out - 3 * phase)
                        ink.ring(centre, radius, 1.5 * scale, colour, brightness, facing, 0.5)
                else:
                    ink.ring(centre, radius, 1.3 * scale, colour, 0.7 * brightness)
            self._draw_emblem(canvas, force, centre, core, phase, opacity)
            canvas.add_species_dots(force, centre, 1.3 * core, opacity)

    def _draw_emblem(
        self, canvas: EntityCanvas, force: Force, centre: Pixel, core: float, phase: float, opacity: float
    ) -> None:
        """A whirl, a bullseye or a burst, so that the three forces can be told apart without their colours."""
        colour = self._colour
        ink = canvas.ink
        width = 1.8 * canvas.scale
        ink.disc(centre, 0.35 * core, mix(colour, TEXT, 0.5), opacity)
        if force.around:
            spun = math.copysign(9, force.around) * phase
            for arm in range(3):
                ink.ring(centre, core, width, colour, opacity, 2 * math.pi * arm / 3 - spun, 0.65)
        elif force.inward > 0:
            ink.ring(centre, core, width, colour, opacity)
        else:
            for angle in (k * math.pi / 4 for k in range(8)):
                ink.line(toward(centre, angle, 0.75 * core), toward(centre, angle, 1.3 * core), width, colour, opacity)

    def draw_ghost(self, canvas: EntityCanvas, entity: Force) -> None:
        self.draw_outline(canvas, entity, ACCENT, 0.4)


class EmitterPainter(EntityPainter[Emitter]):
    """An emitter's disk is a ring in the colour of its particles, which is bold on the side that it sprays from."""

    is_editing_mark = True
    outline_gap = 0
    ghost_on_top = True

    def draw(self, canvas: EntityCanvas, emitter: Emitter, status: Status, opacity: float) -> None:
        radius = canvas.radius_of(emitter)
        colour = mix(rgb(emitter.middle_colour), TEXT, 0.25)
        opacity *= min(1, 0.25 + 15 * canvas.scale / radius)  # a wide, bright ring would look like a fence
        opacity *= 0.35 if emitter.effect == Effect.COVER else 1  # a bold rim would make fog look solid
        opening = max(math.radians(emitter.cone) / 2, min(0.5, 12 * canvas.scale / radius))
        for centre in canvas.camera.pixels_of(emitter.position, radius + 4):
            canvas.ink.ring(centre, radius, 1.2 * canvas.scale, colour, 0.55 * opacity)
            canvas.ink.ring(
                centre, radius, 2.2 * canvas.scale, colour, opacity, math.radians(emitter.direction), opening
            )

    def draw_ghost(self, canvas: EntityCanvas, entity: Emitter) -> None:
        self.draw(canvas, entity, Status(), 1.0)


class FanPainter(EntityPainter[Fan]):
    """A fan is a rotor in a casing that opens downwind, with arrows for the gusts that cross its reach."""

    outline_gap = 0

    def draw(self, canvas: EntityCanvas, fan: Fan, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        seconds = canvas.seconds_for(status)
        reach = canvas.reach_of(fan)
        hub = 13 * scale
        angle = math.radians(fan.direction)
        speed = 0.35 * math.sqrt(fan.strength)
        for centre in canvas.camera.pixels_of(fan.position, max(reach, 3 * hub)):
            if canvas.editing_marks:
                ink.ring(centre, reach, scale, FAN_COLOUR, 0.16 * opacity)
            for gust in range(2 * GUST_ROWS if fan.strength and canvas.editing_marks else 0):
                aside = (gust // 2 - GUST_ROWS // 2) / (GUST_ROWS / 2 + 0.3)
                chord = math.sqrt(1 - aside * aside)
                along = 2 * ((gust // 2 * GOLDEN_FRACTION + gust / 2 + speed * seconds) % 1) - 1
                head = toward(toward(centre, angle + math.pi / 2, aside * reach), angle, along * chord * reach)
                tail = toward(head, angle, -min(0.28, (1 + along) * chord) * reach)
                ink.arrow(tail, head, 1.3 * scale, FAN_COLOUR, 0.6 * chord * (1 - along * along) * opacity)
            ink.disc(centre, hub, SOLID_FILL, opacity)
            ink.ring(centre, hub, 2.4 * scale, FAN_COLOUR, opacity, angle + math.pi, 2.2)
            for blade in range(3):
                turn = math.tau * blade / 3 + 12 * speed * seconds
                ink.ring(centre, 0.42 * hub, 0.52 * hub, FAN_COLOUR, 0.85 * opacity, turn, 0.55)
            ink.arrow(toward(centre, angle, hub), toward(centre, angle, 2.1 * hub), 2.2 * scale, FAN_COLOUR, opacity)
            canvas.add_species_dots(fan, centre, hub, opacity, above=math.sin(angle) > 0.5)

    def handle_angle(self, entity: Fan) -> float:
        return math.radians(entity.direction)


class DrainPainter(EntityPainter[Drain]):
    """A drain is a pit with a toothed rim, into which rings sink. Its caption counts what it has removed."""

    def draw(self, canvas: EntityCanvas, drain: Drain, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        radius = canvas.radius_of(drain)
        rim = LIT if status.sending else DRAIN_COLOUR
        has_goal = drain.at_least > 1
        caption = count_toward(status.count, drain.at_least) if has_goal else short_count(status.count)
        for centre in canvas.camera.pixels_of(drain.position, radius + 30 * scale):
            ink.disc(centre, radius, NEAR_BLACK, opacity)
            for ripple in range(3):
                out = (ripple / 3 - 0.5 * canvas.seconds_for(status)) % 1
                ink.ring(centre, out * radius, 1.3 * scale, DRAIN_COLOUR, 0.5 * out * out * opacity)
            ink.ring(centre, radius, 2 * scale, rim, opacity)
            for angle in (math.tau * tooth / 12 for tooth in range(12)):
                inner = toward(centre, angle, max(radius - 5 * scale, 0.7 * radius))
                ink.line(inner, toward(centre, angle, radius), 1.8 * scale, rim, opacity)
            canvas.add_caption(caption, centre, radius, TEXT, room=42 if has_goal else 21)


class PortalPainter(EntityPainter[Portal]):
    """A portal is two whirls of one colour and letter, joined by dots. Bent arrows show how it turns what enters."""

    def draw(self, canvas: EntityCanvas, portal: Portal, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        radius = canvas.radius_of(portal)
        colour = PAIR_COLOURS[canvas.portals_drawn % len(PAIR_COLOURS)]
        letter = chr(ord("A") + canvas.portals_drawn % 26)
        canvas.portals_drawn += 1
        dx, dy = (canvas.camera.space.offset(portal.position, portal.exit) * canvas.camera.scale).tolist()
        apart = math.hypot(dx, dy)
        way = math.atan2(dy, dx)
        dots = min(int((apart - 2 * radius) / (DOT_SPACING * scale)), MOST_LINE_MARKS)
        for centre in canvas.camera.pixels_of(portal.position, apart):
            for dot in range(1, dots if canvas.editing_marks else 0):
                spot = toward(centre, way, radius + (apart - 2 * radius) * dot / dots)
                ink.disc(spot, 1.2 * scale, colour, 0.4 * opacity)
        for opening, spin in ((portal.position, 1), (portal.exit, -1)):
            for centre in canvas.camera.pixels_of(opening, 1.8 * radius + 30 * scale):
                ink.glow(centre, 1.8 * radius, colour, 0.55 * opacity)
                ink.disc(centre, radius, mix(FIELD, colour, 0.14), opacity)
                ink.ring(centre, radius, 2.4 * scale, colour, opacity)
                for arm in range(6):
                    inner = arm % 2
                    facing = math.tau * arm / 6 + spin * (1.6 + inner) * canvas.seconds_for(status)
                    ink.ring(centre, (0.78 - 0.2 * inner) * radius, 1.5 * scale, colour, 0.65 * opacity, facing, 0.6)
                if portal.turn:
                    half = spin * math.radians(portal.turn) / 2
                    reach = radius + 8 * scale
                    ink.ring(centre, reach, 2 * scale, colour, opacity, -math.pi / 2, abs(half))
                    end = toward(centre, half - math.pi / 2, reach)
                    way = half if half > 0 else half + math.pi
                    ink.arrow(toward(end, way, -6 * scale), toward(end, way, 6 * scale), 2 * scale, colour, opacity)
                canvas.add_caption(letter, centre, radius, mix(colour, TEXT, 0.6), room=12)


class GatePainter(BarrierPainter[Gate]):
    """A gate is a dashed line between two posts, with the colours and icons of the species that may pass.

    A one-way gate also has chevrons, which point the way through.
    """

    def draw(self, canvas: EntityCanvas, gate: Gate, status: Status, opacity: float) -> None:
        ink = canvas.ink
        scale = canvas.scale
        passing = canvas.species_of(gate)
        colours = [canvas.species_colour(index) for index in passing] or [TEXT if gate.one_way else DIM]
        width = max(2 * gate.radius * canvas.camera.scale, 4 * scale)
        forward = math.atan2(*gate.forward[::-1])
        for start, end in canvas.ends_of(gate):
            length = math.dist(start, end)
            ink.line(start, end, width, SOLID_FILL, opacity)
            dashes = min(max(round(length / (DASH_SPACING * scale)), 1), MOST_LINE_MARKS)
            gap = 0.28 if passing or gate.one_way else 0.0  # a shut gate is one unbroken bar
            for dash in range(dashes):
                ends = [_between(start, end, (dash + share) / dashes) for share in (gap, 1 - gap)]
                ink.line(ends[0], ends[1], 2.6 * scale, colours[dash % len(colours)], opacity)
            chevrons = min(max(round(length / (CHEVRON_SPACING * scale)), 1), MOST_LINE_MARKS) if gate.one_way else 0
            for k in range(chevrons):
                ahead = width / 2 + (10 + 2 * math.sin(4 * canvas.seconds)) * scale
                tip = toward(_between(start, end, (k + 0.5) / chevrons), forward, ahead)
                for side in (-0.75, 0.75):
                    barb = toward(tip, forward + side, -7 * scale)
                    ink.line(barb, tip, 2 * scale, colours[k % len(colours)], opacity)
            for post in (start, end):
                ink.disc(post, width / 2 + 3.5 * scale, mix(SOLID_RIM, TEXT, 0.4), opacity)
                ink.disc(post, width / 2 + 1.5 * scale, SOLID_FILL, opacity)
            if passing:
                sign = toward(_between(start, end, 0.5), forward, -width / 2 - 11 * scale)
                along = forward - math.pi / 2
                self._draw_sign(canvas, passing, sign, along, forward if gate.one_way else along, opacity)

    def _draw_sign(
        self, canvas: EntityCanvas, species: list[int], centre: Pixel, along: float, heading: float, opacity: float
    ) -> None:
        """A row of icons, on a plate so that they are not mistaken for boids.

        An icon looks like an arrow. So its `heading` is the way through a one-way gate, and along any other.
        """
        spots = [toward(centre, along, (k - (len(species) - 1) / 2) * 17 * canvas.scale) for k in range(len(species))]
        for width, colour in ((23, SOLID_RIM), (20, SOLID_FILL)):
            canvas.ink.line(spots[0], spots[-1], width * canvas.scale, colour, opacity)
        for index, spot in zip(species, spots, strict=True):
            canvas.add_icon(index, spot, heading)

    def draw_outlined(self, canvas: EntityCanvas, entity: Gate, status: Status, colour: Colour) -> None:
        """The outline is a wider line, which the gate is drawn over."""
        width = max(2 * entity.radius * canvas.camera.scale, 4 * canvas.scale) + 4 * canvas.scale
        for ends in canvas.ends_of(entity):
            canvas.ink.line(*ends, width, colour, 0.8)
        self.draw(canvas, entity, status, 1.0)


class NestPainter(EntityPainter[Nest]):
    """A nest is a woven ring round its species' icon. The caption and the bold part of the rim show the boids left."""

    def draw(self, canvas: EntityCanvas, nest: Nest, status: Status, opacity: float) -> None:
        left = max(nest.limit - status.count, 0)
        ink = canvas.ink
        scale = canvas.scale
        radius = canvas.radius_of(nest)
        own = canvas.species_of(nest)
        share = left / max(nest.limit, 1)
        colour = canvas.species_colour(own[0]) if own else DIM
        # A larger nest has more twigs, not longer ones, so that they always cross in a band along the rim.
        weave = min(0.4 * radius, WEAVE_WIDTH * scale)
        twigs = min(max(round(math.tau * radius / (TWIG_SPACING * scale)), 9), MOST_LINE_MARKS)
        step = math.tau / twigs
        sway = 0.2 * step * math.sin(2 * canvas.seconds_for(status)) * bool(left)
        for centre in canvas.camera.pixels_of(nest.position, radius + 30 * scale):
            ink.disc(centre, radius, mix(FIELD, colour, 0.16 if left else 0.06), opacity)
            for angle in (step * twig + sway for twig in range(twigs)):
                outer = toward(centre, angle, radius - 0.2 * weave)
                for side in (-1, 1):
                    inner = toward(centre, angle + 1.5 * side * step, radius - weave)
                    ink.line(outer, inner, 1.2 * scale, colour, 0.45 * opacity)
            ink.ring(centre, radius, 1.2 * scale, colour, 0.5 * opacity)
            if left:
                ink.ring(centre, radius, 3.2 * scale, colour, opacity, math.pi * (share - 0.5), math.pi * share)
            for index in own:
                canvas.add_icon(index, centre)
            canvas.add_caption(short_count(left), centre, radius, colour if left else DIM, room=math.inf)


PAINTERS: dict[type[Entity], EntityPainter[Any]] = {
    Obstacle: SolidPainter(),
    Wall: WallPainter(),
    Lure: ForcePainter(LURE_COLOUR),
    Scare: ForcePainter(SCARE_COLOUR),
    Vortex: ForcePainter(VORTEX_COLOUR),
    Emitter: EmitterPainter(),
    Fan: FanPainter(),
    Drain: DrainPainter(),
    Portal: PortalPainter(),
    Gate: GatePainter(),
    Nest: NestPainter(),
    Sensor: SensorPainter(),
    Clock: ClockPainter(),
    PushButton: ButtonPainter(),
    Relay: RelayPainter(),
}


def painter_of(entity: Entity) -> EntityPainter[Any]:
    return PAINTERS[type(entity)]


def draw_backgrounds(canvas: EntityCanvas) -> None:
    """Draw what the entities show under the particles."""
    for id, entity in canvas.state.entities.items():
        painter_of(entity).draw_background(canvas, entity, Status(works=id not in canvas.state.off))


def draw_entities(canvas: EntityCanvas, outlines: dict[int, Colour]) -> None:
    """Draw the obstacles that are off, the solids, and then the other entities.

    `outlines` has a colour for each id that is to be outlined.
    """
    state = canvas.state
    open_doors = {id: each for id, each in state.family(Obstacle).items() if id in state.off}
    canvas.add_open_doors([(each, outlines.get(id)) for id, each in open_doors.items()])
    obstacles = state.working(Obstacle).items()
    canvas.add_solids([(each, outlines.get(id)) for id, each in obstacles if painter_of(each).is_solid])
    for id, entity in state.entities.items():
        if id in open_doors or (painter_of(entity).is_editing_mark and not canvas.editing_marks):
            continue
        status = _status_of(state, id)
        if id in outlines:
            painter_of(entity).draw_outlined(canvas, entity, status, outlines[id])
        else:
            painter_of(entity).draw(canvas, entity, status, status.opacity)


def _status_of(state: State, id: int) -> Status:
    # A relay's wires are its input. It holds or toggles while they are off, so it always works.
    works = id not in state.off or isinstance(state.entities[id], Relay)
    return Status(state.counters.get(id, 0), _shows_as_sending(state, id), works)


def _shows_as_sending(state: State, id: int) -> bool:
    """A drain can send too, but one that has no wire and no count to reach does not light up."""
    entity = state.entities[id]
    if not (entity.sends_signal and is_sending(state, id)):
        return False
    is_plain_drain = isinstance(entity, Drain) and entity.at_least == 1
    return not is_plain_drain or any(wire.source == id for wire in state.derived(wire_ends))


def draw_ghosts(canvas: EntityCanvas, ghosts: tuple[Entity, ...], on_top: bool) -> None:
    """Draw the ghosts whose painters have this value of `ghost_on_top`."""
    for ghost in ghosts:
        if painter_of(ghost).ghost_on_top == on_top:
            painter_of(ghost).draw_ghost(canvas, ghost)


def draw_handles(canvas: EntityCanvas, entity: Entity) -> None:
    for spot in painter_of(entity).handles(canvas, entity):
        canvas.ink.disc(spot, 5.5 * canvas.scale, SOLID_FILL)
        canvas.ink.disc(spot, 4 * canvas.scale, ACCENT)


def _between(start: Pixel, end: Pixel, share: float) -> Pixel:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
