"""Draws the particles of a 2D or a 3D world."""

from game.render.particles.painter import ParticlePainter
from game.render.particles.projection import Projection

__all__ = ["ParticlePainter", "Projection"]
