"""What tools and panels work on: a run, the view of it, and the selection."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from game.render.appearance import species_colour
from game.render.palette import Colour
from game.render.view import Pixel
from game.render.views import view_for
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.editing.commands import Command, Edit, EraseBoids, Place, Remove, Replace
from game.sim.entities import Emitter, Entity
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.sim.undo import UndoList
from game.storage.preferences import Options
from game.storage.toml.entities import emitter_kinds
from game.storage.toml.kinds import KeptKinds

FLYING_HEIGHT = 0.35  # the share of the way from the ground to the ceiling at which tools act on planes
WIDE = 40  # points of radius
GRID = 0.05  # world units between the lines that things snap to, in a world about 1 high
ANGLE_STEP = 15  # degrees
_NUDGE = 1e-3  # world units


class Observer(Protocol):
    """Keeps a record of the run as it goes, as a chart does."""

    def clear(self) -> None: ...
    def forget_lost_future(self) -> None: ...
    def note(self) -> None: ...
    def backfill(self) -> None: ...


class Workspace:
    """Every command goes through `do`, which gathers those of one gesture so that they are undone together."""

    def __init__(self, simulation: Simulation) -> None:
        self.view = view_for(simulation)
        self.edits = UndoList(simulation)
        self.opened = simulation.fork()  # the world as it was opened, which Clear goes back to
        self.observers: list[Observer] = []
        self.on_new_run: Callable[[], object] = lambda: None  # called after `load` and `replace`
        self.fixed = 0  # entities with lower ids belong to a level
        self.boid: int | None = None  # the id of the selected boid
        self.selection: frozenset[int] = frozenset()  # or those of the selected entities
        self.snapping = False
        self._in_gesture = False

    @property
    def simulation(self) -> Simulation:
        return self.view.simulation

    @property
    def state(self) -> State:
        return self.simulation.state

    @property
    def flat(self) -> bool:
        return len(self.state.size) == 2

    @property
    def row(self) -> int | None:
        """The selected boid's row."""
        return None if self.boid is None else self.state.boids.row_of(self.boid)

    @property
    def entity(self) -> int | None:
        """The id of the selected entity, if there is just one."""
        return next(iter(self.selection)) if len(self.selection) == 1 else None

    @property
    def selected(self) -> dict[int, Entity]:
        return {id: entity for id, entity in self.state.entities.items() if id in self.selection}

    @property
    def selected_entity(self) -> Entity | None:
        return None if self.entity is None else self.state.entities.get(self.entity)

    @property
    def following(self) -> bool:
        """Whether the camera keeps to a boid."""
        return self.view.following is not None

    @property
    def middle(self) -> Point:
        """The place in the middle of the view."""
        return self.view.to_world((self.view.size[0] / 2, self.view.size[1] / 2))

    @property
    def grid(self) -> float:
        """World units between the lines that things snap to, or 0 while they do not."""
        return GRID * 2.0 ** round(math.log2(min(self.state.size[:2]))) * self.snapping

    @functools.cached_property
    def kept_kinds(self) -> KeptKinds:
        return KeptKinds()

    def emitter_kinds(self) -> dict[str, Emitter]:
        """The built-in ones, the player's and the scenario's, which has the last word on a name."""
        return emitter_kinds([*self.kept_kinds.kinds.values(), *self.simulation.scenario.kinds])

    def colour_of(self, species: int) -> Colour:
        return species_colour(self.state.species, species, self.view.colour_blind)

    def select(self, boid: int | None = None, entity: int | None = None) -> None:
        """Select one or neither; a piece of wall brings its stroke. A following camera moves on to the new boid."""
        followed = self.boid is not None and self.view.following == self.boid
        self.boid, self.selection = boid, frozenset() if entity is None else self.stroke_of(entity)
        if followed:
            self.view.following = boid

    def select_many(self, ids: Iterable[int]) -> None:
        """Select those of these entities that the player may change, with their strokes."""
        selection = self.whole_strokes(ids)
        self.select()
        self.selection = selection

    def stroke_of(self, id: int) -> frozenset[int]:
        """An entity, with the other pieces if it is part of a drawn wall."""
        return self.whole_strokes([id])

    def whole_strokes(self, ids: Iterable[int]) -> frozenset[int]:
        """These entities and the rest of their strokes, without any that is gone, held or part of a level."""
        given, strokes = set(ids), self._strokes()
        wanted = {strokes[id] for id in given if id in strokes}
        found = (id for id in self.state.built_entities if id in given or strokes.get(id) in wanted)
        return frozenset(filter(self.may_change, found))

    def unused_strokes(self) -> Iterator[int]:
        return itertools.filterfalse(set(self._strokes().values()).__contains__, itertools.count(1))

    def _strokes(self) -> dict[int, int]:
        """By the id of each piece."""
        return {id: each.stroke_id for id, each in self.state.entities.items() if each.stroke_id}

    def load(self, simulation: Simulation) -> None:
        """Take up another run, with nothing to undo."""
        self.edits = UndoList(simulation)
        self._show(simulation)
        self.on_new_run()

    def replace(self, simulation: Simulation, label: str) -> None:
        """Take up another run, as an edit that can be undone."""
        self.edits.replace(simulation, label)
        self._show(simulation)
        self.on_new_run()

    def undo(self) -> str | None:
        """Take back the last edit, and return its label. None means that there was none."""
        return self._follow_edits(self.edits.undo)

    def redo(self) -> str | None:
        return self._follow_edits(self.edits.redo)

    def _follow_edits(self, move: Callable[[], str | None]) -> str | None:
        try:
            return move()
        finally:
            if self.edits.simulation is not self.simulation:
                self._show(self.edits.simulation)

    def _show(self, simulation: Simulation) -> None:
        """The camera stays, unless the world's size has changed."""
        size = self.state.size
        self.view.simulation, self.view.following = simulation, None
        if self.state.size != size:
            self.view.fit()
        self.select()
        for observer in self.observers:
            observer.clear()

    def step(self) -> None:
        """Play one tick."""
        for observer in self.observers:
            observer.forget_lost_future()
        self.simulation.step()
        for observer in self.observers:
            observer.note()

    def update(self, seconds: float, options: Options, scale: float) -> None:
        """Once a frame: move the camera, and drop a selection that was removed or that a rewind has gone before."""
        view = self.view
        view.calm, view.colour_blind, view.scale = options.calm, options.colour_blind, scale
        view.update(seconds)
        self.selection = self.selection.intersection(self.state.entities)
        if self.row is None and not self.selection:
            self.select()
        for observer in self.observers:
            observer.forget_lost_future()
            observer.backfill()
        self.simulation.look_ahead()

    def gesture(self, begins: bool) -> None:
        self._in_gesture = begins
        self.edits.end_step()

    def do(self, command: Command, same_gesture: bool = False) -> None:
        """Carry out and log a command. With `same_gesture` the log shows it as one with the command before."""
        self.edits.do(command, same_gesture)
        if not self._in_gesture:
            self.edits.end_step()

    def may_change(self, id: int) -> bool:
        """Whether the player may drag, tune and remove the entity with this id."""
        return id >= self.fixed

    def place(self, entity: Entity) -> int:
        """Add an entity, and return its id."""
        id = self.state.next_entity
        self.do(Place(entity))
        return id

    def tune(self, id: int, values: Mapping[str, object]) -> None:
        """Change an entity's settings, if it is still there and that makes any difference."""
        if (entity := self.state.entities.get(id)) is not None:
            self.edit({id: entity.changed(values)})

    def edit(self, changes: Mapping[int, Entity | None]) -> None:
        """Replace entities, or with None remove them. Any that is gone or would stay the same is passed over."""
        entities = self.state.entities
        real = {id: entity for id, entity in sorted(changes.items()) if entities.get(id, entity) != entity}
        if len(real) == 1:  # a level's referee knows only the commands for one
            ((id, entity),) = real.items()
            self.do(Remove(id) if entity is None else Replace(id, entity))
        elif real:
            self.do(Edit(real))

    def place_many(self, entities: Sequence[Entity]) -> list[int]:
        """Add all of them or, if one is refused, none."""
        added: dict[int, Entity | None] = dict(enumerate(entities, self.state.next_entity))
        self.do(Edit(added))
        return list(added)

    def remove_entity(self, id: int) -> None:
        """With the rest of its stroke."""
        if not self.may_change(id):
            raise InputError("That is part of the level, and has to stay.")
        self.edit(dict.fromkeys({id, *self.stroke_of(id)}))

    def remove_boid(self, id: int) -> None:
        row = self.state.boids.row_of(id)
        if row is not None and row != self.state.pilot_row:
            self.do(EraseBoids(self.position_of(row), 0.0))

    def position_of(self, row: int) -> Point:
        return tuple(self.state.boids.position[row].tolist())

    def entity_at(self, pixel: Pixel, family: type[Entity] | tuple[type[Entity], ...] = Entity) -> int | None:
        """The id of the entity at a pixel, if it is of this family and the player may change it."""
        id = self.view.entity_at(pixel)
        return id if id is not None and isinstance(self.state.entities[id], family) and self.may_change(id) else None

    def is_backdrop(self, id: int) -> bool:
        """Whether it is an emitter so wide that a press inside it is more likely meant for something else."""
        entity = self.state.entities[id]
        wide = isinstance(entity, Emitter) and entity.radius > self.length_of(WIDE, entity.position)
        return wide and id not in self.selection

    def snapped(self, point: Point) -> Point:
        """While snapping, the nearest crossing of the grid. In 3D that is on the ground."""
        grid = self.grid
        return self.ground_under(tuple(round(round(x / grid) * grid, 9) for x in point)) if grid else point

    def point_at(self, pixel: Pixel) -> Point:
        """Where a thing goes that is placed at a pixel."""
        return self.snapped(self.view.to_world(pixel))

    def bearing(self, x: float, y: float) -> int:
        """The direction of a vector in whole degrees or, while snapping, in steps of 15."""
        step = ANGLE_STEP if self.snapping else 1
        return step * round(math.degrees(math.atan2(y, x)) / step)

    def ground_under(self, point: Point) -> Point:
        """The ground under a point in 3D, which is what a pixel points at. In 2D it is the point itself."""
        return point if self.flat else (*point[:2], float(self.state.space.ground_height(point[0], point[1])))

    def at_flying_height(self, point: Point) -> Point:
        """Where boids fly, above a place on the ground."""
        return point if self.flat else (*point[:2], point[2] + FLYING_HEIGHT * (self.state.size[2] - point[2]))

    def length_of(self, points: float, at: Point) -> float:
        """The length in world units that looks `points` long on screen at this place."""
        here = self.view.to_screen(at)

        def stride(x: float, y: float) -> float:
            there = self.view.to_screen((at[0] + x, at[1] + y, *at[2:]))
            return math.dist(here, there) if here and there else 0.0

        # A step may cross a seam, so take the shorter of each pair; an axis may be foreshortened, so the longer axis.
        pixels = max(min(stride(_NUDGE, 0), stride(-_NUDGE, 0)), min(stride(0, _NUDGE), stride(0, -_NUDGE)))
        return points * self.view.scale * _NUDGE / pixels if pixels else 0.0
