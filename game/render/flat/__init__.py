"""Draws a 2D world."""

from game.render.flat.view import FlatView

__all__ = ["FlatView"]
