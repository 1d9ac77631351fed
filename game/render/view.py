"""What the 2D and the 3D view have in common, so that a scene, a thumbnail or a capture can drive either."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from game.render.appearance import boid_colours
from game.render.life.colour_scale import BY_HEADING, BY_PACE, BY_SPEED, draw_legend, scale_of
from game.render.life.marks import LifeMarks, Spots
from game.render.long_exposure import LongExposure, Viewpoint
from game.render.outfit import Outfit
from game.render.palette import ACCENT, TEXT, Colour, mix
from game.render.raster.pixels import direct_surface, is_direct, make_opaque
from game.render.trail_history import Trails
from game.sim.analysis.inspection import Inspection
from game.sim.base.settings import Settings, setting
from game.sim.base.units import Flags, Point, Vectors
from game.sim.entities import Entity
from game.sim.model.population import AGE, ENERGY, GENERATION, MEMORY
from game.sim.model.species import GENES
from game.sim.model.state import State
from game.sim.simulation import Simulation

Pixel = tuple[float, float]  # from the top left of the view

LARGEST_POSE = 1e6
ENDLESS_TRAIL = 0  # the value of `Display.trail_length` that stands for a long exposure
USUAL_TRAIL = 0.4  # seconds


@dataclass(frozen=True)
class Display(Settings):
    """The settings for how a world is shown. None of them affects the simulation."""

    colour_by: str = setting(
        "species",
        "Colour each boid by its species, by the flock it started in, or by a number of its own.",
        choices=("species", "flock", BY_SPEED, BY_HEADING, AGE, GENERATION, ENERGY, BY_PACE, *GENES),
    )
    trails: bool = setting(True, "Draw the path that each boid has just flown.")
    flashes: bool = setting(True, "Mark each catch and birth with a ring, and each death with a cross.")
    glow: bool = setting(True, "Let hot particles light the air round them.")
    hash_cells: bool = setting(False, "Show the cells through which boids find their neighbours.")
    seam: bool = setting(True, "In a world that wraps, mark its edges and dim the repeats beyond them.", only_in=2)
    trail_length: float = setting(
        USUAL_TRAIL,
        "How far back a trail reaches. No limit is a long exposure: trails build up until the camera moves.",
        0,
        2,
        unit="s",
        curved=True,
        no_limit=ENDLESS_TRAIL,
    )
    boid_size: float = setting(1.0, "How large boids are drawn.", 0.5, 3, curved=True)

    def __post_init__(self) -> None:
        """`colour_by` may also name a value that a user's own rule remembers, which cannot be listed in its choices."""
        column = self.colour_by if str(self.colour_by).startswith(MEMORY) else None
        object.__setattr__(self, "colour_by", "species" if column else self.colour_by)
        super().__post_init__()
        object.__setattr__(self, "colour_by", column or self.colour_by)


@dataclass(frozen=True)
class Marker:
    """A place that a game or a tool points out: a circle, or in 3D a sphere or a hoop."""

    centre: Point
    radius: float = 0.0
    colour: Colour = ACCENT
    filled: bool = True  # whether it is a tinted zone, and not only a ring
    label: str = ""
    progress: float = 0.0  # the share of a circle's rim that is drawn bold
    facing: Point | None = None  # in 3D, makes it a hoop that is flown through in this direction


@dataclass(frozen=True)
class Highlights:
    """The selection, previews and markers that are drawn over the world."""

    boid: int | None = None  # the id of the selected boid
    inspection: Inspection | None = None  # of that boid, in the present state
    entity: int | None = None  # the id of the selected entity, which gets a handle for its radius
    hovered: int | None = None  # the id of the entity under the cursor
    ghost: Entity | None = None  # a preview of the entity that a tool is about to place
    aim: tuple[Point, Point] | None = None  # an arrow, from and to
    markers: tuple[Marker, ...] = ()
    selected: frozenset[int] = frozenset()  # the ids of several selected entities, which are only outlined
    ghosts: tuple[Entity, ...] = ()  # several that are about to be placed, as in a paste
    box: tuple[Pixel, Pixel] | None = None  # two opposite corners of the selection box
    grid: float = 0.0  # world units between the lines of a snapping grid, which starts at the origin; 0 for none
    wiring: bool = False  # whether the player is building, so that every wire shows in full
    pilots: bool = True  # whether to mark each pilot, and the prey and the hunters that are near it

    @property
    def outlines(self) -> dict[int, Colour]:
        """The colour of the outline of each selected or hovered entity, by its id."""
        colours = {self.hovered: TEXT} | dict.fromkeys((*self.selected, self.entity), ACCENT)
        return {id: colour for id, colour in colours.items() if id is not None}

    @property
    def all_ghosts(self) -> tuple[Entity, ...]:
        return self.ghosts if self.ghost is None else (self.ghost, *self.ghosts)


