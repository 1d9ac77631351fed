"""What the kernels for specks and for whole particles draw into."""

from typing import NamedTuple

import numpy as np

from game.render.raster.particles.transform import MOST_INVERSE_DEPTH
from game.render.raster.pixels import ClipRect
from game.render.raster.tiles import clamped
from game.sim.base import packets
from game.sim.base.kernels import Floats2, Floats3, Pixels1, formula
from game.sim.base.packets import Packet


class ParticleCanvas(NamedTuple):
    """The arrays that the particle kernels draw into, and the depth map that they test against."""

    pixels: Pixels1
    clip: ClipRect
    inverse_depth: Floats2  # of the solids, which hide particles; it may be empty
    light: Floats3  # for the halo, with three channels for each part of a kernel; it may be empty
    light_cell: int  # pixels


@formula
def are_in_sight(target: ParticleCanvas, x: Packet, y: Packet, inverse_depth: Packet) -> Packet:
    """Which particles of a packet are in front of the eye, and not behind a solid."""
    in_front = inverse_depth < MOST_INVERSE_DEPTH
    if not target.inverse_depth.size:
        return in_front
    rows, columns = target.inverse_depth.shape
    row = np.int32(clamped(y / target.clip.bottom) * (rows * 0.99999))
    column = np.int32(clamped(x / target.clip.right) * (columns * 0.99999))
    return in_front & (packets.gather(target.inverse_depth.reshape(-1), row * columns + column) <= inverse_depth)
