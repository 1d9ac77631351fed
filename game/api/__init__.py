"""The public Python API. `game` offers its names."""
