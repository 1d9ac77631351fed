"""The view of a 2D world: moving its camera, picking things with the mouse, and the order in which all is drawn."""

import math

import numpy as np
import pygame

from game.render.appearance import boid_colours
from game.render.flat import entities, field
from game.render.flat.camera import Camera
from game.render.flat.entities import painter_of
from game.render.flat.entity_painter import EntityCanvas
from game.render.flat.layers import LayerPainter
from game.render.flat.overlays import Overlays, draw_marker
from game.render.flat.paints import paints_of
from game.render.flat.trails import draw_long_trails, draw_trails
from game.render.flat.water import draw_water
from game.render.flat.wires import draw_wires
from game.render.life.marks import Spots
from game.render.long_exposure import Lines, Viewpoint
from game.render.particles import ParticlePainter
from game.render.raster.boids.bodies import Bodies, without_buried
from game.render.raster.boids.outlines import are_stamped, draw_bodies
from game.render.raster.boids.stamps import stamp_bodies
from game.render.raster.level_of_detail import CROWD_TRAIL_PIXELS, LONG_TRAIL, LONGEST_DOTTED_TRAIL, TRAILLESS_SIZE
from game.render.view import Highlights, Pixel, TrailGroup, View
from game.sim.base.kernels import Floats2, Pixels1
from game.sim.base.units import DT, Point, Vectors
from game.sim.entities import Entity
from game.sim.entities.force import CORE
from game.sim.simulation import Simulation

BOID_RADIUS = 0.0108  # a boid's radius as drawn, in world units
SMALLEST_BODY = 2.0  # pixels
SMALLEST_SPECK = 0.7  # pixels; the radius below which not even a small species shrinks
LOG_ZOOM_PER_NOTCH = 0.2  # as a logarithm
GLIDE_RATE = 14.0  # per second: how fast the camera approaches its goal
PICK_REACH = 14.0  # pixels


