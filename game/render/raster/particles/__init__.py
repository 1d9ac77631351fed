"""Draws particles. `game.render.particles` decides which of these modules to use in each frame."""
