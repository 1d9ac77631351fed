"""The selected plane's senses and steering, and the marks round a pilot, its prey and its threats."""

import math

import numpy as np

from game.render.appearance import PREY, THREAT, rule_colour
from game.render.palette import ACCENT, DIM, TEXT, Colour
from game.render.raster.triangles.inputs import NEAR, Triangles
from game.render.strokes import Strokes
from game.render.terrarium.planes import Poses
from game.render.terrarium.projection import Points3D, Projection
from game.render.terrarium.ribbons import circle, drop_line, lines, path, rings, sphere, triangle_fan
from game.render.terrarium.triangles import packed
from game.sim.analysis.inspection import Inspection
from game.sim.base.units import Indices
from game.sim.model.species import index_of
from game.sim.model.state import CALL, State

SPHERE_COLOUR = (150, 200, 255)
MOST_LINKED_PLANES = 40  # of each kind of neighbour; the nearest are chosen
MOST_RINGS = 3  # round a pilot's prey, or its threats. More would hide the flock.
ARROW_LENGTH = 70  # pixels for a rule at full effort


def senses(state: State, projection: Projection, poses: Poses, seen: Inspection, close_up: bool) -> list[Triangles]:
    """The inspected plane's sensing range and field of view, and a line to each neighbour that it senses."""
    species = state.species[state.boids.species[seen.row]]
    here = poses.position[:, seen.row]
    ahead = poses.ahead[:, seen.row]
    reach = species.sensing_range
    half = math.radians(species.field_of_view) / 2
    rim = circle(here + ahead * reach * math.cos(half), ahead, reach * math.sin(half))
    faint = 0.45 if close_up else 1.0  # the chase camera has to see through all this
    parts = [
        *([] if close_up else sphere(projection, here, reach, SPHERE_COLOUR, 0.7)),
        triangle_fan(rim, here, packed(ACCENT, 0.2 * faint * faint), packed(ACCENT, 0.06 * faint)),
        path(projection, rim, packed(ACCENT, 0.85 * faint)),
    ]
    behind = np.setdiff1d(seen.flockmates, seen.in_view)
    for rows, colour in ((behind, DIM), (seen.in_view, ACCENT), (seen.prey, PREY), (seen.threats, THREAT)):
        _, offsets = _nearest(state, poses, seen.row, rows)
        parts.append(
            lines(projection, here[:, None] + 0.15 * offsets, here[:, None] + offsets, packed(colour, 0.6 * faint), 1.1)
        )
    return parts


def _nearest(
    state: State, poses: Poses, row: int, others: Indices, reach: float = math.inf
) -> tuple[Indices, Points3D]:
    """The few of `others` that are nearest to one plane: their rows, and the (3, n) offsets to them."""
    offsets = state.space.offset(poses.position[:, row], poses.position[:, others].T)
    distances = np.linalg.norm(offsets, axis=1)
    order = np.argsort(distances)[:MOST_LINKED_PLANES]
    order = order[distances[order] < reach]
    return others[order], offsets[order].T


def piloting(state: State, projection: Projection, poses: Poses, row: int) -> list[Triangles]:
    """The pilot's height over the ground, and a ring round the nearest prey and threats."""
    here = poses.position[:, row]
    mine = state.species[state.boids.species[row]]
    prey = [index_of(name, state.species) for name in mine.hunts]
    hunters = [k for k, each in enumerate(state.species) if mine.name in each.hunts]
    parts = drop_line(projection, tuple(here.tolist()), state.space, ACCENT)
    for kinds, colour in ((prey, PREY), (hunters, THREAT)):
        others = np.flatnonzero(np.isin(state.boids.species, kinds)).astype(np.int32)
        near, offsets = _nearest(state, poses, row, others, CALL * mine.sensing_range)
        centres = here[:, None] + offsets[:, :MOST_RINGS]
        radii = 0.62 * poses.length * poses.sizes[near[:MOST_RINGS]].astype(float)
        parts.append(path(projection, rings(projection, centres, radii, 14), packed(colour, 0.75)))
    return parts


def ring_round(ink: Strokes, projection: Projection, poses: Poses, row: int, colour: Colour, scale: float) -> None:
    """Add a ring round a plane. It is drawn over everything, so that a plane behind a rock can still be found."""
    x, y, depth = projection.project(poses.position[:, row]).tolist()
    if depth > NEAR:
        radius = 0.7 * poses.length * float(poses.sizes[row]) * projection.focal / depth
        ink.ring((x, y), max(radius, 9 * scale), 1.5 * scale, colour, 0.9)


def steering(ink: Strokes, state: State, projection: Projection, poses: Poses, seen: Inspection, scale: float) -> None:
    """An arrow for each rule, one for where the plane wants to go, and one for where it is going."""
    arrows = [(np.array(vector), rule_colour(name)) for name, vector in seen.steering.items()]
    arrows += [(state.boids.intended_direction[seen.row], ACCENT), (0.7 * poses.ahead[:, seen.row], TEXT)]
    here = poses.position[:, seen.row]
    unit = ARROW_LENGTH * scale * float(projection.depth(here)) / projection.focal
    for vector, colour in arrows:
        effort = float(np.linalg.norm(vector))
        if effort > 0.02:
            arrow(ink, projection, here, here + vector * (unit * min(math.sqrt(effort), 1.5) / effort), colour, scale)


def arrow(ink: Strokes, projection: Projection, start: Points3D, end: Points3D, colour: Colour, scale: float) -> None:
    (x0, x1), (y0, y1), depths = projection.project(np.array([start, end]).T).tolist()
    if min(depths) > NEAR:
        ink.arrow((x0, y0), (x1, y1), 2 * scale, colour)
