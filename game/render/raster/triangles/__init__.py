"""The triangle rasteriser of the 3D view. `setup` prepares the triangles, and `fill` draws them."""
