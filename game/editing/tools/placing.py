"""The tools that put rocks, forces and emitters into a world."""

import dataclasses
import functools

from game.editing.tools.handles import Aim, Stretch, round_size, take_handle
from game.editing.tools.select import MoveDrag, grab
from game.editing.tools.tool import Drag, Tool
from game.editing.workspace import Workspace
from game.render.view import Highlights, Pixel
from game.sim.base.units import Point
from game.sim.editing.commands import Move, Remove
from game.sim.entities import Effect, Emitter, Entity, Force, ForceField, Lure, Obstacle, Scare, Vortex
from game.storage.toml.entities import emitter_kinds
from game.ui.input.pointer import Pointer
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Control

# Points on screen, so that a tool feels the same at any zoom and in a world of any size.
ROCK_RADIUS, FORCE_RADIUS, HELD_RADIUS = 32, 150, 220
HELD_STRENGTH = 3.0
KINDS_ON_A_PAGE = 5  # of those that are not built in, whose names may be long

EFFECT_TIPS: dict[str, str] = {
    Effect.FEAR: "Boids flee from it",
    Effect.FOOD: "Boids gather and eat it",
    Effect.COVER: "Boids hide in it",
}
LIQUID_TIP = "It pools, and stays until it is drained or erased"
FORCE_VERBS: dict[type[Force], str] = {Lure: "draws in", Scare: "drives away", Vortex: "whirls"}


class Placer(Tool):
    """A press on an entity of its family drags that entity; one anywhere else places a new one."""

    family: type[Entity] | tuple[type[Entity], ...]

    def __init__(self, workspace: Workspace, radius: float | None = None) -> None:
        super().__init__(workspace)
        self._radius = radius

    def make(self, point: Point) -> Entity:
        raise NotImplementedError

    def shape(self, id: int, pixel: Pixel) -> Drag:
        """The drag that follows the press which placed this entity."""
        return (MoveDrag if self._radius else Stretch)(self.workspace, id, pixel)

    def sized(self, entity: Entity, points: float) -> Entity:
        """Give an entity the tool's own radius or, if the tool has none, a radius `points` long on screen."""
        radius = self._radius or round_size(entity, self.workspace.locator.length_of(points, entity.position))
        return entity.changed({"radius": radius})

    def press(self, pointer: Pointer) -> Drag:
        workspace = self.workspace
        pixel = pointer.position
        if handle := take_handle(workspace, pixel):
            return handle
        if (id := self._own_at(pixel)) is not None:
            return self.grab(id, pixel)
        self.check_budget()
        return self.begin(pixel)

    def begin(self, pixel: Pixel) -> Drag:
        """Place a new entity, and return the drag that shapes it."""
        return self.shape(self.workspace.things.place(self.make(self.workspace.snapping.point_at(pixel))), pixel)

    def grab(self, id: int, pixel: Pixel) -> Drag:
        return grab(self.workspace, id, pixel)

    def preview(self, pixel: Pixel) -> Highlights:
        if (id := self._own_at(pixel)) is not None or self.spent:
            return Highlights(hovered=id)
        return Highlights(ghost=self.make(self.workspace.snapping.point_at(pixel)))

    def _own_at(self, pixel: Pixel) -> int | None:
        id = self.workspace.things.at(pixel, self.family)
        return None if id is None or self.workspace.selection.is_backdrop(id) else id


class Rock(Placer):
    """Places a disc, or a ball in 3D. Given a `radius`, it cannot be dragged to another size."""

    name = "Rock"
    tip = "Place an obstacle, or drag one that is there"
    family = Obstacle

    def hint(self) -> str:
        return "Click to place a rock" + (", drag to move it" if self._radius else ", drag to size it")

    def make(self, point: Point) -> Entity:
        return self.sized(Obstacle(point), ROCK_RADIUS)


class ForceTool(Placer):
    """Places a force that stays. Given a `radius`, it cannot be dragged to another reach."""

    family = ForceField
    reach = FORCE_RADIUS

    def __init__(
        self, workspace: Workspace, kind: type[Force], radius: float | None = None, strength: float | None = None
    ) -> None:
        super().__init__(workspace, radius)
        self.name = kind.__name__
        self.tip = f"Place a force that {FORCE_VERBS[kind]} whatever is in reach"
        self._kind = kind
        self._strength = {} if strength is None else {"strength": strength}

    def hint(self) -> str:
        return "Click to place it" + (", drag to move it" if self._radius else ", drag to set its reach")

    def make(self, point: Point) -> Entity:
        return self.sized(
            self._kind(self.workspace.locator.at_flying_height(point)).changed(self._strength), self.reach
        )


