"""Free play. One scene, in `scene.py`, plays every world: the arena, the particles, the terrarium, presets and files.

`presets.py` and `my_worlds.py` are the two screens from which the player picks a world for it.
"""
