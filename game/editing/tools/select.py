"""Selecting, by a click or a box, and moving what is selected."""

from collections.abc import Callable, Collection

import numpy as np
import pygame

from game.editing.arrangement import grip_of, kept_inside, places_of
from game.editing.tools.handles import (
    AnchorDrag,
    EntityDrag,
    arrow_of,
    has_loose_ends,
    is_aimed_by_its_rim,
    take_handle,
)
from game.editing.tools.tool import Drag, Tool
from game.editing.workspace import Workspace
from game.render.flat import FlatView
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel
from game.sim.base.units import Point
from game.sim.editing.commands import Move, Shift
from game.sim.entities import Emitter, Entity
from game.ui.input.pointer import Pointer


class MoveDrag(EntityDrag):
    """Moves an entity. In 3D it keeps its height above the ground."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        super().__init__(workspace, id, workspace.state.entities[id].position, pixel)

    def move(self, pixel: Pixel) -> None:
        workspace = self.workspace
        start = self.entity.position
        place = workspace.view.to_world(self.held_at(pixel))
        if workspace.snapping.grid:
            grip = grip_of(self.entity.moved_to(place))
            place = tuple(
                x - old + new for x, old, new in zip(place, grip, workspace.snapping.snapped(grip), strict=True)
            )
        if self.id in workspace.state.entities:
            self.move_to(self.level_with(start, place))

    def level_with(self, start: Point, place: Point) -> Point:
        """Raise `place` to be as high above the ground as `start` is."""
        x, y, *ground = self.workspace.locator.ground_under(place)
        return (x, y, ground[0] + start[2] - self.workspace.locator.ground_under(start)[2]) if ground else (x, y)

    def move_to(self, place: Point) -> None:
        if place != self.workspace.state.entities[self.id].position:
            self.workspace.do(Move(self.id, place))


class _SurfaceDrag(MoveDrag):
    """In 3D, slides an emitter over the ground and the rocks. It stays on whichever is seen behind it."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel) -> None:
        super().__init__(workspace, id, pixel)
        x, y = workspace.view.to_screen(self.entity.position) or pixel
        self._grip = x - pixel[0], y - pixel[1]  # to the emitter itself, and not to the ground under it

    def move(self, pixel: Pixel) -> None:
        if self.id in self.workspace.state.entities:
            self.move_to(self.workspace.snapping.point_at(self.held_at(pixel)))


class _GroupDrag(MoveDrag):
    """Moves several entities along with the one that is held. They all stop when one reaches an edge."""

    def __init__(self, workspace: Workspace, id: int, pixel: Pixel, ids: Collection[int]) -> None:
        super().__init__(workspace, id, pixel)
        self._ids = sorted(ids)
        self._moved = False

    def move_to(self, place: Point) -> None:
        workspace = self.workspace
        state = workspace.state
        self._moved = True
        group = {id: state.entities[id] for id in self._ids if id in state.entities}
        wanted = state.space.offset(group[self.id].position, place)
        offset = kept_inside(wanted, places_of(group.values()), state.space)
        if np.abs(offset[:2]).max() < 1e-6:
            return
        if workspace.flat:
            workspace.do(Shift(tuple(group), tuple(offset.tolist())))
        else:
            places = {id: self.level_with(each.position, tuple(each.position + offset)) for id, each in group.items()}
            workspace.things.edit({id: group[id].moved_to(place) for id, place in places.items()})

    def end(self) -> None:
        """A click without a drag selects only the entity that was clicked."""
        if not self._moved and self.id in self.workspace.selection.ids:
            self.workspace.selection.select(entity=self.id)


def grab(workspace: Workspace, id: int, pixel: Pixel) -> Drag:
    """The drag that moves an entity: with the selection if it is among that, else with the rest of its stroke."""
    ids = workspace.selection.ids if id in workspace.selection.ids else workspace.things.stroke_of(id)
    if len(ids) > 1:
        return _GroupDrag(workspace, id, pixel, ids)
    entity = workspace.state.entities[id]
    if has_loose_ends(entity):
        return AnchorDrag.nearest(workspace, id, pixel)
    if not workspace.flat and isinstance(entity, Emitter) and workspace.locator.is_on_surface(entity.position):
        return _SurfaceDrag(workspace, id, pixel)
    return MoveDrag(workspace, id, pixel)


