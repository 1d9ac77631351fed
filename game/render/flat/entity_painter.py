"""What the 2D painters of all kinds of entity share: the canvas that they draw on, and their base class.

The painters themselves, and the table from each kind to its painter, are in `game.render.flat.entities`.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Generic, TypeVar

import pygame

from game.render import text
from game.render.appearance import icon, species_colour
from game.render.flat.camera import Camera
from game.render.flat.field import SOLID_FILL, SOLID_RIM
from game.render.outfit import Outfit
from game.render.palette import DIM, Colour, rgb
from game.render.species_dots import add_dots
from game.render.strokes import Strokes, toward
from game.render.view import Pixel
from game.sim.entities import Entity, Obstacle
from game.sim.model.state import State

NEAR_BLACK = rgb("#02030A")
SMALLEST_DISK = 6.0  # pixels of radius; an entity stays large enough to see and to pick
GHOST_OPACITY = 0.55
OFF_OPACITY = 0.35  # of a thing that its wires have switched off

E = TypeVar("E", bound=Entity)


@dataclass(frozen=True)
class Status:
    """What an entity is doing now. The defaults suit one that is not placed yet."""

    count: int = 0  # from `State.counters`
    sending: bool = False  # whether it shows as a source of wires that is on
    works: bool = True  # false while its wires have switched it off

    @property
    def opacity(self) -> float:
        return 1.0 if self.works else OFF_OPACITY


class EntityCanvas:
    """Collects the strokes, captions and icons of the entities in one frame.

    `scale` is the interface's pixels per point. Animations are timed by `seconds` of the world's time, so they stop
    when the world is paused. Without `editing_marks`, painters leave out what only helps to build, such as range rings.
    """

    def __init__(
        self,
        camera: Camera,
        state: State,
        scale: float,
        seconds: float,
        colour_blind: bool,
        outfit: Outfit,
        editing_marks: bool = True,
    ) -> None:
        self.ink = Strokes()
        self.camera = camera
        self.state = state
        self.scale = scale
        self.seconds = seconds
        self.editing_marks = editing_marks
        self.portals_drawn = 0  # each portal takes the next colour and letter
        self._colour_blind = colour_blind
        self._outfit = outfit
        self._captions: list[tuple[str, Pixel, Colour]] = []
        self._icons: list[tuple[int, Pixel, float]] = []  # a species' index, and its icon's place and heading

    def seconds_for(self, status: Status) -> float:
        """The time for an entity's animation. One that is switched off stands still."""
        return self.seconds if status.works else 0.0

    def radius_of(self, entity: Entity) -> float:
        """The radius in pixels at which a round entity is drawn."""
        return max(entity.radius * self.camera.scale, SMALLEST_DISK * self.scale)

    def reach_of(self, entity: Entity) -> float:
        """How many pixels a force or a fan reaches. In a world that wraps, nothing is more than half the world away."""
        farthest = math.hypot(*self.camera.space.size) / (2 if self.camera.space.wrapping else 1)
        return min(entity.radius, farthest) * self.camera.scale

    def ends_of(self, obstacle: Obstacle) -> list[tuple[Pixel, Pixel]]:
        """The two ends of an obstacle's axis, for each repeat of the obstacle that is in view."""
        dx, dy, _ = (part * self.camera.scale for part in obstacle.axis)
        margin = max(abs(dx), abs(dy)) + obstacle.radius * self.camera.scale + 8
        return [((x - dx, y - dy), (x + dx, y + dy)) for x, y in self.camera.pixels_of(obstacle.position, margin)]

    def species_of(self, entity: Entity) -> list[int]:
        """The indices of the species that an entity names."""
        return [k for k, each in enumerate(self.state.species) if each.name in entity.species_named]

    def species_colour(self, index: int) -> Colour:
        return species_colour(self.state.species, index, self._colour_blind)

    def add_solids(self, obstacles: list[tuple[Obstacle, Colour | None]], opacity: float = 1.0) -> None:
        """Draw obstacles, each with a colour for its rim or None for the usual one.

        All the rims are drawn before all the insides, so that obstacles which touch merge into one shape.
        """
        rods = [(ends, each.radius * self.camera.scale, rim) for each, rim in obstacles for ends in self.ends_of(each)]
        edge = 1.5 * self.scale
        for ends, radius, rim in rods:
            self.ink.line(*ends, 2 * max(radius, 1) + (edge if rim else 0), rim or SOLID_RIM, opacity)
        for ends, radius, _ in rods:
            if radius > edge + 0.5:
                self.ink.line(*ends, 2 * (radius - edge), SOLID_FILL, opacity)

    def add_open_doors(self, obstacles: list[tuple[Obstacle, Colour | None]]) -> None:
        """Draw the outlines of obstacles that are switched off, each in its colour or else faintly.

        An end that two pieces of a wall share is left open, so that they make one outline.
        """
        rods = [(ends, each, colour) for each, colour in obstacles for ends in self.ends_of(each)]
        pieces_at = Counter((round(x), round(y)) for ends, _, _ in rods for x, y in ends)
        for (start, end), obstacle, colour in rods:
            radius = max(obstacle.radius * self.camera.scale, 1.5 * self.scale)
            pen = (1.6 * self.scale, colour, 0.8) if colour else (self.scale, DIM, OFF_OPACITY)
            if start == end:
                self.ink.ring(start, radius, *pen)
                continue
            along = math.atan2(obstacle.axis[1], obstacle.axis[0])
            for side in (along - math.pi / 2, along + math.pi / 2):
                self.ink.line(toward(start, side, radius), toward(end, side, radius), *pen)
            for (x, y), outward in ((start, along + math.pi), (end, along)):
                if pieces_at[round(x), round(y)] == 1:
                    self.ink.ring((x, y), radius, *pen, outward, math.pi / 2)

    def add_species_dots(
        self, entity: Entity, centre: Pixel, radius: float, opacity: float = 1.0, above: bool = False
    ) -> None:
        """Under a disc, or above it, draw a dot for each species that an entity names."""
        if not self.editing_marks:
            return
        colours = [self.species_colour(index) for index in self.species_of(entity)]
        y = centre[1] + (radius + 10 * self.scale) * (-1 if above else 1)
        add_dots(self.ink, colours, (centre[0], y), self.scale, opacity)

    def add_caption(self, words: str, centre: Pixel, radius: float, colour: Colour, room: float) -> None:
        """Write in the middle of a disc if its radius is at least `room` points, and otherwise under it."""
        drop = 0 if radius >= room * self.scale else radius + 11 * self.scale
        self._captions.append((words, (centre[0], centre[1] + drop), colour))

    def add_icon(self, species: int, centre: Pixel, heading: float = 0.0) -> None:
        self._icons.append((species, centre, round(heading, 1)))  # rounded, so that few pictures need caching

    def draw_labels(self, surface: pygame.Surface) -> None:
        """Draw the icons and captions. The view does this after it has drawn the boids, so that none covers them."""
        side = round(15 * self.scale)
        near = self.camera.viewport.inflate(100, 100)
        shapes = self._outfit.shapes(self.state)
        for index, spot, heading in self._icons:
            if near.collidepoint(spot):
                picture = icon(shapes[index], self.species_colour(index), max(side, 1), heading)
                surface.blit(picture, picture.get_rect(center=spot))
        for words, (x, y), colour in self._captions:
            if near.collidepoint(x, y):
                for drop, shade in ((1, NEAR_BLACK), (0, colour)):
                    text.draw(surface, words, (x + drop, y + drop), round(12 * self.scale), shade, True, "center")


