"""What is drawn over a 2D level to guide building: no-build zones, sockets, padlocks and the player's strokes."""

import functools
import math
from collections.abc import Sequence

import pygame

from game.arcade.budget import Budget, WireBudget
from game.arcade.no_build import NoBuildZone, path_in_world
from game.arcade.players_build import pieces_of
from game.render.flat.camera import Camera
from game.render.flat.view import FlatView
from game.render.flat.wires import LIT
from game.render.palette import DIM, FIELD, TEXT
from game.render.strokes import Strokes
from game.render.view import View
from game.sim.base.units import Point
from game.sim.entities import Barrier, Entity
from game.sim.model.layer import BrushStroke

HATCH_GAP = 14  # points between the lines of a zone
EDGE_ALPHA = 90  # out of 255
HATCH_ALPHA = 38
BADGE_RADIUS = 7  # points, of a socket or a padlock
DIAGONAL = 0.5**0.5


def draw_building_marks(
    surface: pygame.Surface,
    view: View,
    zones: tuple[NoBuildZone, ...],
    tools: Sequence[Budget],
    strokes: Sequence[BrushStroke] = (),
) -> None:
    """If the level's `tools` include wires, each open thing gets a socket, and each sealed one a padlock."""
    if not isinstance(view, FlatView):
        return
    if zones:
        surface.blit(*_hatching(zones, view.camera, view.scale))
    ink = Strokes()
    for stroke in strokes:
        _add_stroke(ink, stroke, view.camera, view.scale)
    entities = view.simulation.state.entities
    for wires in (each for each in tools if isinstance(each, WireBudget)):
        for pieces in sorted({tuple(pieces_of(id, entities)) for id in wires.open if id in entities}):
            _add_socket(ink, entities[pieces[len(pieces) // 2]], view.camera, view.scale)
        for id in entities.keys() & wires.sealed:
            _add_padlock(ink, entities[id], view.camera, view.scale)
    ink.paint(surface)


@functools.lru_cache(maxsize=1)
def _hatching(zones: tuple[NoBuildZone, ...], camera: Camera, scale: float) -> tuple[pygame.Surface, pygame.Rect]:
    """A transparent picture of the zones, and where it goes. It is made again only when they or the camera move."""
    width, height = camera.size
    thickness = max(round(scale), 1)
    picture = pygame.Surface(camera.size, pygame.SRCALPHA)
    picture.fill((*DIM, 0))
    for x in range(0, width + height, round(HATCH_GAP * scale)):
        pygame.draw.line(picture, (*DIM, HATCH_ALPHA), (x, 0), (x - height, height), thickness)
    picture.blit(_shapes(zones, camera, (255, 255, 255, 255), 0), special_flags=pygame.BLEND_RGBA_MULT)
    # The outline of them all together is what is left of the shapes when slightly smaller ones are taken away.
    outline = _shapes(zones, camera, (*DIM, EDGE_ALPHA), 0)
    outline.blit(_shapes(zones, camera, (0, 0, 0, 255), thickness), special_flags=pygame.BLEND_RGBA_SUB)
    picture.blit(outline)
    used = picture.get_bounding_rect()
    return picture.subsurface(used), used


def _shapes(zones: Sequence[NoBuildZone], camera: Camera, colour: tuple[int, ...], inset: int) -> pygame.Surface:
    """The zones filled with one colour, each made smaller by `inset` pixels."""
    surface = pygame.Surface(camera.size, pygame.SRCALPHA)
    surface.set_clip(camera.viewport)
    for zone in zones:
        width, height = ((high - low) * camera.scale for low, high in zip(zone.low, zone.high, strict=True))
        radius = zone.radius * camera.scale
        for x, y in camera.pixels_of(zone.low, max(width, height, radius)):
            if zone.is_circle:
                pygame.draw.circle(surface, colour, (x, y), radius - inset)
            else:
                pygame.draw.rect(surface, colour, pygame.Rect(x, y, width, height).inflate(-2 * inset, -2 * inset))
    return surface


def _add_stroke(ink: Strokes, stroke: BrushStroke, camera: Camera, scale: float) -> None:
    """A thin line along the middle of a stroke. It shows where the stroke is, even once its paint has been eaten."""
    path = path_in_world(stroke, camera.space.size)
    start_x, start_y = path[0]
    offsets = [((x - start_x) * camera.scale, (y - start_y) * camera.scale) for x, y in path]
    for x, y in camera.pixels_of(path[0], max(abs(each) for offset in offsets for each in offset)):
        ink.disc((x, y), 2.5 * scale, TEXT, 0.5)
        ink.path([(x + across, y + down) for across, down in offsets], 1.2 * scale, TEXT, 0.35)


def _add_socket(ink: Strokes, entity: Entity, camera: Camera, scale: float) -> None:
    """A ring with two holes, like a socket in a wall."""
    radius = BADGE_RADIUS * scale
    for x, y in camera.pixels_of(_socket_place(entity), radius):
        ink.disc((x, y), radius, FIELD)
        ink.ring((x, y), radius, 1.5 * scale, LIT)
        for side in (-1, 1):
            ink.disc((x + side * 0.4 * radius, y), 1.4 * scale, LIT)


def _add_padlock(ink: Strokes, source: Entity, camera: Camera, scale: float) -> None:
    """It hangs on the rim at the upper left, so that the same thing can also have a socket."""
    radius = BADGE_RADIUS * scale
    step = source.radius * DIAGONAL
    for x, y in camera.pixels_of((source.position[0] - step, source.position[1] - step), radius):
        ink.disc((x, y), 1.1 * radius, FIELD)
        ink.ring((x, y - 0.3 * radius), 0.4 * radius, 1.3 * scale, DIM, facing=-math.pi / 2, opening=2)
        for row in (0.1, 0.45):
            ink.line((x - 0.45 * radius, y + row * radius), (x + 0.45 * radius, y + row * radius), 3 * scale, DIM)


def _socket_place(entity: Entity) -> Point:
    """On a wall, a little way from its middle. On anything else, on its rim at the upper right."""
    x, y = entity.position
    if isinstance(entity, Barrier):  # a gate has its own badge in the middle
        return x + entity.half[0] / 2, y + entity.half[1] / 2
    step = -entity.distance_from((0.0, 0.0)) * DIAGONAL
    return x + step, y - step
