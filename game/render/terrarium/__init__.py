"""The 3D view. Everything in it but the particles is a facet, which `raster` draws with numba and `painter` without."""

from game.render.terrarium.view import TerrariumView

__all__ = ["TerrariumView"]
