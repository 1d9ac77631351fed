"""The drags that resize, aim and reshape one entity, and the handles that begin them."""

import dataclasses
import math

from game.editing.tools.arrangement import places_of
from game.editing.tools.tool import Drag, DragPath
from game.editing.workspace import Workspace
from game.render.view import Pixel
from game.sim.base.units import Point
from game.sim.entities import Emitter, Entity, Fan, Portal, Wall
from game.sim.entities.emitter import TOP_SPEED

GRIP = 9  # points from a handle within which a press takes hold of it
AIM_SECONDS = 0.25  # an emitter's arrow is as long as its particles would fly in this time


def round_size(entity: Entity, radius: float) -> float:
    """A radius that this entity can have, to three figures."""
    declared = entity.declared()["radius"]
    return min(max(float(f"{radius:.3g}"), declared.low), declared.high)


def arrow_of(emitter: Emitter) -> tuple[Point, Point]:
    """From an emitter to the tip by which it is aimed."""
    way = zip(emitter.position, emitter.axes()[0], strict=False)
    return emitter.position, tuple(x + float(ahead) * emitter.speed * AIM_SECONDS for x, ahead in way)


class EntityDrag(Drag):
    """A drag of a point of an entity. The point keeps its distance from the pointer, so nothing jumps at the press."""

    def __init__(self, workspace: Workspace, id: int, point: Point, pixel: Pixel) -> None:
        self.workspace, self.id = workspace, id
        self.entity = workspace.state.entities[id]  # as it was at the press
        x, y = workspace.view.to_screen(workspace.ground_under(point)) or pixel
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
            "direction": self.workspace.bearing(x, y),
            "speed": min(round(math.hypot(x, y, rise), 2), TOP_SPEED),
        }
        if not self.workspace.flat:
            values["tilt"] = round(math.degrees(math.atan2(math.hypot(x, y), rise)))
        self.workspace.tune(self.id, values)


class Resize(Drag):
    """Grows an entity by as much as the pointer moves away from its middle."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        self._workspace, self._id = workspace, id
        self._entity = workspace.state.entities[id]
        self._middle = workspace.view.to_screen(self._entity.position) or pixel
        self._slack = self._entity.radius - self._reach(pixel)

    def move(self, pixel: Pixel) -> None:
        self._workspace.tune(self._id, {"radius": round_size(self._entity, self._reach(pixel) + self._slack)})

    def _reach(self, pixel: Pixel) -> float:
        points = math.dist(self._middle, pixel) / self._workspace.view.scale
        return self._workspace.length_of(points, self._entity.position)


class Stretch(Resize):
    """Sizes an entity that was just placed at `pixel`. It waits for a real drag, lest a shaky click leave a speck."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        super().__init__(workspace, id, pixel)
        self._middle, self._slack, self._begun = pixel, 0.0, False

    def move(self, pixel: Pixel) -> None:
        self._begun |= math.dist(self._middle, pixel) > 2 * GRIP * self._workspace.view.scale
        if self._begun:
            super().move(pixel)


class _AimFan(EntityDrag):
    """A fan's handle is downwind on its rim, so it sets both the direction and the reach."""

    def __init__(self, workspace: Workspace, id: int, fan: Fan, pixel: Pixel) -> None:
        angle, (x, y) = math.radians(fan.direction), fan.position
        tip = x + fan.radius * math.cos(angle), y + fan.radius * math.sin(angle)
        super().__init__(workspace, id, tip, pixel)
        self._path = DragPath(workspace, fan.position)
        self._path.end = tip

    def move(self, pixel: Pixel) -> None:
        self._path.extend(self.held_at(pixel))
        x, y = self._path.offset
        reach = round_size(self.entity, math.hypot(x, y))
        self.workspace.tune(self.id, {"direction": self.workspace.bearing(x, y), "radius": reach})


class _WallEnd(EntityDrag):
    """Moves the start of a wall or, if `end` is 1, its end. The other stays."""

    def __init__(self, workspace: Workspace, id: int, end: int, pixel: Pixel) -> None:
        self._end = end
        self._ends = [tuple(each) for each in places_of([workspace.state.entities[id]], ends=True).tolist()]
        super().__init__(workspace, id, self._ends[end], pixel)
        self._path = DragPath(workspace, self._ends[end])

    def move(self, pixel: Pixel) -> None:
        assert isinstance(self.entity, Wall)
        self._path.extend(self.held_at(pixel))
        self._ends[self._end] = self.workspace.snapped(self._path.end)
        line = Wall.between(*self._ends)
        if any(line.half):
            self.workspace.edit({self.id: dataclasses.replace(self.entity, position=line.position, half=line.half)})


class MouthDrag(EntityDrag):
    """Moves the mouth of a portal that is nearer the press, and leaves the other."""

    def __init__(self, workspace: Workspace, id: int, portal: Portal, pixel: Pixel) -> None:
        place, space = workspace.view.to_world(pixel), workspace.state.space
        self._exit = math.hypot(*space.offset(place, portal.exit)) < math.hypot(*space.offset(place, portal.position))
        self._portal = portal
        super().__init__(workspace, id, portal.exit if self._exit else portal.position, pixel)

    def move(self, pixel: Pixel) -> None:
        place, portal = self.workspace.point_at(self.held_at(pixel)), self._portal
        moved = dataclasses.replace(portal, exit=place) if self._exit else dataclasses.replace(portal, position=place)
        self.workspace.edit({self.id: moved})


def take_handle(workspace: Workspace, pixel: Pixel) -> Drag | None:
    """The drag of the selected entity's handle or arrow tip, if one is nearer to the pixel than its middle is."""
    id, entity, view = workspace.entity, workspace.selected_entity, workspace.view
    if id is None or entity is None:
        return None

    def distance(other: Pixel | None) -> float:
        return math.dist(pixel, other) if other else math.inf

    reach = min(GRIP * view.scale, distance(view.to_screen(entity.position)))
    if distance(view.handle_of(entity)) < reach:
        return _AimFan(workspace, id, entity, pixel) if isinstance(entity, Fan) else Resize(workspace, id, pixel)
    if isinstance(entity, Wall) and workspace.flat:
        for end, place in enumerate(places_of([entity], ends=True).tolist()):
            if distance(view.to_screen(place)) < reach:
                return _WallEnd(workspace, id, end, pixel)
    if isinstance(entity, Emitter) and distance(view.to_screen(tip := arrow_of(entity)[1])) < reach:
        return Aim(workspace, id, tip, pixel)
    return None
