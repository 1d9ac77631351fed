"""The terrarium's view: gathers a frame's facets, paints them, and answers what is where."""

import functools

import numpy as np
import pygame

from game.render import particles, text
from game.render.livery import boid_colours
from game.render.palette import ACCENT, TEXT, mix
from game.render.strokes import Strokes
from game.render.terrarium import effects, inspector, land, picking, planes, props, sky
from game.render.terrarium.camera import Camera, Quarry
from game.render.terrarium.facets import Facets, Haze, joined, packed
from game.render.terrarium.lens import NEAR, Lens
from game.render.terrarium.painter import FacetPainter
from game.render.terrarium.planes import Fleet
from game.render.terrarium.rocks import rock
from game.render.trails import Trails
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel, View
from game.sim.obstacles import Obstacle
from game.sim.simulation import Simulation
from game.sim.space import Space
from game.sim.state import State
from game.sim.things import Thing
from game.sim.units import DT, Point

TOUR_PIXELS = 0.6  # of drag, each frame


@functools.lru_cache(2)
def _scenery(space: Space, obstacles: tuple[tuple[int, Obstacle], ...]) -> Facets:
    """All that stands still. The rocks come after the ground, so that their soft edges blend with it."""
    ground = land.ground(space, tuple(obstacle for _, obstacle in obstacles))
    return joined([sky.dusk(space), ground, *(rock(id, obstacle, space) for id, obstacle in obstacles)])


