"""The 3D view. Everything but the particles is made of triangles, which `painter` puts on the screen."""

from game.render.terrarium.view import TerrariumView

__all__ = ["TerrariumView"]
