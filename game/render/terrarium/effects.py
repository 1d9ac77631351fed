"""What planes leave in the air: their trails, and a flash at each catch."""

from collections.abc import Sequence

import numpy as np

from game.render.palette import TEXT, Colour
from game.render.terrarium.planes import Fleet
from game.render.terrarium.projection import Points, Projection
from game.render.terrarium.ribbons import path, rings
from game.render.terrarium.triangles import FILM, Triangles, packed, triangles
from game.render.trail_history import Trails
from game.sim.base import kernels
from game.sim.base.units import Indices
from game.sim.model.state import State

FLASH_TICKS = 30
MOST_FLASHES = 40
TRAIL_WIDTH = 0.03  # either side, in plane lengths
TRAIL_OPACITY = 0.42
SHORTEST_TRAIL = 4  # ticks; about as long as a plane takes to pass its own tail
JOINTS = 3
CROWD = 1500


def trails(
    past: Trails, state: State, fleet: Fleet, colours: Sequence[Colour], index: Indices, blend: float
) -> list[Triangles]:
    """A ribbon from each tail that narrows and fades to nothing. In a crowd it is straight, to save facets."""
    if past.length < SHORTEST_TRAIL:
        return []
    joints = JOINTS if len(index) <= CROWD and kernels.fast() else 1
    tints, parts = packed(np.array(colours), 0.0).take(index), []
    start, aside = fleet.at((-0.4, 0, 0)), fleet.right * (TRAIL_WIDTH * fleet.length / joints)
    for left in range(joints, 0, -1):
        age = SHORTEST_TRAIL + (past.length - SHORTEST_TRAIL) * (joints - left + 1) / joints
        end = _where_it_was(past, state, fleet, age + 1 - blend)
        near, far = (tints | packed((0, 0, 0), TRAIL_OPACITY * k / joints) for k in (left, left - 1))
        wide, narrow = aside * left, aside * (left - 1)
        parts.append(triangles(FILM, (start - wide, start + wide, end + narrow), near, far))
        if left > 1:
            parts.append(triangles(FILM, (end + narrow, end - narrow, start - wide), far, near))
        start = end
    return parts


def _where_it_was(past: Trails, state: State, fleet: Fleet, age: float) -> Points:
    """(3, n) positions `age` ticks ago, on this side of any seam."""
    slots, ages = past.recent()
    k, share = divmod(float(np.interp(age, ages, np.arange(len(ages)))), 1)
    newer, older = (past.points[slot] for slot in slots.take([int(k), int(k) + 1], mode="clip"))
    if state.space.wrapping:
        newer, older = (fleet.position + state.space.offset(fleet.position.T, each.T).T for each in (newer, older))
    place: Points = newer + (older - newer) * share
    return place


def flashes(
    state: State,
    projection: Projection,
    fleet: Fleet,
    colours: Sequence[Colour],
    index: Indices,
    blend: float,
    calm: bool,
) -> list[Triangles]:
    """A ring that spreads from each plane just caught, round a glow unless the view is to be calm."""
    rows = np.flatnonzero(state.boids.caught_at > state.tick - FLASH_TICKS)
    if not len(rows):
        return []
    rows = rows[np.argsort(-state.boids.caught_at[rows], stable=True)[:MOST_FLASHES]]
    age = (state.tick - state.boids.caught_at[rows] + blend) / (FLASH_TICKS + 1)
    centres, tints = fleet.position[:, rows], np.array(colours)[index[rows]]
    rims = rings(projection, centres, fleet.length * (0.4 + 1.1 * np.sqrt(age)), 14)
    sides = rims.shape[2] - 1
    parts = [path(projection, rims, packed(tints, (0.4 if calm else 0.9) * (1 - age)).repeat(sides))]
    if not calm:
        middles = np.broadcast_to(centres[..., None], rims[..., 1:].shape)
        glow = packed(TEXT, 0.85 * (1 - age) ** 2).repeat(sides)
        parts.append(triangles(FILM, (rims[..., :-1], rims[..., 1:], middles), packed(tints, 0.0).repeat(sides), glow))
    return parts
