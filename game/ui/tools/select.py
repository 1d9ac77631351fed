"""Selecting, and the drags that move, resize and aim what is already there."""

import math

from game.render.view import Highlights, Pixel
from game.sim.commands import Move
from game.sim.emitter import TOP_SPEED, Emitter
from game.sim.things import Thing
from game.sim.units import Point
from game.ui.pointer import Pointer
from game.ui.tools.stage import Stage
from game.ui.tools.tool import Drag, Tool, Trace

GRIP = 9  # points from a handle within which a press takes hold of it
AIM_SECONDS = 0.25  # an emitter's arrow is as long as its particles would fly in this time


def round_size(thing: Thing, radius: float) -> float:
    """A radius that this thing can have, to three figures."""
    declared = thing.declared()["radius"]
    return min(max(float(f"{radius:.3g}"), declared.low), declared.high)


def arrow_of(emitter: Emitter) -> tuple[Point, Point]:
    """From an emitter to the tip by which it is aimed."""
    way = zip(emitter.position, emitter.axes()[0], strict=False)
    return emitter.position, tuple(x + float(ahead) * emitter.speed * AIM_SECONDS for x, ahead in way)


class _Grasp(Drag):
    """A drag of a point of a thing. The point keeps its distance from the pointer, so nothing jumps at the press."""

    def __init__(self, stage: Stage, id: int, point: Point, pixel: Pixel) -> None:
        self.stage, self.id = stage, id
        self.thing = stage.state.things[id]  # as it was at the press
        x, y = stage.view.to_screen(stage.foot_of(point)) or pixel
        self._grip = x - pixel[0], y - pixel[1]

    def held_at(self, pixel: Pixel) -> Pixel:
        return pixel[0] + self._grip[0], pixel[1] + self._grip[1]


class Carry(_Grasp):
    """Moves a thing. In 3D it keeps its height above the ground."""

    def __init__(self, stage: Stage, id: int, pixel: Pixel) -> None:
        super().__init__(stage, id, stage.state.things[id].position, pixel)

    def move(self, pixel: Pixel) -> None:
        stage, start = self.stage, self.thing.position
        x, y, *ground = stage.foot_of(stage.view.to_world(self.held_at(pixel)))
        place = (x, y, ground[0] + start[2] - stage.foot_of(start)[2]) if ground else (x, y)
        if self.id in stage.state.things and place != stage.state.things[self.id].position:
            stage.do(Move(self.id, place))


class Aim(_Grasp):
    """Points an emitter and sets its speed. In 3D the drag is over the ground, and leaves the upward speed alone."""

    def __init__(self, stage: Stage, id: int, tip: Point, pixel: Pixel) -> None:
        super().__init__(stage, id, tip, pixel)
        self._trace = Trace(stage, self.thing.position)
        self._trace.end = tip

    def move(self, pixel: Pixel) -> None:
        assert isinstance(self.thing, Emitter)
        self._trace.extend(self.held_at(pixel))
        x, y = (each / AIM_SECONDS for each in self._trace.offset[:2])
        rise = float(self.thing.axes()[0][2]) * self.thing.speed
        values = {
            "direction": round(math.degrees(math.atan2(y, x))),
            "speed": min(round(math.hypot(x, y, rise), 2), TOP_SPEED),
        }
        if not self.stage.flat:
            values["tilt"] = round(math.degrees(math.atan2(math.hypot(x, y), rise)))
        self.stage.tune(self.id, values)


class Resize(Drag):
    """Grows a thing by as much as the pointer moves away from its middle."""

    def __init__(self, stage: Stage, id: int, pixel: Pixel) -> None:
        self._stage, self._id = stage, id
        self._thing = stage.state.things[id]
        self._middle = stage.view.to_screen(self._thing.position) or pixel
        self._slack = self._thing.radius - self._reach(pixel)

    def move(self, pixel: Pixel) -> None:
        self._stage.tune(self._id, {"radius": round_size(self._thing, self._reach(pixel) + self._slack)})

    def _reach(self, pixel: Pixel) -> float:
        points = math.dist(self._middle, pixel) / self._stage.view.scale
        return self._stage.length_of(points, self._thing.position)


class Stretch(Resize):
    """Sizes a thing that was just placed at `pixel`. It waits for a real drag, lest a shaky click leave a speck."""

    def __init__(self, stage: Stage, id: int, pixel: Pixel) -> None:
        super().__init__(stage, id, pixel)
        self._middle, self._slack, self._begun = pixel, 0.0, False

    def move(self, pixel: Pixel) -> None:
        self._begun |= math.dist(self._middle, pixel) > 2 * GRIP * self._stage.view.scale
        if self._begun:
            super().move(pixel)


class _Look(Drag):
    """A press on nothing: a drag moves the camera, and a click drops the selection."""

    def __init__(self, stage: Stage, pixel: Pixel) -> None:
        self._stage, self._pixel, self._moved = stage, pixel, False

    def move(self, pixel: Pixel) -> None:
        self._stage.view.drag((pixel[0] - self._pixel[0], pixel[1] - self._pixel[1]))
        self._pixel, self._moved = pixel, True

    def end(self) -> None:
        if not self._moved:
            self._stage.select()


def take_handle(stage: Stage, pixel: Pixel) -> Drag | None:
    """The drag of the selected thing's handle or arrow tip, if one is nearer to the pixel than its middle is."""
    id, thing, view = stage.thing, stage.selected_thing, stage.view
    if id is None or thing is None:
        return None

    def distance(other: Pixel | None) -> float:
        return math.dist(pixel, other) if other else math.inf

    reach = min(GRIP * view.scale, distance(view.to_screen(thing.position)))
    if distance(view.handle_of(thing)) < reach:
        return Resize(stage, id, pixel)
    if isinstance(thing, Emitter) and distance(view.to_screen(tip := arrow_of(thing)[1])) < reach:
        return Aim(stage, id, tip, pixel)
    return None


class Select(Tool):
    name = "Select"
    tip = "Inspect a boid, or drag and tune a rock, a force or an emitter"

    def hint(self) -> str:
        if isinstance(self.stage.selected_thing, Emitter):
            return "Drag it, its arrow's tip or its handle"
        if self.stage.thing is not None:
            return "Drag it, or its handle to resize it"
        if self.stage.boid is not None:
            return "F follows it, P flies it"
        return "Click a boid to see why it turns" if len(self.stage.state.boids) else "Click anything to tune it"

    def press(self, pointer: Pointer) -> Drag:
        """Take a handle before a thing, and a thing before a boid. But a boid may be in front of a thing."""
        stage, pixel = self.stage, pointer.position
        if handle := take_handle(stage, pixel):
            return handle
        thing, boid = stage.thing_at(pixel), stage.view.boid_at(pixel)
        if thing is not None and (boid is None or (stage.flat and not stage.is_backdrop(thing))):
            stage.select(thing=thing)
            return Carry(stage, thing, pixel)
        if boid is not None:
            stage.select(boid=boid)
            return Drag()
        return _Look(stage, pixel)

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(hovered=self.stage.thing_at(pixel))
