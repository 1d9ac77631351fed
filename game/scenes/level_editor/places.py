"""The mouse tool that adds, moves, resizes and removes a goal's places: its pens, its cup or its rings."""

import math
from dataclasses import replace

from game.arcade.goal import Progress, Zone
from game.arcade.goals import Race, TurnOn
from game.editing.tools import Tool, Workspace
from game.editing.tools.handles import GRIP
from game.editing.tools.tool import Drag
from game.render.palette import ACCENT, TEXT
from game.render.view import Marker, Pixel
from game.scenes.level_editor.document import Document
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.entities import Relay
from game.ui import Pointer

DECIMALS = 3  # places are rounded, so that a level file is easy to read
HANDLE = 2.5  # the radius of the handle on a rim, in points
NOUNS = {"herd": "pen", "sort": "pen", "meet": "mark", "fill": "cup", "race": "ring", "lead": "ring"}


class Places(Tool):
    """The tool for a goal's places. Unlike other tools it edits the draft, and sends no command to the world."""

    name = "Goal"
    tip = "Move the goal's places, or mark its relay"

    def __init__(self, workspace: Workspace, document: Document) -> None:
        super().__init__(workspace)
        self.document = document
        self._chosen = 0

    @property
    def points(self) -> tuple[Point, ...]:
        """The goal's places, in world units."""
        return self.document.draft.placed_goal(self.workspace.state.size).places

    @property
    def chosen(self) -> int:
        """The index of the place that was touched last."""
        return min(self._chosen, len(self.points) - 1)

    @property
    def noun(self) -> str:
        return NOUNS.get(self.document.draft.kind, "place")

    @property
    def radius(self) -> float:
        return float(self.document.draft.goal.values().get("radius", 0.0))

    @property
    def has_room(self) -> bool:
        return len(self.points) < self.document.draft.most_places

    def hint(self) -> str:
        if isinstance(self.document.draft.goal, TurnOn):
            return "Click the relay that the player must turn on"
        if self.has_room:
            return f"Click to add a {self.noun}. Drag one to move it, or its rim to resize"
        return f"Drag the {self.noun} to move it, or its rim to resize it" if self.points else ""

    def press(self, pointer: Pointer) -> Drag:
        draft = self.document.draft
        if isinstance(draft.goal, TurnOn) and (id := self.workspace.things.at(pointer.position, Relay)) is not None:
            self.document.edit("marking the relay", replace(draft, goal=draft.goal_with(relay=id)))
            return Drag()
        if (found := self.at(pointer.position)) is None:
            return _DragOnNothing(self, pointer.position)
        self._chosen, on_rim = found
        return _ResizePlace(self, pointer.position) if on_rim else _MovePlace(self, pointer.position)

    def remove_at(self, pixel: Pixel) -> bool:
        if found := self.at(pixel):
            self.remove(found[0])
        return found is not None

    def at(self, pixel: Pixel) -> tuple[int, bool] | None:
        """The index of the place under a pixel, and whether the pixel is on its rim. None if there is no place."""
        grip = GRIP * self.workspace.view.scale
        hits = []
        for index, point in enumerate(self.points):
            if middle := self.workspace.view.to_screen(point):
                distance = math.dist(middle, pixel)
                beyond = distance - self.pixels_of(self.radius, point)
                if beyond < grip:
                    hits.append((distance, index, bool(self.radius) and beyond > -grip and distance > grip))
        return min(hits)[1:] if hits else None

    def pixels_of(self, length: float, at: Point) -> float:
        unit = self.workspace.locator.length_of(1, at)
        return length * self.workspace.view.scale / unit if unit else 0.0

    def add(self, point: Point | None = None) -> None:
        """Add a place after the others. In 3D it is as high as the one before."""
        draft = self.document.draft
        if not self.has_room:
            raise InputError(f"This goal takes at most {draft.most_places} {self.noun}s here.")
        place = self._normalised((*point[:2], *self.points[-1][2:])) if point else draft.next_place()
        self.document.edit(f"adding a {self.noun}", replace(draft, places=(*draft.places, place)))
        self._chosen = len(draft.places)

    def move(self, point: Point) -> None:
        draft = self.document.draft
        places = (*draft.places[: self.chosen], self._normalised(point), *draft.places[self.chosen + 1 :])
        self.document.edit(f"moving the {self.noun}", replace(draft, places=places))

    def resize(self, radius: float) -> None:
        draft = self.document.draft
        declared = draft.goal.declared()["radius"]
        goal = draft.goal.changed({"radius": min(max(round(radius, DECIMALS), declared.low), declared.high)})
        self.document.edit(f"resizing the {self.noun}", replace(draft, goal=goal))

    def remove(self, index: int | None = None) -> None:
        draft = self.document.draft
        index = self.chosen if index is None else index
        if len(self.points) > draft.goal.least_places:
            places = (*draft.places[:index], *draft.places[index + 1 : len(self.points)])
            self.document.edit(f"removing a {self.noun}", replace(draft, places=places))
        elif self.points:
            nouns = f"{self.noun}s" if len(self.points) > 1 else self.noun
            raise InputError(f"This goal needs its {nouns}.")

    def markers(self, cursor: Pixel | None, in_hand: bool) -> tuple[Marker, ...]:
        """The goal as a player will see it.

        `in_hand` says that this tool is in use. The chosen place then has a handle, or in 3D a bold rim.
        """
        workspace = self.workspace
        hovered = self.at(cursor) if cursor and in_hand else None
        lit = self.points[hovered[0]] if hovered else None
        chosen = self.points[self.chosen] if in_hand and self.points else None

        def marker(zone: Zone) -> Marker:
            own = ACCENT if zone.species is None else workspace.colour_of(zone.species)
            colour = TEXT if zone.centre == lit else own
            bold = zone.centre == chosen and not workspace.flat
            return Marker(zone.centre, zone.radius, colour, True, zone.label, bold, zone.facing)

        shown = list(map(marker, self._zones()))
        if chosen and self.radius and workspace.flat:
            shown.append(
                Marker((chosen[0] + self.radius, chosen[1]), workspace.locator.length_of(HANDLE, chosen), progress=1)
            )
        return tuple(shown)

    def _zones(self) -> list[Zone]:
        state = self.workspace.state
        draft = self.document.draft
        if len(state.boids) or not isinstance(draft.goal, Race):
            return draft.placed_goal(state.size).zones(state, Progress(), state)
        return [Zone(point, self.radius, str(number)) for number, point in enumerate(self.points, 1)]

    def _normalised(self, point: Point) -> Point:
        pairs = zip(point, self.workspace.state.size, strict=True)
        return tuple(round(min(max(x / extent, 0.0), 1.0), DECIMALS) for x, extent in pairs)