class _Holding(Drag):
    """Keeps a force under the pointer, and takes it away at the end unless it `stays`."""

    def __init__(self, workspace: Workspace, id: int, stays: bool) -> None:
        self._workspace = workspace
        self._id = id
        self._stays = stays

    def move(self, pixel: Pixel) -> None:
        force = self._workspace.state.entities.get(self._id)
        place = self._workspace.locator.at_flying_height(self._workspace.locator.surface_at(pixel))
        if force is not None and place != force.position:
            self._workspace.do(Move(self._id, place))

    def end(self) -> None:
        if not self._stays and self._id in self._workspace.state.entities:
            self._workspace.do(Remove(self._id))


class Hold(ForceTool):
    """A lure or a scare that acts for as long as the button is down. With Shift it stays."""

    reach = HELD_RADIUS

    def __init__(
        self, workspace: Workspace, kind: type[Force], radius: float | None = None, strength: float = HELD_STRENGTH
    ) -> None:
        super().__init__(workspace, kind, radius, strength)
        self.tip = f"While the button is down, it {FORCE_VERBS[kind]} whatever is in reach"

    def hint(self) -> str:
        return f"Hold to {self.name.lower()}; Shift+click leaves one"

    def press(self, pointer: Pointer) -> Drag:
        self.check_budget()
        force = self.make(self.workspace.locator.surface_at(pointer.position))
        assert isinstance(force, Force)
        id = self.workspace.things.place(dataclasses.replace(force, held=not pointer.shift))
        return _Holding(self.workspace, id, stays=pointer.shift)

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(ghost=self.make(self.workspace.locator.surface_at(pixel)))


class EmitterTool(Placer):
    """Places an emitter of the chosen kind and selects it, so that it can be tuned at once."""

    name = "Emitter"
    tip = "Place a source of particles. Its key again picks the next kind"
    family = Emitter

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._chosen = ""

    @property
    def kinds(self) -> list[str]:
        """The kinds that work in this world."""
        workspace = self.workspace
        return [name for name, each in workspace.emitter_kinds().items() if workspace.flat or each.works_in_3d]

    @property
    def kind(self) -> str:
        """The chosen kind, or the first kind if the chosen one no longer exists."""
        return self._chosen if self._chosen in self.kinds else self.kinds[0]

    @kind.setter
    def kind(self, kind: str) -> None:
        self._chosen = kind

    def hint(self) -> str:
        return f"Click {'' if self.workspace.flat else 'the ground or a rock '}to place, drag to aim"

    def options(self) -> list[Control]:
        """The page of kinds that the chosen one is on, and a button that turns to the next."""

        def button(kind: str) -> Button:
            emitter = self.workspace.emitter_kinds()[kind]
            tip = EFFECT_TIPS.get(emitter.effect, LIQUID_TIP if emitter.liquid else "")
            choose = functools.partial(setattr, self, "kind", kind)
            return Button(kind.capitalize(), choose, tip, selected=lambda: self.kind == kind)

        page, pages = self._pages()
        turn = functools.partial(setattr, self, "kind", pages[(page + 1) % len(pages)][0])
        more = Button(f"{page + 1}/{len(pages)}", turn, "More kinds: yours and this world's, then the built-in ones")
        return [*map(button, pages[page]), *([more] if len(pages) > 1 else [])]

    def options_key(self) -> object:
        return self._pages()

    def _pages(self) -> tuple[int, list[list[str]]]:
        """The index of the open page, and the kinds on each page. The first page has only the built-in kinds."""
        kinds = self.kinds
        built_in = len(emitter_kinds().keys() & kinds)
        chosen = self.kind
        later = range(built_in, len(kinds), KINDS_ON_A_PAGE)
        pages = [kinds[:built_in], *(kinds[start : start + KINDS_ON_A_PAGE] for start in later)]
        return next(place for place, page in enumerate(pages) if chosen in page), pages

    def cycle(self) -> None:
        self.kind = self.kinds[(self.kinds.index(self.kind) + 1) % len(self.kinds)]

    def inherit(self, other: Tool) -> None:
        if isinstance(other, EmitterTool):
            self.kind = other.kind

    def make(self, point: Point) -> Entity:
        """An emitter is put on top of the floor. Inside the floor, its particles could not get out."""
        emitter = self.workspace.emitter_kinds()[self.kind]
        space = self.workspace.state.space
        if self.workspace.flat and space.ground:
            point = point[0], min(point[1], space.size[1] - space.ground - emitter.radius)
        return emitter.moved_to(point)

    def grab(self, id: int, pixel: Pixel) -> Drag:
        if id not in self.workspace.selection.ids:
            self.workspace.selection.select(entity=id)
        return super().grab(id, pixel)

    def shape(self, id: int, pixel: Pixel) -> Drag:
        self.workspace.selection.select(entity=id)
        return Aim(self.workspace, id, self.workspace.state.entities[id].position, pixel)
