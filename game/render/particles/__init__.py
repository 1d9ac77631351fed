"""Draws the particles of a 2D or a 3D world."""

from game.render.particles.lens import Lens
from game.render.particles.painter import ParticlePainter

__all__ = ["Lens", "ParticlePainter"]