class _MovePlace(Drag):
    """In 3D a place slides over the ground and keeps its height."""

    def __init__(self, places: Places, pixel: Pixel) -> None:
        self._places = places
        self._start = places.points[places.chosen]
        workspace = places.workspace
        x, y = workspace.view.to_screen(workspace.locator.ground_under(self._start)) or pixel
        self._grip = x - pixel[0], y - pixel[1]

    def move(self, pixel: Pixel) -> None:
        under = self._places.workspace.view.to_world((pixel[0] + self._grip[0], pixel[1] + self._grip[1]))
        self._places.move((*under[:2], *self._start[2:]))


class _ResizePlace(Drag):
    def __init__(self, places: Places, pixel: Pixel) -> None:
        self._places = places
        self._point = places.points[places.chosen]
        self._middle = places.workspace.view.to_screen(self._point) or pixel
        self._radius_per_pixel = places.radius / math.dist(self._middle, pixel)

    def move(self, pixel: Pixel) -> None:
        self._places.resize(self._radius_per_pixel * math.dist(self._middle, pixel))


class _DragOnNothing(Drag):
    """A drag moves the camera, and a click adds a place, if the goal takes another."""

    def __init__(self, places: Places, pixel: Pixel) -> None:
        self._places = places
        self._pixel = pixel
        self._moved = False

    def move(self, pixel: Pixel) -> None:
        self._places.workspace.view.drag((pixel[0] - self._pixel[0], pixel[1] - self._pixel[1]))
        self._pixel = pixel
        self._moved = True

    def end(self) -> None:
        if not self._moved and self._places.has_room:
            self._places.add(self._under(self._pixel))

    def _under(self, pixel: Pixel) -> Point:
        """The world point at this pixel. In 3D it is at the last ring's height, found by fixed-point iteration."""
        view = self._places.workspace.view
        height = self._places.points[-1][2:]
        aim = pixel
        for _ in range(4 * len(height)):
            x, y = view.to_screen((*view.to_world(aim)[:2], *height)) or pixel
            aim = aim[0] + pixel[0] - x, aim[1] + pixel[1] - y
        return view.to_world(aim)
