"""SHIM"""

from game.render.raster.pixels import direct_surface, make_opaque  # SHIM

__all__ = ["direct_surface", "make_opaque"]
