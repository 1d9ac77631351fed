"""The view of a 3D world: it gathers the triangles of each frame, paints them, and picks things with the mouse."""

import functools

import numpy as np
import pygame

from game.render import text
from game.render.appearance import boid_colours, species_colour
from game.render.life.marks import Spots
from game.render.long_exposure import Lines, Viewpoint
from game.render.palette import ACCENT, TEXT, mix
from game.render.particles import ParticlePainter
from game.render.raster.level_of_detail import FOLDED_PLANE_LENGTH, LONG_TRAIL, PLANE_CROWD, TRAILLESS_SIZE
from game.render.raster.particles.transform import ScreenTransform
from game.render.raster.triangles.inputs import NEAR, Haze, Triangles
from game.render.species_dots import add_dots
from game.render.strokes import Strokes
from game.render.terrarium import culling, grids, inspector, picking, planes, props, sky, terrain
from game.render.terrarium.camera import ChaseTarget, OrbitCamera
from game.render.terrarium.painter import TrianglePainter, can_use_kernels
from game.render.terrarium.planes import Poses
from game.render.terrarium.projection import Projection
from game.render.terrarium.shadows import shadows
from game.render.terrarium.triangles import joined, packed
from game.render.view import Highlights, Pixel, View
from game.sim.base.space import Space
from game.sim.base.units import DT, Point, Vectors
from game.sim.entities import Entity, Obstacle
from game.sim.simulation import Simulation

TOUR_PIXELS = 0.6  # of drag, each frame


@functools.lru_cache(2)
def _scenery(space: Space, obstacles: tuple[tuple[int, Obstacle], ...], graded: bool) -> Triangles:
    """The sky, the ground and the rocks. The rocks come after the ground, so that their soft edges blend with it."""
    ground = terrain.ground(space, tuple(obstacle for _, obstacle in obstacles))
    return joined([sky.dusk(space, graded), ground, *(terrain.rock(id, obstacle, space) for id, obstacle in obstacles)])


