"""How obstacles, forces and emitters look in 2D."""

import math

from game.render.flat.camera import Camera
from game.render.flat.field import SOLID, SOLID_RIM
from game.render.palette import ACCENT, TEXT, Colour, mix, rgb
from game.render.strokes import Strokes, toward
from game.render.view import Pixel
from game.sim.base.units import Point
from game.sim.entities import Emitter, Entity, Fan, Force, Lure, Obstacle, Portal, Scare, Wall
from game.sim.entities.force import CORE

LURE, SCARE, VORTEX = rgb("#5EEAD4"), rgb("#FF8A5C"), rgb("#B79CFF")
SMALLEST_DISK = 6.0  # pixels of radius; an emitter stays large enough to see and to pick
RIPPLES = 3


class EntityPainter:
    """Adds entities to a batch of strokes. Whatever moves is timed by `seconds`, so it stops with the world."""

    def __init__(self, ink: Strokes, camera: Camera, scale: float, seconds: float) -> None:
        self.ink, self.camera, self.scale, self.seconds = ink, camera, scale, seconds

    def rods(self, obstacle: Obstacle) -> list[tuple[Pixel, Pixel]]:
        """The two ends of every repeat of an obstacle."""
        dx, dy, _ = (part * self.camera.scale for part in obstacle.axis)
        spots = self.camera.pixels_of(
            obstacle.position, max(abs(dx), abs(dy)) + obstacle.radius * self.camera.scale + 8
        )
        return [((x - dx, y - dy), (x + dx, y + dy)) for x, y in spots]

    def obstacles(self, obstacles: list[tuple[Obstacle, Colour | None]], opacity: float = 1.0) -> None:
        """Each may have a colour for its rim. All rims come first, so that obstacles that touch merge into one."""
        rods = [(ends, each.radius * self.camera.scale, rim) for each, rim in obstacles for ends in self.rods(each)]
        edge = 1.5 * self.scale
        for ends, radius, rim in rods:
            self.ink.line(*ends, 2 * max(radius, 1) + (edge if rim else 0), rim or SOLID_RIM, opacity)
        for ends, radius, _ in rods:
            if radius > edge + 0.5:
                self.ink.line(*ends, 2 * (radius - edge), SOLID, opacity)

    def force(self, force: Force) -> None:
        """A core, the limit of its reach, and ripples that travel the way that it pushes."""
        ink, scale = self.ink, self.scale
        colour = LURE if isinstance(force, Lure) else SCARE if isinstance(force, Scare) else VORTEX
        reach, core = self.reach_of(force), self._core()
        intensity = min(0.15 + abs(force.strength), 1)  # a gentle force ripples faintly
        phase = math.copysign(0.45, force.strength) * self.seconds * bool(force.strength)
        for centre in self.camera.pixels_of(force.position, max(reach, 4 * core)):
            ink.glow(centre, 4 * core, colour, 0.35)
            ink.ring(centre, reach, scale, colour, 0.2)
            for ripple in range(RIPPLES):
                out = (ripple / RIPPLES - math.copysign(1, force.inward) * phase) % 1
                radius, opacity = core + out * out * max(reach - core, 0), 2.4 * out * (1 - out) * intensity
                if force.around:
                    for arm in range(3):
                        facing = 2 * math.pi * arm / 3 + 4 * out - 3 * phase
                        ink.ring(centre, radius, 1.5 * scale, colour, opacity, facing, 0.5)
                else:
                    ink.ring(centre, radius, 1.3 * scale, colour, 0.7 * opacity)
            self._emblem(force, centre, core, colour, phase)

    def reach_of(self, force: Force) -> float:
        """In pixels. Across a seam, no place is farther than half the world away."""
        farthest = math.hypot(*self.camera.space.size) / (2 if self.camera.space.wrapping else 1)
        return min(force.radius, farthest) * self.camera.scale

    def _core(self) -> float:
        return min(max(0.6 * CORE * self.camera.scale, 7 * self.scale), 16 * self.scale)

    def _emblem(self, force: Force, centre: Pixel, core: float, colour: Colour, phase: float) -> None:
        """A bullseye, a burst or a whirl, so that the three differ without their colours."""
        ink, width = self.ink, 1.8 * self.scale
        ink.disc(centre, 0.35 * core, mix(colour, TEXT, 0.5))
        if force.around:
            for arm in range(3):
                ink.ring(centre, core, width, colour, 1, 2 * math.pi * arm / 3 - 9 * phase, 0.65)
        elif isinstance(force, Lure):
            ink.ring(centre, core, width, colour)
        else:
            for angle in (k * math.pi / 4 for k in range(8)):
                ink.line(toward(centre, angle, 0.75 * core), toward(centre, angle, 1.3 * core), width, colour)

    def disk_of(self, entity: Entity) -> float:
        return max(entity.radius * self.camera.scale, SMALLEST_DISK * self.scale)

    def emitter(self, emitter: Emitter, opacity: float = 1.0) -> None:
        """Its disk in the colour of its particles, with the rim bold on the side that it sprays from."""
        radius, colour = self.disk_of(emitter), mix(rgb(emitter.middle_colour), TEXT, 0.25)
        opacity *= min(1, 0.25 + 15 * self.scale / radius)  # a wide disk would be a fence across the picture
        opacity *= 0.35 if emitter.effect == "cover" else 1  # and a bold rim would make fog look solid
        opening = max(math.radians(emitter.cone) / 2, min(0.5, 12 * self.scale / radius))
        for centre in self.camera.pixels_of(emitter.position, radius + 4):
            self.ink.ring(centre, radius, 1.2 * self.scale, colour, 0.55 * opacity)
            self.ink.ring(centre, radius, 2.2 * self.scale, colour, opacity, math.radians(emitter.direction), opening)

    def outline(self, entity: Entity, colour: Colour, opacity: float) -> None:
        """Pick out anything round. A part has a bright rim of its own, so its outline stands clear of that."""
        radius = self.disk_of(entity) + (0 if isinstance(entity, Emitter | Force) else 4 * self.scale)
        for place in (entity.position, entity.exit) if isinstance(entity, Portal) else (entity.position,):
            for centre in self.camera.pixels_of(place, radius + 4):
                self.ink.ring(centre, radius, 1.6 * self.scale, colour, opacity)

    def halo(self, wall: Wall, colour: Colour) -> None:
        """Pick out a gate, which is to be drawn over this."""
        for ends in self.rods(wall):
            self.ink.line(*ends, max(2 * wall.radius * self.camera.scale, 4 * self.scale) + 4 * self.scale, colour, 0.8)

    def ghost(self, entity: Entity) -> None:
        if isinstance(entity, Obstacle):
            self.obstacles([(entity, ACCENT)], 0.4)
        elif isinstance(entity, Emitter):
            self.emitter(entity)
        else:
            self.outline(entity, ACCENT, 0.4)

    def handle_of(self, entity: Entity) -> Pixel:
        """On its rim: to the right, for a wall on its side, and for a fan downwind."""
        along: Point = entity.axis if isinstance(entity, Obstacle) else (0, 0)
        angle = math.atan2(along[1], along[0]) - math.pi / 2 if any(along) else 0.0
        angle = math.radians(entity.direction) if isinstance(entity, Fan) else angle
        return toward(self.camera.pixel_of(entity.position), angle, self.disk_of(entity))

    def handle(self, entity: Entity) -> None:
        """A wall has one at each end too."""
        ends = [end for rod in self.rods(entity) for end in rod] if isinstance(entity, Wall) else []
        for spot in (self.handle_of(entity), *ends):
            self.ink.disc(spot, 5.5 * self.scale, SOLID)
            self.ink.disc(spot, 4 * self.scale, ACCENT)
