"""Moves the particles: first by the forces in forces.py, and then by whatever they hit.

`_integrate_with_numpy` is the plain form, and fast_integration.py has its tuned kernel.
"""

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2, Floats2
from game.sim.base.particle_pool import AGE, MASS, POSITION, STYLE, TINT, VELOCITY
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.space import confine
from game.sim.base.units import DT
from game.sim.base.vec3 import load_all, store_all
from game.sim.contact.collisions import Flight, Material, move_and_slide_all
from game.sim.contact.proximity import map_cell
from game.sim.contact.surfaces import ANYONE, Solids
from game.sim.entities.force import force_table, pull_at
from game.sim.model.state import State
from game.sim.particles.fast_integration import integrate_part
from game.sim.particles.forces import (
    BOUNCE,
    DRAG,
    FRICTION,
    MARGIN,
    SWIRL,
    WEIGHT,
    Air,
    acceleration,
    capped,
    time_in_flight,
    travel_of,
)


def integrate(state: State) -> None:
    """Advance every particle by one tick."""
    count = len(state.particles)
    settings = state.settings
    if not count:
        return
    rows = [
        ((1 - each.buoyancy) * settings.gravity, 0 if rocket else each.drag, each.swirl, each.bounce, each.friction)
        for each in (source.emitter for source in state.sources)
        for rocket in (each.stars > 0, False)
    ]
    styles = np.array(rows, np.float64).T.copy()
    solids = state.surfaces.solids(walls_are_sealed(state.rules_version))
    forces = (each for each in state.forces if each.is_felt_by(None))
    air = Air(settings.wind, state.tick * DT, state.space.dimensions - 2.0, force_table(forces))
    if kernels.fast(integrate_part):
        integrate_part.split(kernels.parts_for(count, 8000, 6), state.particles.pool, count, styles, air, solids)
    else:
        for first in range(0, count, 16384):  # batches that stay in the cache
            _integrate_with_numpy(state.particles.live[:, first : first + 16384], styles, air, solids)


def _integrate_with_numpy(live: Floats2, styles: Doubles2, air: Air, solids: Solids) -> None:
    point = load_all(live[POSITION])
    velocity = load_all(live[VELOCITY])
    body = load_all(live[[AGE, MASS, TINT]])
    style = styles.take(live[STYLE].astype(np.intp), axis=1)
    left = time_in_flight(body[0])
    force = pull_at(point, air.wind, air.forces, solids.box)
    eddies = bool(styles[SWIRL].any())
    pull = acceleration(point, velocity, force, body, (style[WEIGHT], style[DRAG], style[SWIRL]), air, eddies)
    flight = Flight(point, velocity, pull, left, map_cell(point, solids.nearby.grid), travel_of(velocity, pull))
    material = Material(MARGIN, style[BOUNCE], style[FRICTION], np.full(len(left), ANYONE))
    end, onward = move_and_slide_all(flight, material, solids)
    store_all(live[POSITION], confine(end, solids.box))
    store_all(live[VELOCITY], capped(onward))
    live[AGE] = body[0] + DT
