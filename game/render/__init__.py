"""Draws worlds, charts and text. Everything here reads a world and never changes it.

Start with `view`, then `flat.view` for 2D or `terrarium.view` for 3D. The tuned pixel loops are in `raster`.
"""