NO_HIGHLIGHTS = Highlights()


class TrailGroup(NamedTuple):
    """The species whose trails have the same length."""

    species: Flags  # for each species, whether it is in the group
    seconds: float
    history: Trails


class View(ABC):
    """A camera on a world. A view only reads the world, and its public attributes may be set at any time.

    `draw` paints the state that it is given, which may be a forecast or an altered copy. Picking and the camera's
    gestures always work on the present state of `simulation`.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.display = Display()
        self.outfit = Outfit()
        self.calm = False  # less flashing and motion
        self.colour_blind = False
        self.scale = 1.0  # of the interface, for the sizes of labels, handles and outlines
        self.size = (984, 640)  # in pixels; each `draw` takes it from the surface
        self.following: int | None = None  # the id of the boid that the camera follows
        self._editing_marks = True  # false while a picture is being taken
        self._blend = 1.0  # of the last frame drawn, so that a click finds a boid where it was seen
        self._life = LifeMarks()
        self._trails = Trails()
        self._outfit_trails = Trails()
        self._exposure: LongExposure | None = None
        self._being_drawn: State | None = None

    @property
    def _state(self) -> State:
        """The state that `draw` is painting or, at any other time, the simulation's present state."""
        return self.simulation.state if self._being_drawn is None else self._being_drawn

    def draw(
        self,
        surface: pygame.Surface,
        state: State,
        blend: float = 1.0,
        highlights: Highlights = NO_HIGHLIGHTS,
    ) -> None:
        """Paint a state over the whole surface, `blend` of the way from the previous tick to the state's own."""
        if not all(surface.get_size()):
            return
        self.size = surface.get_size()
        self._blend = blend
        self._being_drawn = state
        if not self._editing_marks:
            highlights = Highlights(markers=highlights.markers, pilots=False)
        try:
            self._draw_frame(surface, state, highlights)
        finally:
            self._being_drawn = None

    @contextlib.contextmanager
    def taking_picture(self, enlargement: float = 1.0) -> Iterator[None]:
        """During the block, `draw` leaves out the editing marks: range rings, wires, seams, the selection and so on.

        `enlargement` is how many times wider than the view the picture is. Lines and labels grow by as much.
        """
        size = self.size
        scale = self.scale
        self.scale = scale * enlargement
        self._editing_marks = False
        try:
            yield
        finally:
            self.size = size
            self.scale = scale
            self._editing_marks = True

    def _draw_frame(self, surface: pygame.Surface, state: State, highlights: Highlights) -> None:
        canvas = surface.subsurface(surface.get_rect()) if is_direct(surface) else direct_surface(self.size)
        self._paint(canvas, highlights)
        canvas.set_clip(None)
        if self.display.flashes:
            self._life.watch(state, self.simulation.timeline)
            self._life.draw(canvas, self._locate, self._blend, self.calm, self.colour_blind)
        if scale := scale_of(state, self.display.colour_by):
            draw_legend(canvas, scale, self.scale)
        if highlights.box is not None:
            _draw_box(canvas, highlights.box, self.scale)
        if not is_direct(surface):
            surface.blit(canvas)
        make_opaque(surface)

    @abstractmethod
    def _paint(self, surface: pygame.Surface, highlights: Highlights) -> None:
        """Draw the world. The surface's pixels are laid out as the kernels expect, and its clip may be changed."""

    @abstractmethod
    def _locate(self, points: Vectors) -> Spots:
        """Where some places in the world are on the screen, and a boid's radius in pixels at each."""

    @abstractmethod
    def _viewpoint(self) -> Viewpoint:
        """The camera as it is now, described for a long exposure."""

    def _draw_long_exposure(self, surface: pygame.Surface) -> None:
        """If trails have no end, add this frame's light to them, and draw all that has built up."""
        if not (self.display.trails and self.display.trail_length == ENDLESS_TRAIL):
            self._exposure = None
            return
        self._exposure = self._exposure or LongExposure()
        viewpoint = self._viewpoint()
        colours, which = boid_colours(self._state, self.display.colour_by, self.colour_blind)
        self._exposure.expose(self._state, viewpoint, colours, which)
        self._exposure.draw(surface, viewpoint, exact=not self._editing_marks)

    def _trail_groups(self) -> list[TrailGroup]:
        """The species with the usual trail, and then any that have the outfit's.

        In a long exposure the boids keep short trails too, which show where they are heading.
        """
        worn = self.outfit.has_trail(self._state)
        seconds = self.display.trail_length
        groups = [TrailGroup(~worn, USUAL_TRAIL if seconds == ENDLESS_TRAIL else seconds, self._trails)]
        if worn.any():
            groups.append(TrailGroup(worn, self.outfit.trail, self._outfit_trails))
        return groups

    def watch(self) -> None:
        """Record the boids' positions for their trails.

        `draw` does this too, and estimates any ticks that it missed.
        """
        for group in self._trail_groups():
            group.history.watch(self._state, group.seconds)

    @abstractmethod
    def update(self, seconds: float) -> None:
        """Let real time pass, so that the camera can glide."""

    @abstractmethod
    def drag(self, delta: Pixel) -> None:
        """Pan in 2D, orbit in 3D."""

    @abstractmethod
    def zoom(self, notches: float, at: Pixel) -> None:
        """Move in, or out if `notches` of the wheel is negative."""

    @abstractmethod
    def fit(self) -> None:
        """Stop following, and show the whole world."""

    @property
    @abstractmethod
    def pose(self) -> tuple[float, ...]:
        """Where the camera is, in numbers that can be stored and that mean the same in a window of any size."""

    def restore(self, pose: object) -> None:
        """Jump to a `pose` that this kind of view gave. Anything else is ignored, since it may come from a file."""
        numbers = pose if isinstance(pose, list | tuple) and len(pose) == len(self.pose) else ()
        if numbers and all(isinstance(each, int | float) and abs(each) < LARGEST_POSE for each in numbers):
            self._jump_to(tuple(map(float, numbers)))

    @abstractmethod
    def _jump_to(self, pose: tuple[float, ...]) -> None:
        """Put the camera in a pose. The numbers are finite, but may be out of range."""

    @abstractmethod
    def tour(self) -> None:
        """Move the camera by one frame of an automatic demonstration, keeping the whole world in view."""

    @abstractmethod
    def to_world(self, pixel: Pixel) -> Point:
        """The place inside the world that a pixel points at, or the nearest to it."""

    def rock_at(self, pixel: Pixel) -> Point | None:
        """The place on a rock that a pixel points at, if one hides the ground there. That happens only in 3D."""
        return None

    @abstractmethod
    def to_screen(self, point: Point) -> Pixel | None:
        """Where a place is drawn, which may be outside the view. None if it is behind the camera."""

    @abstractmethod
    def boid_at(self, pixel: Pixel) -> int | None:
        """The id of the boid at or near a pixel."""

    @abstractmethod
    def entity_at(self, pixel: Pixel) -> int | None:
        """The id of the entity at a pixel."""

    @abstractmethod
    def handle_of(self, entity: Entity) -> Pixel | None:
        """Where the handle is drawn that resizes a selected entity."""


def _draw_box(surface: pygame.Surface, corners: tuple[Pixel, Pixel], scale: float) -> None:
    """Draw the selection box that the player drags out: a faint tint inside a bright outline."""
    (left, right), (top, bottom) = (sorted(map(round, axis)) for axis in zip(*corners, strict=True))
    inside = pygame.Rect(left, top, right - left + 1, bottom - top + 1)
    surface.fill(mix((0, 0, 0), ACCENT, 0.07), inside.clip(surface.get_clip()), pygame.BLEND_RGB_ADD)
    pygame.draw.rect(surface, ACCENT, inside, max(1, round(scale)))