class EntityPainter(Generic[E]):
    """How one kind of entity looks in 2D.

    The defaults suit a part that is a disc at each of its anchors. The painter of such a part need only define `draw`.
    """

    is_solid = False  # whether `EntityCanvas.add_solids` draws it, together with all the other solids
    is_editing_mark = False  # whether all that it draws only marks a place, so that a picture leaves it out
    outline_gap = 4  # points between the entity and its outline, which must stand clear of a part's bright rim
    ghost_on_top = False  # whether its ghost covers the labels, and stays bright in the dimmed repeats of the world

    def draw_background(self, canvas: EntityCanvas, entity: E, status: Status, /) -> None:
        """Draw what lies under the particles and the solids."""

    def draw(self, canvas: EntityCanvas, entity: E, status: Status, opacity: float, /) -> None:
        """Draw what lies over the particles and the solids, and under the boids."""

    def draw_outlined(self, canvas: EntityCanvas, entity: E, status: Status, colour: Colour) -> None:
        """Draw an entity that is selected or under the cursor."""
        self.draw(canvas, entity, status, status.opacity)
        self.draw_outline(canvas, entity, colour, 0.8)

    def draw_outline(self, canvas: EntityCanvas, entity: E, colour: Colour, opacity: float) -> None:
        radius = canvas.radius_of(entity) + self.outline_gap * canvas.scale
        for place in entity.anchors():
            for centre in canvas.camera.pixels_of(place, radius + 4):
                canvas.ink.ring(centre, radius, 1.6 * canvas.scale, colour, opacity)

    def draw_ghost(self, canvas: EntityCanvas, entity: E) -> None:
        """Draw the preview of an entity that a tool is about to place."""
        self.draw(canvas, entity, Status(), GHOST_OPACITY)

    def extent(self, entity: E) -> float:
        """A distance from the entity's position, in world units, beyond which no piece of it lies."""
        anchors = entity.anchors()
        return entity.radius + (math.dist(entity.position, anchors[1]) if len(anchors) > 1 else 0.0)

    def is_in_box(self, canvas: EntityCanvas, entity: E, box: pygame.FRect) -> bool:
        """Whether a selection box, in pixels, selects the entity."""
        spots = (spot for place in entity.anchors() for spot in canvas.camera.pixels_of(place, 1))
        return any(box.collidepoint(spot) for spot in spots)

    def handle_angle(self, entity: E) -> float:
        """The direction from the entity's middle to the handle that resizes it, in radians."""
        return 0.0

    def resize_handle(self, canvas: EntityCanvas, entity: E) -> Pixel:
        return toward(canvas.camera.pixel_of(entity.position), self.handle_angle(entity), canvas.radius_of(entity))

    def handles(self, canvas: EntityCanvas, entity: E) -> list[Pixel]:
        """Where all the handles of a selected entity are drawn."""
        return [self.resize_handle(canvas, entity)]


def short_count(count: int) -> str:
    """A count in at most five characters."""
    if count < 10_000:
        return f"{count:,}"
    return f"{count // 1000}k" if count < 1_000_000 else f"{count / 1e6:.3g}M"


def count_toward(count: int, goal: int) -> str:
    """
    >>> count_toward(7, 10)
    '7 / 10'
    """
    return f"{short_count(count)} / {short_count(goal)}"
