"""Free play. One scene, in `scene.py`, plays every world: the arena, the particles, the terrarium, presets and files.

`presets.py` is the screen from which the player picks a ready-made world for it.
"""
