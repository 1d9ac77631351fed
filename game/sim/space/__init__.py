"""Where things are: the world's bounds, the spatial hash, what is solid, and forces."""