class TerrariumView(View):
    """A world in a glass box, seen from an orbit or from behind the plane that is being followed."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self._camera = Camera()
        self._trails = Trails()
        self._painter = FacetPainter()
        self._particles = particles.ParticlePainter()
        self._blend = 1.0  # of the last frame drawn, so that a click finds a plane where it was seen
        self._live = False  # whether real time passes; a camera that is never updated is always where it should be

    @property
    def _state(self) -> State:
        return self.simulation.state

    @property
    def lens(self) -> Lens:
        """The camera as it is now."""
        quarry = self._quarry()
        if not self._live:
            self._camera.snap(self._state.space, self.size, quarry)
        return self._camera.lens(self._state, self.size, quarry)

    def _quarry(self) -> Quarry | None:
        row = None if self.following is None else self._state.boids.row_of(self.following)
        if row is None or self.following is None:
            self.following = None
            return None
        position = planes.positions(self._state, self._blend, slice(row, row + 1))[:, 0]
        return Quarry(self.following, position.astype(float), self._state.boids.direction[row].astype(float))

    def _pixels_per_unit(self, lens: Lens) -> float:
        """The scale of the picture at its focus."""
        return lens.focal / max(float(lens.depth(self._camera.focus)), NEAR)

    def _fleet(self, lens: Lens) -> Fleet:
        fleet = planes.fleet_of(
            self._state, self._blend, self._pixels_per_unit(lens) / self.scale, self.display.boid_size
        )
        row = self._state.pilot_row
        return planes.making_way(fleet, lens, row) if row is not None and self.following is not None else fleet

    def draw(self, surface: pygame.Surface, blend: float = 1.0, highlights: Highlights = NO_HIGHLIGHTS) -> None:
        if not all(surface.get_size()):
            return
        self.size, self._blend = surface.get_size(), blend
        state, lens = self._state, self.lens
        fleet = self._fleet(lens)
        obstacles = tuple((id, thing) for id, thing in state.things.items() if isinstance(thing, Obstacle))
        parts = [
            _scenery(state.space, obstacles),
            *self._planes(lens, fleet),
            *self._props(lens, highlights),
            *self._marks(lens, fleet, highlights),
            *sky.glass(state.space, lens),
        ]
        has_particles = len(state.particles) > 0
        nearness = self._painter.paint(
            surface, lens, joined(parts), sky.night(self.size[1]), self._haze(lens), has_particles
        )
        if has_particles:
            through = particles.Lens(lens.matrix, lens.focal)
            self._particles.paint(surface, state, blend, through, glow=self.display.glow, nearness=nearness)
        self._annotate(surface, lens, fleet, highlights)

    def _haze(self, lens: Lens) -> Haze:
        """The air is only inside the box, so the haze begins about where the box does."""
        size = np.array(self._state.size)
        return Haze(max(float(lens.depth(size / 2)) - 0.3 * size.max(), 0.1), 3.6 * size.max(), int(packed(sky.HAZE)))

    def _planes(self, lens: Lens, fleet: Fleet) -> list[Facets]:
        state, display = self._state, self.display
        colours, index = boid_colours(state, display.colour_by, self.colour_blind)
        if (pilot := state.pilot_row) is not None:  # paler, to stand out from its squadron
            colours, index = [*colours, mix(colours[index[pilot]], TEXT, 0.7)], index.copy()
            index[pilot] = len(colours) - 1
        folded = fleet.length * self._pixels_per_unit(lens) > planes.FOLDS_FROM
        parts = [planes.shadows(fleet, state.space), planes.paper(fleet, lens, colours, index, folded)]
        if display.trails:
            self.watch()
            parts += effects.trails(self._trails, state, fleet, colours, index, self._blend)
        if display.flashes:
            parts += effects.flashes(state, lens, fleet, colours, index, self._blend, self.calm)
        return parts

    def _props(self, lens: Lens, highlights: Highlights) -> list[Facets]:
        state, space = self._state, self._state.space
        seconds = 0.0 if self.calm else (state.tick + self._blend) * DT
        groups = [
            *(props.emitter(lens, each, space) for each in state.emitters),
            *(props.force(lens, each, space, seconds) for each in state.forces),
            *(props.marker(lens, each, space) for each in highlights.markers),
        ]
        for thing, colour, opacity in (
            (self._thing(highlights.hovered), TEXT, 0.5),
            (self._thing(highlights.thing), ACCENT, 0.9),
            (highlights.ghost, TEXT, 0.7),
        ):
            if thing is not None:
                groups.append(props.outline(lens, thing, colour, opacity))
        return [part for group in groups for part in group]

    def _thing(self, id: int | None) -> Thing | None:
        return None if id is None else self._state.things.get(id)

    def _marks(self, lens: Lens, fleet: Fleet, highlights: Highlights) -> list[Facets]:
        state, parts = self._state, []
        if (seen := highlights.inspection) is not None:
            parts += inspector.senses(state, lens, fleet, seen, state.boids.id[seen.row] == self.following)
        if state.pilot_row is not None:
            parts += inspector.piloting(state, lens, fleet, state.pilot_row)
        return parts

    def _annotate(self, surface: pygame.Surface, lens: Lens, fleet: Fleet, highlights: Highlights) -> None:
        """Draw what nothing may hide: rings, arrows, the handle and labels."""
        state, scale, ink = self._state, self.scale, Strokes()
        selected = None if highlights.boid in (None, self.following) else highlights.boid
        for row in (None if selected is None else state.boids.row_of(selected), state.pilot_row):
            if row is not None:
                inspector.ring_round(ink, lens, fleet, row, TEXT, scale)
        if highlights.inspection is not None:
            inspector.urges(ink, state, lens, fleet, highlights.inspection, scale)
        if highlights.aim is not None:
            inspector.arrow(ink, lens, np.array(highlights.aim[0]), np.array(highlights.aim[1]), ACCENT, scale)
        if (thing := self._thing(highlights.thing)) is not None and (handle := self.handle_of(thing)) is not None:
            ink.disc(handle, 5 * scale, ACCENT)
        ink.paint(surface)
        for mark in highlights.markers:
            at = _pixel(lens, tuple(mark.centre - lens.axes[1] * 1.15 * mark.radius))
            if mark.label and at is not None and surface.get_rect().collidepoint(at):
                text.draw(surface, mark.label, at, round(14 * scale), mark.colour, bold=True, anchor="midbottom")

    def watch(self) -> None:
        self._trails.watch(self._state, self.display.trail_length)

    def update(self, seconds: float) -> None:
        self._live = True
        self._camera.glide(seconds, self._state.space, self.size, self._quarry(), self.calm)

    def drag(self, delta: Pixel) -> None:
        self._camera.turn(delta[0] / self.scale, delta[1] / self.scale)

    def zoom(self, notches: float, at: Pixel) -> None:
        """The camera closes in on the air at the depth of its focus, or on the ground if that is nearer."""
        lens = self.lens
        eye, way = np.array(lens.eye), lens.ray(at)
        distance = min(float(lens.depth(self._camera.focus)), picking.distance_to_ground(eye, way, self._state.space))
        self._camera.zoom(notches, np.clip(eye + way * distance, 0, self._state.size), self._state.space)

    def fit(self) -> None:
        self.following = None
        self._camera.home()

    def tour(self) -> None:
        self._camera.turn(TOUR_PIXELS, 0)

    def to_world(self, pixel: Pixel) -> Point:
        return picking.ground_at(self.lens, pixel, self._state.space)

    def to_screen(self, point: Point) -> Pixel | None:
        return _pixel(self.lens, point)

    def boid_at(self, pixel: Pixel) -> int | None:
        fleet = self._fleet(lens := self.lens)
        return picking.plane_at(lens, pixel, self._state, fleet.position, fleet.length, self.scale)

    def thing_at(self, pixel: Pixel) -> int | None:
        return picking.thing_at(self.lens, pixel, self._state, self.scale)

    def handle_of(self, thing: Thing) -> Pixel | None:
        lens = self.lens
        return _pixel(lens, tuple(thing.position + lens.axes[0] * thing.radius))


def _pixel(lens: Lens, point: Point) -> Pixel | None:
    x, y, depth = lens.project(point).tolist()
    return (x, y) if depth > NEAR else None
