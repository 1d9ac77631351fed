"""Selecting, and the drags that move, resize and aim what is already there."""

import math

from game.render.view import Highlights, Pixel
from game.sim.base.units import Point
from game.sim.editing.commands import Move
from game.sim.model.emitter import TOP_SPEED, Emitter
from game.sim.space.entity import Entity
from game.ui.input.pointer import Pointer
from game.ui.tools.tool import Drag, DragPath, Tool
from game.ui.workspace import Workspace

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


class _EntityDrag(Drag):
    """A drag of a point of an entity. The point keeps its distance from the pointer, so nothing jumps at the press."""

    def __init__(self, workspace: Workspace, id: int, point: Point, pixel: Pixel) -> None:
        self.workspace, self.id = workspace, id
        self.entity = workspace.state.entities[id]  # as it was at the press
        x, y = workspace.view.to_screen(workspace.ground_under(point)) or pixel
        self._grip = x - pixel[0], y - pixel[1]

    def held_at(self, pixel: Pixel) -> Pixel:
        return pixel[0] + self._grip[0], pixel[1] + self._grip[1]


class MoveDrag(_EntityDrag):
    """Moves an entity. In 3D it keeps its height above the ground."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        super().__init__(workspace, id, workspace.state.entities[id].position, pixel)

    def move(self, pixel: Pixel) -> None:
        workspace, start = self.workspace, self.entity.position
        x, y, *ground = workspace.ground_under(workspace.view.to_world(self.held_at(pixel)))
        place = (x, y, ground[0] + start[2] - workspace.ground_under(start)[2]) if ground else (x, y)
        if self.id in workspace.state.entities and place != workspace.state.entities[self.id].position:
            workspace.do(Move(self.id, place))


class Aim(_EntityDrag):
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
            "direction": round(math.degrees(math.atan2(y, x))),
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


class _Pan(Drag):
    """A press on nothing: a drag moves the camera, and a click drops the selection."""

    def __init__(self, workspace: Workspace, pixel: Pixel) -> None:
        self._workspace, self._pixel, self._moved = workspace, pixel, False

    def move(self, pixel: Pixel) -> None:
        self._workspace.view.drag((pixel[0] - self._pixel[0], pixel[1] - self._pixel[1]))
        self._pixel, self._moved = pixel, True

    def end(self) -> None:
        if not self._moved:
            self._workspace.select()


def take_handle(workspace: Workspace, pixel: Pixel) -> Drag | None:
    """The drag of the selected entity's handle or arrow tip, if one is nearer to the pixel than its middle is."""
    id, entity, view = workspace.entity, workspace.selected_entity, workspace.view
    if id is None or entity is None:
        return None

    def distance(other: Pixel | None) -> float:
        return math.dist(pixel, other) if other else math.inf

    reach = min(GRIP * view.scale, distance(view.to_screen(entity.position)))
    if distance(view.handle_of(entity)) < reach:
        return Resize(workspace, id, pixel)
    if isinstance(entity, Emitter) and distance(view.to_screen(tip := arrow_of(entity)[1])) < reach:
        return Aim(workspace, id, tip, pixel)
    return None


class Select(Tool):
    name = "Select"
    tip = "Inspect a boid, or drag and tune a rock, a force or an emitter"

    def hint(self) -> str:
        if isinstance(self.workspace.selected_entity, Emitter):
            return "Drag it, its arrow's tip or its handle"
        if self.workspace.entity is not None:
            return "Drag it, or its handle to resize it"
        if self.workspace.boid is not None:
            return "F follows it, P flies it"
        return "Click a boid to see why it turns" if len(self.workspace.state.boids) else "Click anything to tune it"

    def press(self, pointer: Pointer) -> Drag:
        """Take a handle before an entity, and an entity before a boid. But a boid may be in front of an entity."""
        workspace, pixel = self.workspace, pointer.position
        if handle := take_handle(workspace, pixel):
            return handle
        entity, boid = workspace.entity_at(pixel), workspace.view.boid_at(pixel)
        if entity is not None and (boid is None or (workspace.flat and not workspace.is_backdrop(entity))):
            workspace.select(entity=entity)
            return MoveDrag(workspace, entity, pixel)
        if boid is not None:
            workspace.select(boid=boid)
            return Drag()
        return _Pan(workspace, pixel)

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(hovered=self.workspace.entity_at(pixel))
