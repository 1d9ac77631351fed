"""The drags that resize, aim and reshape one entity, and the handles that begin them."""

import math
from typing import Self

import numpy as np

from game.editing.tools.tool import Drag, DragPath
from game.editing.workspace import Workspace
from game.render.view import Pixel
from game.sim.base.units import Point
from game.sim.entities import Emitter, Entity
from game.sim.entities.emitter_settings import TOP_SPEED

GRIP = 9  # points from a handle within which a press takes hold of it
AIM_SECONDS = 0.25  # an emitter's arrow is as long as its particles would fly in this time


def round_size(entity: Entity, radius: float) -> float:
    """Round a radius to three figures, and bring it within the range that this entity allows."""
    declared = entity.declared()["radius"]
    return min(max(float(f"{radius:.3g}"), declared.low), declared.high)


def arrow_of(entity: Entity | None) -> tuple[Point, Point] | None:
    """The start and the tip of the arrow by which an emitter is aimed. Other things have no arrow."""
    if not isinstance(entity, Emitter):
        return None
    way = zip(entity.position, entity.axes()[0], strict=False)
    return entity.position, tuple(x + float(ahead) * entity.speed * AIM_SECONDS for x, ahead in way)


def is_aimed_by_its_rim(entity: Entity) -> bool:
    """Whether the handle on its rim also sets its direction, as a fan's does."""
    return "direction" in entity.declared() and arrow_of(entity) is None


def has_loose_ends(entity: Entity) -> bool:
    """Whether its anchors are separate places, as a portal's mouths are. A drag then moves only the nearest one."""
    return len(entity.places()) > 1


class EntityDrag(Drag):
    """A drag of a point of an entity. The point keeps its distance from the pointer, so nothing jumps at the press."""

    def __init__(self, workspace: Workspace, id: int, point: Point, pixel: Pixel) -> None:
        self.workspace = workspace
        self.id = id
        self.entity = workspace.state.entities[id]  # as it was at the press
        x, y = workspace.view.to_screen(workspace.locator.ground_under(point)) or pixel
        self._grip = x - pixel[0], y - pixel[1]

    def held_at(self, pixel: Pixel) -> Pixel:
        return pixel[0] + self._grip[0], pixel[1] + self._grip[1]


class Aim(EntityDrag):
    """Points an emitter and sets its speed. In 3D the drag is over the ground, and leaves the upward speed alone."""

    def __init__(self, workspace: Workspace, id: int, tip: Point, pixel: Pixel) -> None:
        super().__init__(workspace, id, tip, pixel)
        self._path = DragPath(workspace, self.entity.position)
        self._path.end = tip

    def move(self, pixel: Pixel) -> None:
        assert isinstance(self.entity, Emitter)
        self._path.extend(self.held_at(pixel))
        x, y = (each / AIM_SECONDS for each in self._path.offset[:2])
        rise = float(self.entity.axes()[0][2]) * self.entity.speed
        values = {
            "direction": self.workspace.snapping.bearing(x, y),
            "speed": min(round(math.hypot(x, y, rise), 2), TOP_SPEED),
        }
        if not self.workspace.flat:
            values["tilt"] = round(math.degrees(math.atan2(math.hypot(x, y), rise)))
        self.workspace.things.tune(self.id, values)


class Resize(Drag):
    """Grows an entity by as much as the pointer moves away from its middle."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        self._workspace = workspace
        self._id = id
        self._entity = workspace.state.entities[id]
        self._middle = workspace.view.to_screen(self._entity.position) or pixel
        self._slack = self._entity.radius - self._reach(pixel)

    def move(self, pixel: Pixel) -> None:
        self._workspace.things.tune(self._id, {"radius": round_size(self._entity, self._reach(pixel) + self._slack)})

    def _reach(self, pixel: Pixel) -> float:
        points = math.dist(self._middle, pixel) / self._workspace.view.scale
        return self._workspace.locator.length_of(points, self._entity.position)


class Stretch(Resize):
    """Sizes an entity that was just placed at `pixel`.

    It ignores small movements, or a shaky click would leave a tiny thing.
    """

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        super().__init__(workspace, id, pixel)
        self._middle = pixel
        self._slack = 0.0
        self._begun = False

    def move(self, pixel: Pixel) -> None:
        self._begun |= math.dist(self._middle, pixel) > 2 * GRIP * self._workspace.view.scale
        if self._begun:
            super().move(pixel)


class _AimByRim(EntityDrag):
    """Drags the handle that lies ahead of an entity on its rim, which sets both its direction and its radius."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        entity = workspace.state.entities[id]
        angle = math.radians(float(entity.values()["direction"]))
        x, y = entity.position
        tip = x + entity.radius * math.cos(angle), y + entity.radius * math.sin(angle)
        super().__init__(workspace, id, tip, pixel)
        self._path = DragPath(workspace, entity.position)
        self._path.end = tip

    def move(self, pixel: Pixel) -> None:
        self._path.extend(self.held_at(pixel))
        x, y = self._path.offset
        reach = round_size(self.entity, math.hypot(x, y))
        self.workspace.things.tune(self.id, {"direction": self.workspace.snapping.bearing(x, y), "radius": reach})


class AnchorDrag(EntityDrag):
    """Moves one anchor of an entity, such as an end of a wall or a mouth of a portal. The other stays."""

    def __init__(self, workspace: Workspace, id: int, index: int, pixel: Pixel) -> None:
        anchor = workspace.state.entities[id].anchors()[index]
        super().__init__(workspace, id, anchor, pixel)
        self._index = index
        self._path = DragPath(workspace, anchor)

    @classmethod
    def nearest(cls, workspace: Workspace, id: int, pixel: Pixel) -> Self:
        """The drag of the anchor that is nearest to a pixel."""
        place = workspace.view.to_world(pixel)
        offsets = workspace.state.space.offset(place, workspace.state.entities[id].anchors())
        return cls(workspace, id, int(np.linalg.norm(offsets, axis=1).argmin()), pixel)

    def move(self, pixel: Pixel) -> None:
        self._path.extend(self.held_at(pixel))
        # A loose end jumps across a seam with the pointer. The end of a wall must follow on, or the wall would flip.
        place = self.workspace.view.to_world(self.held_at(pixel)) if has_loose_ends(self.entity) else self._path.end
        moved = self.entity.with_anchor(self._index, self.workspace.snapping.snapped(place))
        present = self.workspace.state.entities.get(self.id)
        if present and (has_loose_ends(moved) or len(set(moved.anchors())) > 1):  # a wall must keep some length
            self.workspace.things.edit({self.id: present.placed_like(moved)})


def take_handle(workspace: Workspace, pixel: Pixel) -> Drag | None:
    """Begin dragging a handle of the selected entity, if one is at this pixel and nearer than its middle."""
    id = workspace.selection.single_id
    entity = workspace.selection.single
    view = workspace.view
    if id is None or entity is None:
        return None

    def distance(other: Pixel | None) -> float:
        return math.dist(pixel, other) if other else math.inf

    reach = min(GRIP * view.scale, distance(view.to_screen(entity.position)))
    if distance(view.handle_of(entity)) < reach:
        return (_AimByRim if is_aimed_by_its_rim(entity) else Resize)(workspace, id, pixel)
    for index, anchor in enumerate(entity.anchors()):
        if workspace.flat and anchor not in entity.places() and distance(view.to_screen(anchor)) < reach:
            return AnchorDrag(workspace, id, index, pixel)
    if (arrow := arrow_of(entity)) and distance(view.to_screen(arrow[1])) < reach:
        return Aim(workspace, id, arrow[1], pixel)
    return None
