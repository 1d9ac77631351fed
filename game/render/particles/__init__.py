"""Draws the particles of a 2D or a 3D world."""

from game.render.particles.painter import ParticlePainter
from game.render.particles.transform import ScreenTransform

__all__ = ["ParticlePainter", "ScreenTransform"]
