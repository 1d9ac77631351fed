"""The 3D view. All but the particles is made of triangles, which `raster` draws with numba and `painter` without."""

from game.render.terrarium.view import TerrariumView

__all__ = ["TerrariumView"]
