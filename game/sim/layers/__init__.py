"""Layers: grids of numbers that cover a 2D world. NetLogo calls them patches, and Mesa property layers.

A layer's *paint* is what the player made, and its *values* are what is there now. The values start equal to the paint.
In each tick they grow back toward the paint, spread and fade. That one mechanism gives grass (which regrows), a pile of
food (which does not), the smell of a nest (which regrows at once and spreads) and a trail (which has no paint).

- `grid.py`: how the world is cut into cells.
- `paint.py`: turns brush strokes into paint.
- `change.py`: what a layer does by itself: growth, diffusion and decay. Fire burns it too.
- `sniffing.py`: how a boid senses a layer, and which way that makes it steer.
- `use.py`: boids eat from layers and add to them.

A layer's settings are in `model/layer.py`.
"""
