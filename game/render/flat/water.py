"""Draws water as one body with a surface. It is lighter where it is fast, and breaks into spray where it is thin."""

import numpy as np
import pygame

from game.render.flat.camera import Camera
from game.render.palette import rgb
from game.render.raster.metaballs import draw_metaballs
from game.sim.base.kernels import Floats2
from game.sim.base.particle_pool import AGE, POSITION, SIZE, STYLE, VELOCITY, Particles
from game.sim.base.units import DT
from game.sim.model.state import State
from game.sim.water.drops import Columns, drops_of
from game.sim.water.pressure import REACH

# How far a drop's density spreads, in world units. The surface is drawn about half as far from the outermost drops.
# Drops keep half of `REACH` from the middle of even the thinnest wall, so water does not show on its far side.
DROP_RADIUS = 0.72 * REACH
STILL_SPEED, FOAM_SPEED = 0.04, 1.0  # u/s. Water gets lighter from the first speed to the second.
FOAM = 0.6  # the share of white in the fastest water
SPRAY_DENSITY = 1.5  # a drop at a lower density than this is spray. A lone drop has 1.
SPRAY_SIZE = 0.45  # of a lone drop, as a share of its emitter's size


def draw_water(surface: pygame.Surface, camera: Camera, state: State, blend: float) -> Particles:
    """Draw the body of the water. Return what is left to draw as particles: the spray, and all that is not water."""
    drops = drops_of(state)
    if not len(drops):
        return state.particles
    live = state.particles.live
    others = np.delete(live, drops, axis=1)
    velocities = np.array([row[drops] for row in live[VELOCITY][:2]])
    positions = np.array([row[drops] for row in live[POSITION][:2]]) - np.float32((1 - blend) * DT) * velocities
    radius = DROP_RADIUS * camera.scale
    shown, spots = camera.repeats_in_view(positions, radius)
    if not len(shown):
        return Particles(others)
    densities = np.full(len(drops), np.inf, np.float32)
    densities[shown] = draw_metaballs(surface, spots, _colours(state, drops, velocities).take(shown, axis=1), radius)

    thin = np.flatnonzero(densities < SPRAY_DENSITY)
    spray = live[:, drops[thin]]
    spray[POSITION][:2] = positions[:, thin]
    spray[AGE] = 0  # so that it is not moved back between the ticks a second time
    spray[SIZE] *= SPRAY_SIZE * np.minimum((SPRAY_DENSITY - densities[thin]) / (SPRAY_DENSITY - 1), 1)
    return Particles(np.hstack([others, spray]))


def _colours(state: State, drops: Columns, velocities: Floats2) -> Floats2:
    """The drops' colours, as (3, n): that of the emitter, with more white the faster a drop moves."""
    by_source = np.array([rgb(source.emitter.colour) for source in state.sources], np.float32).T
    colours = by_source.take(state.particles.live[STYLE][drops].astype(np.intp) // 2, axis=1)
    speeds = np.sqrt((velocities * velocities).sum(axis=0))
    foam = FOAM * np.clip((speeds - STILL_SPEED) / (FOAM_SPEED - STILL_SPEED), 0, 1)
    lightened: Floats2 = colours + (255 - colours) * foam
    return lightened