class _Orbit(Drag):
    """A press on nothing in 3D: a drag moves the camera, and a click drops the selection."""

    def __init__(self, workspace: Workspace, pixel: Pixel) -> None:
        self._workspace = workspace
        self._pixel = pixel
        self._moved = False

    def move(self, pixel: Pixel) -> None:
        self._workspace.view.drag((pixel[0] - self._pixel[0], pixel[1] - self._pixel[1]))
        self._pixel = pixel
        self._moved = True

    def end(self) -> None:
        if not self._moved:
            self._workspace.selection.select()


class _Box(Drag):
    """A drag selects what its box touches, besides those `kept`. A click is left to `on_click`."""

    def __init__(
        self, workspace: Workspace, pixel: Pixel, kept: frozenset[int], on_click: Callable[[], object]
    ) -> None:
        self._workspace = workspace
        self._start = pixel
        self._kept = kept
        self._on_click = on_click
        self._corner: Pixel | None = None
        self._touched: frozenset[int] = frozenset()

    def move(self, pixel: Pixel) -> None:
        workspace = self._workspace
        view = workspace.view
        x, y = self._start
        self._corner = pixel
        box = pygame.FRect(min(x, pixel[0]), min(y, pixel[1]), abs(pixel[0] - x) + 1, abs(pixel[1] - y) + 1)
        if isinstance(view, FlatView):
            ids = view.entities_within(box)
        else:
            spots = {id: view.to_screen(each.position) for id, each in workspace.state.entities.items()}
            ids = [id for id, spot in spots.items() if spot and box.collidepoint(spot)]
        self._touched = workspace.things.whole_strokes(ids)

    def end(self) -> None:
        if self._corner:
            self._workspace.selection.select_many(self._kept | self._touched)
        else:
            self._on_click()

    def show(self) -> Highlights:
        return Highlights(box=(self._start, self._corner), selected=self._touched) if self._corner else NO_HIGHLIGHTS


def _hint_for(entity: Entity) -> str:
    if arrow_of(entity):
        return "Drag it, its arrow's tip or its handle"
    if is_aimed_by_its_rim(entity):
        return "Drag it, or its handle to aim it"
    if has_loose_ends(entity):
        return "Drag either mouth; its handle resizes both"
    return "Drag it, or its handle to resize it"


class Select(Tool):
    name = "Select"
    tip = "Inspect a boid, or select things to move, turn, copy and tune them"
    takes_buttons = True

    def hint(self) -> str:
        workspace = self.workspace
        if entity := workspace.selection.single:
            return _hint_for(entity)
        if workspace.selection.ids:
            return "Drag to move; Q and E turn; Shift+click adds"
        if workspace.selection.boid is not None:
            return "F follows it, P flies it"
        if len(workspace.state.boids):
            return "Click a boid to see why it turns"
        return f"Click anything, or {'' if workspace.flat else 'Shift+'}drag a box"

    def press(self, pointer: Pointer) -> Drag:
        """A press takes a handle, else an entity, a boid or a wire. In 3D a boid in front of an entity wins."""
        workspace = self.workspace
        pixel = pointer.position
        entity = workspace.things.at(pixel)
        boid = workspace.view.boid_at(pixel)
        selection = workspace.selection.ids
        if pointer.shift:
            stroke = frozenset() if entity is None else workspace.things.stroke_of(entity)
            return _Box(workspace, pixel, selection, lambda: workspace.selection.select_many(selection ^ stroke))
        if handle := take_handle(workspace, pixel):
            return handle
        if entity is not None and (not workspace.selection.is_backdrop(entity) if workspace.flat else boid is None):
            if entity not in selection:
                workspace.selection.select(entity=entity)
            return grab(workspace, entity, pixel)
        if boid is not None:
            workspace.selection.select(boid=boid)
            return _Box(workspace, pixel, frozenset(), lambda: None)
        if wire := workspace.wiring.at(pixel):
            return _Box(workspace, pixel, frozenset(), lambda: workspace.wiring.invert(wire))
        if workspace.flat:
            return _Box(workspace, pixel, frozenset(), lambda: workspace.selection.select(entity=entity))
        return _Orbit(workspace, pixel)

    def preview(self, pixel: Pixel) -> Highlights:
        id = self.workspace.things.at(pixel)
        stroke = frozenset() if id is None else self.workspace.things.stroke_of(id)
        return Highlights(selected=stroke) if len(stroke) > 1 else Highlights(hovered=id)