class TerrariumView(View):
    """A world in a glass box, seen from an orbit or from behind the plane that is being followed."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self._camera = OrbitCamera()
        self._painter = TrianglePainter()
        self._particles = ParticlePainter()
        self._live = False  # whether `update` has been called; until then the camera jumps, and does not glide

    @property
    def projection(self) -> Projection:
        """The camera as it is now."""
        target = self._target()
        if not self._live:
            self._camera.snap(self._state.space, self.size, target)
        return self._camera.projection(self._state, self.size, target)

    def _target(self) -> ChaseTarget | None:
        row = None if self.following is None else self._state.boids.row_of(self.following)
        if row is None or self.following is None:
            self.following = None
            return None
        position = planes.positions(self._state, self._blend, slice(row, row + 1))[:, 0]
        boids = self._state.boids
        size = self._state.species[boids.species[row]].size
        return ChaseTarget(self.following, position.astype(float), boids.direction[row].astype(float), size)

    def _pixels_per_unit(self, projection: Projection) -> float:
        """The scale of the picture at its focus."""
        return projection.focal / max(float(projection.depth(self._camera.focus)), NEAR)

    def _poses(self, projection: Projection) -> Poses:
        poses = planes.poses_of(
            self._state, self._blend, self._pixels_per_unit(projection) / self.scale, self.display.boid_size
        )
        row = self._state.pilot_row
        return (
            planes.shrunk_in_front_of(poses, projection, row)
            if row is not None and self.following is not None
            else poses
        )

    def _paint(self, surface: pygame.Surface, highlights: Highlights) -> None:
        state = self._state
        projection = self.projection
        poses = self._poses(projection)
        obstacles = tuple(state.family(Obstacle).items())
        parts = [
            _scenery(state.space, obstacles, can_use_kernels()),
            *self._planes(projection, poses),
            *self._props(projection, highlights),
            *self._marks(projection, poses, highlights),
            *sky.glass(state.space, projection),
        ]
        has_particles = len(state.particles) > 0
        inverse_depth = self._painter.paint(
            surface, projection, joined(parts), sky.night(self.size[1]), self._haze(projection), has_particles
        )
        if has_particles:
            transform = ScreenTransform.of(projection.matrix, projection.focal)
            self._particles.paint(
                surface, state, self._blend, transform, glow=self.display.glow, inverse_depth=inverse_depth
            )
        self._draw_long_exposure(surface)
        self._annotate(surface, projection, poses, highlights)

    def _viewpoint(self) -> Viewpoint:
        projection = self.projection

        def project(starts: Vectors, ends: Vectors) -> Lines:
            first = projection.project(starts.T)
            last = projection.project(ends.T)
            rows = np.flatnonzero((first[2] > NEAR) & (last[2] > NEAR))
            return Lines(rows, first[:2, rows].astype(np.float32), last[:2, rows].astype(np.float32))

        return Viewpoint((*projection.eye, projection.yaw, projection.pitch), self.size, projection.focal, project)

    def _locate(self, points: Vectors) -> Spots:
        projection = self.projection
        length = planes.length_at(self._pixels_per_unit(projection) / self.scale, self.display.boid_size)
        x, y, depth = projection.project(points.T)
        return np.column_stack(
            [x, y, (depth > 4 * length) * 0.45 * length * projection.focal / np.maximum(depth, NEAR)]
        )

    def _haze(self, projection: Projection) -> Haze:
        """The air is only inside the box, so the haze begins about where the box does."""
        size = np.array(self._state.size)
        return Haze(
            max(float(projection.depth(size / 2)) - 0.3 * size.max(), 0.1), 3.6 * size.max(), int(packed(sky.HAZE))
        )

    def _planes(self, projection: Projection, poses: Poses) -> list[Triangles]:
        state = self._state
        display = self.display
        colours, index = boid_colours(state, display.colour_by, self.colour_blind)
        if (pilot := state.pilot_row) is not None:  # paler, to stand out from its squadron
            colours = [*colours, mix(colours[index[pilot]], TEXT, 0.7)]
            index = index.copy()
            index[pilot] = len(colours) - 1
        folded = poses.length * self._pixels_per_unit(projection) > FOLDED_PLANE_LENGTH
        parts = [shadows(poses, state.space)]
        glimpsed, rows, trailing = culling.visible(poses, projection)
        if folded or len(index) <= PLANE_CROWD:
            rows = trailing = np.concatenate([glimpsed, rows])
        else:  # only a few pixels of the glimpsed planes show, so they need neither a crease nor a trail
            parts.append(planes.paper(poses.only(glimpsed), projection, colours, index.take(glimpsed), planes.UNFOLDED))
        mesh = planes.FOLDED if folded else planes.SIMPLE
        parts.append(planes.paper(poses.only(rows), projection, colours, index.take(rows), mesh))
        if display.trails:
            self.watch()
            for group in self._trail_groups():
                trailed = trailing if group.species.all() else trailing[group.species[state.boids.species[trailing]]]
                if group.seconds <= LONG_TRAIL:
                    trailed = trailed[poses.sizes[trailed] > np.float32(TRAILLESS_SIZE)]
                shown = poses.only(trailed)
                tints = index.take(trailed)
                parts += planes.trails(group.history, state, trailed, shown, colours, tints, self._blend)
        if display.flashes:
            parts += planes.flashes(state, projection, poses, colours, index, self._blend, self.calm)
        return parts

    def _props(self, projection: Projection, highlights: Highlights) -> list[Triangles]:
        state = self._state
        space = self._state.space
        seconds = 0.0 if self.calm else (state.tick + self._blend) * DT
        in_order = sorted(state.entities.values(), key=lambda each: props.painter_of(each).order)
        groups = [
            *(props.painter_of(each).draw(projection, each, space, seconds, self._editing_marks) for each in in_order),
            *(props.marker(projection, each, space) for each in highlights.markers),
        ]
        for id, colour in highlights.outlines.items():
            if (entity := self._entity(id)) is not None:
                opacity = 0.9 if colour == ACCENT else 0.5
                groups.append(props.painter_of(entity).outline(projection, entity, colour, opacity))
        groups += [props.painter_of(ghost).outline(projection, ghost, TEXT, 0.7) for ghost in highlights.all_ghosts]
        if highlights.grid > 0:
            groups.append([grids.snapping_grid(projection, space, highlights.grid)])
        return [part for group in groups for part in group]

    def _entity(self, id: int | None) -> Entity | None:
        return None if id is None else self._state.entities.get(id)

    def _marks(self, projection: Projection, poses: Poses, highlights: Highlights) -> list[Triangles]:
        state = self._state
        parts = []
        if self.display.hash_cells:
            parts += grids.cells(projection, state, highlights.boid)
        if (seen := highlights.inspection) is not None:
            parts += inspector.senses(state, projection, poses, seen, state.boids.id[seen.row] == self.following)
        if state.pilot_row is not None and self._editing_marks:
            parts += inspector.piloting(state, projection, poses, state.pilot_row)
        return parts

    def _annotate(self, surface: pygame.Surface, projection: Projection, poses: Poses, highlights: Highlights) -> None:
        """Draw the dots, rings, arrows, handle and labels. They go over everything else."""
        state = self._state
        scale = self.scale
        ink = Strokes()
        for force in state.forces if self._editing_marks else ():
            if force.acts_on and (at := _pixel(projection, force.position)) is not None:
                named = [k for k, each in enumerate(state.species) if each.name in force.acts_on]
                colours = [species_colour(state.species, k, self.colour_blind) for k in named]
                add_dots(ink, colours, (at[0], at[1] + 22 * scale), scale)
        selected = None if highlights.boid in (None, self.following) else highlights.boid
        for row in (None if selected is None else state.boids.row_of(selected), state.pilot_row):
            if row is not None and self._editing_marks:
                inspector.ring_round(ink, projection, poses, row, TEXT, scale)
        if highlights.inspection is not None:
            inspector.steering(ink, state, projection, poses, highlights.inspection, scale)
        if highlights.aim is not None:
            inspector.arrow(ink, projection, np.array(highlights.aim[0]), np.array(highlights.aim[1]), ACCENT, scale)
        if (entity := self._entity(highlights.entity)) is not None and (handle := self.handle_of(entity)) is not None:
            ink.disc(handle, 5 * scale, ACCENT)
        ink.paint(surface)
        for mark in highlights.markers:
            at = _pixel(projection, tuple(mark.centre - projection.axes[1] * 1.15 * mark.radius))
            if mark.label and at is not None and surface.get_rect().collidepoint(at):
                text.draw(surface, mark.label, at, round(14 * scale), mark.colour, bold=True, anchor="midbottom")

    def update(self, seconds: float) -> None:
        self._live = True
        self._camera.glide(seconds, self._state.space, self.size, self._target(), self.calm)

    def drag(self, delta: Pixel) -> None:
        self._camera.turn(delta[0] / self.scale, delta[1] / self.scale)

    def zoom(self, notches: float, at: Pixel) -> None:
        """Zoom toward the point under the pixel `at` that is as deep as the focus, or toward any nearer ground."""
        projection = self.projection
        eye = np.array(projection.eye)
        way = projection.ray(at)
        distance = min(
            float(projection.depth(self._camera.focus)), picking.distance_to_ground(eye, way, self._state.space)
        )
        self._camera.zoom(notches, np.clip(eye + way * distance, 0, self._state.size), self._state.space)

    def fit(self) -> None:
        self.following = None
        self._camera.home()

    @property
    def pose(self) -> tuple[float, ...]:
        return self._camera.orbit

    def _jump_to(self, pose: tuple[float, ...]) -> None:
        self._camera.jump_to(pose, self._state.space)

    def tour(self) -> None:
        self._camera.turn(TOUR_PIXELS, 0)

    def to_world(self, pixel: Pixel) -> Point:
        return picking.ground_at(self.projection, pixel, self._state.space)

    def rock_at(self, pixel: Pixel) -> Point | None:
        return picking.rock_at(self.projection, pixel, self._state)

    def to_screen(self, point: Point) -> Pixel | None:
        return _pixel(self.projection, point)

    def boid_at(self, pixel: Pixel) -> int | None:
        poses = self._poses(projection := self.projection)
        return picking.plane_at(projection, pixel, self._state, poses.position, poses.length * poses.sizes, self.scale)

    def entity_at(self, pixel: Pixel) -> int | None:
        return picking.entity_at(self.projection, pixel, self._state, self.scale)

    def handle_of(self, entity: Entity) -> Pixel | None:
        projection = self.projection
        return _pixel(projection, tuple(entity.position + projection.axes[0] * entity.radius))


def _pixel(projection: Projection, point: Point) -> Pixel | None:
    x, y, depth = projection.project(point).tolist()
    return (x, y) if depth > NEAR else None