class FlatView(View):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self._middle: Point = (0.5, 0.5)  # in shares of the world's size, which a reset may change
        self._magnification = 1.0
        self._zoom_left = 0.0
        self._zoom_at = (0.0, 0.0)
        self._followed: int | None = None
        self._lag = np.zeros(2)  # from the followed boid to the middle of the view, while the camera catches up
        self._particles = ParticlePainter()
        self._layers = LayerPainter()

    @property
    def camera(self) -> Camera:
        space = self._state.space
        centre = self._middle[0] * space.size[0], self._middle[1] * space.size[1]
        return Camera.aimed(space, self.size, centre, self._magnification)

    def _aim(self, centre: Point, magnification: float) -> None:
        space = self._state.space
        camera = Camera.aimed(space, self.size, centre, magnification)
        self._middle = camera.centre[0] / space.size[0], camera.centre[1] / space.size[1]
        self._magnification = camera.magnification

    def update(self, seconds: float) -> None:
        share = 1.0 if self.calm else 1 - math.exp(-GLIDE_RATE * seconds)
        self._lag *= 1 - share
        if self._zoom_left:
            step = self._zoom_left * (share if abs(self._zoom_left) > 0.002 else 1)
            self._zoom_left -= step
            before = self.camera
            after = Camera.aimed(before.space, self.size, before.centre, before.magnification * math.exp(step))
            slip = np.subtract(before.under(self._zoom_at), after.under(self._zoom_at))
            self._aim(tuple((after.centre + slip).tolist()), after.magnification)

    def drag(self, delta: Pixel) -> None:
        camera = self.camera
        self.following = None
        self._aim(camera.under((self.size[0] / 2 - delta[0], self.size[1] / 2 - delta[1])), camera.magnification)

    def zoom(self, notches: float, at: Pixel) -> None:
        """Start a zoom that keeps the place under the pixel `at` where it is. `update` moves the camera."""
        self._zoom_left = min(max(self._zoom_left + LOG_ZOOM_PER_NOTCH * notches, -9), 9)
        self._zoom_at = at

    def fit(self) -> None:
        self.following = None
        self._middle = (0.5, 0.5)
        self._magnification = 1.0
        self._zoom_left = 0.0

    @property
    def pose(self) -> tuple[float, ...]:
        return *self._middle, self._magnification

    def _jump_to(self, pose: tuple[float, ...]) -> None:
        """The pose is not checked here, because the `camera` property brings it into range."""
        self._middle = pose[:2]
        self._magnification = pose[2]
        self._zoom_left = 0.0

    def tour(self) -> None:
        self.fit()

    def to_world(self, pixel: Pixel) -> Point:
        return tuple(self._state.space.confined([self.camera.under(pixel)])[0].tolist())

    def to_screen(self, point: Point) -> Pixel:
        return self.camera.pixel_of(point)

    def boid_at(self, pixel: Pixel) -> int | None:
        state = self._state
        camera = self.camera
        if not len(state.boids):
            return None
        distances = np.hypot(*state.space.offset(camera.under(pixel), self._positions().T).T) * camera.scale
        radii = self._body(camera) * state.per_boid([each.size for each in state.species])
        misses = distances / np.maximum(PICK_REACH * self.scale, radii)  # 1 at the limit of a boid's reach
        row = int(misses.argmin())
        return int(state.boids.id[row]) if misses[row] <= 1 else None

    def entity_at(self, pixel: Pixel) -> int | None:
        """The entity whose edge is nearest wins, so that a small one can be picked inside a large one."""
        state = self._state
        camera = self.camera
        place = camera.under(pixel)
        hits = []
        for id, entity in self._near(place, PICK_REACH * self.scale / camera.scale + CORE):
            gap = entity.distance_to(place, state.space) * camera.scale
            if gap <= PICK_REACH * self.scale / 2:
                hits.append((abs(gap), id))
        return min(hits)[1] if hits else None

    def _near(self, place: Point, margin: float) -> list[tuple[int, Entity]]:
        """The entities that may come within `margin` of a place. This quick test saves measuring hundreds of walls."""
        state = self._state
        listed = list(state.entities.items())
        middles = np.array([entity.position for _, entity in listed]).reshape(-1, 2)
        distances = np.hypot(*state.space.offset(place, middles).T).tolist()
        return [
            (id, entity)
            for (id, entity), distance in zip(listed, distances, strict=True)
            if distance <= margin + painter_of(entity).extent(entity)
        ]

    def entities_within(self, box: pygame.FRect) -> list[int]:
        """The ids of the entities that a box of pixels selects: by a centre, or by any piece of a wall or a gate."""
        canvas = self._entity_canvas(self.camera)
        return [id for id, each in self._state.entities.items() if painter_of(each).is_in_box(canvas, each, box)]

    def handle_of(self, entity: Entity) -> Pixel:
        return painter_of(entity).resize_handle(self._entity_canvas(self.camera), entity)

    def _entity_canvas(self, camera: Camera, seconds: float = 0.0) -> EntityCanvas:
        return EntityCanvas(
            camera, self._state, self.scale, seconds, self.colour_blind, self.outfit, self._editing_marks
        )

    def _positions(self) -> Floats2:
        """The boids' positions between the last two ticks, as (2, n)."""
        boids = self._state.boids
        positions: Floats2 = np.multiply(boids.step.T, np.float32(self._blend - 1), order="C")
        positions += boids.position.T
        return positions

    def _body(self, camera: Camera) -> float:
        """A boid's radius in pixels at size 1. It shrinks more slowly than the world, so a far flock stays bright."""
        return math.hypot(BOID_RADIUS * camera.scale, SMALLEST_BODY * self.scale) * self.display.boid_size

    def _locate(self, points: Vectors) -> Spots:
        camera = self.camera
        spots = np.divide(self.size, 2) + camera.space.offset(camera.centre, points) * camera.scale
        return np.column_stack([spots, np.full(len(points), self._body(camera))])

    def _viewpoint(self) -> Viewpoint:
        camera = self.camera

        def project(starts: Vectors, ends: Vectors) -> Lines:
            moves = (ends - starts).T * camera.scale
            rows, spots = camera.repeats_in_view(ends.T, float(np.abs(moves).max(initial=0)))
            return Lines(rows, spots - moves[:, rows], spots)

        return Viewpoint(self.pose, self.size, camera.scale, project)

    def _follow(self, positions: Floats2) -> None:
        state = self._state
        row = None if self.following is None else state.boids.row_of(self.following)
        if row is None:
            self.following = self._followed = None
            return
        if self._followed != self.following:
            self._followed = self.following
            self._lag = state.space.offset(positions[:, row], self.camera.centre)
        self._aim(tuple((positions[:, row] + self._lag).tolist()), self._magnification)

    def _paint(self, surface: pygame.Surface, highlights: Highlights) -> None:
        """Draw from back to front: the background and layers, water, particles, entities, boids and highlights."""
        positions = self._positions()
        self._follow(positions)
        camera = self.camera
        state = self._state
        display = self.display
        now = state.tick - (1 - self._blend)
        canvas = self._entity_canvas(camera, 0 if self.calm else now * DT)
        ink = canvas.ink
        overlays = Overlays(ink, camera, state, positions, self._body(camera), self.scale)
        colours, which = boid_colours(state, display.colour_by, self.colour_blind)

        self._layers.paint(surface, camera, state, self.scale)
        self._draw_long_exposure(surface)
        if display.hash_cells:
            field.draw_hash_cells(surface, camera, state, highlights.boid)
        if highlights.grid > 0:
            field.draw_snapping_grid(surface, camera, highlights.grid)
        for marker in highlights.markers:
            if marker.filled:
                draw_marker(surface, ink, camera, marker, self.scale)
        entities.draw_backgrounds(canvas)
        if highlights.inspection is not None:
            overlays.senses(highlights.inspection)
        ink.paint(surface)

        # Solids cover the particles, whose streaks reach back through whatever they have just bounced off.
        particles = draw_water(surface, camera, state, self._blend)
        self._particles.paint(surface, state, self._blend, camera.transform, display.glow, particles=particles)
        if self._editing_marks:
            draw_wires(canvas, highlights)
        entities.draw_entities(canvas, highlights.outlines)
        if display.flashes:
            overlays.flashes(colours, which, now, self.calm)
        ink.paint(surface)
        field.draw_floor(surface, camera, self.scale)
        if len(state.boids):
            paints = paints_of(state, colours, which, flashes=display.flashes and not self.calm)
            self._draw_boids(surface, camera, positions, paints)

        if self._editing_marks:
            overlays.rare_species(colours, which)
        entities.draw_ghosts(canvas, highlights.all_ghosts, on_top=False)
        ink.paint(surface)
        canvas.draw_labels(surface)
        if display.seam and self._editing_marks and state.space.wrapping:
            if self.following is None:  # a camera that crosses with its boid needs to see ahead
                field.dim_repeats(surface, camera)
            field.draw_seams(surface, camera, self.scale)
        self._add_highlights(canvas, overlays, highlights)
        for marker in highlights.markers:
            if not marker.filled:
                draw_marker(surface, ink, camera, marker, self.scale)
        ink.paint(surface)

    def _add_highlights(self, canvas: EntityCanvas, overlays: Overlays, highlights: Highlights) -> None:
        state = self._state
        if highlights.inspection is not None:
            overlays.steering(highlights.inspection)
        if highlights.boid is not None and (row := state.boids.row_of(highlights.boid)) is not None:
            overlays.selection(row)
        for pilot, row in state.flights() if highlights.pilots else ():
            overlays.pilot(row, pilot.fuel, pilot.boosting)
        if highlights.entity in state.entities:
            entities.draw_handles(canvas, state.entities[highlights.entity])
        entities.draw_ghosts(canvas, highlights.all_ghosts, on_top=True)
        if highlights.aim is not None:
            overlays.aim(*highlights.aim)

    def _draw_boids(self, surface: pygame.Surface, camera: Camera, positions: Floats2, paints: Pixels1) -> None:
        """Draw the boids of each size in turn. The largest come last, so that a crowd does not bury them."""
        for size in sorted({each.size for each in self._state.species}):
            for group in self._trail_groups():
                self._draw_boids_of_size(surface, camera, positions, paints, size, group)

    def _draw_boids_of_size(
        self,
        surface: pygame.Surface,
        camera: Camera,
        positions: Floats2,
        paints: Pixels1,
        size: float,
        group: TrailGroup,
    ) -> None:
        """Draw the boids that have this size and are in this group."""
        state = self._state
        radius = max(self._body(camera) * size, SMALLEST_SPECK)
        long_trails = self.display.trails and group.seconds > LONG_TRAIL
        trails = long_trails or (self.display.trails and size > TRAILLESS_SIZE)
        reach = 0.0
        boids = state.boids
        if trails:
            reach = max(float(boids.speed.max()), *(each.max_speed for each in state.species))
            reach *= group.seconds * camera.scale
        rows, spots = camera.repeats_in_view(positions, max(radius, reach))
        is_drawn = group.species & [each.size == size for each in state.species]
        if not is_drawn.all():
            chosen = np.flatnonzero(is_drawn[boids.species[rows]])
            rows = rows[chosen]
            spots = spots.take(chosen, axis=1)
        if not len(rows):
            if trails:
                self.watch()
            return
        bodies = Bodies(
            rows.astype(np.int32), spots, radius, np.ascontiguousarray(boids.direction.T), boids.species, paints
        )
        bodies = without_buried(bodies, camera.viewport)
        shapes = self.outfit.shapes(state)
        if long_trails:
            self.watch()
            draw_long_trails(surface, camera, bodies, boids.id, positions, group.history, self._blend, reach)
        elif 0 < reach <= LONGEST_DOTTED_TRAIL and 3 * len(rows) > CROWD_TRAIL_PIXELS and are_stamped(bodies):
            ticks = min(group.seconds / DT, state.tick)
            stamp_bodies(surface, bodies, shapes, np.ascontiguousarray(boids.step.T), -ticks * camera.scale)
            return
        elif trails:
            self.watch()
            draw_trails(surface, camera, bodies, positions, group.history, self._blend, reach)
        draw_bodies(surface, bodies, shapes)
