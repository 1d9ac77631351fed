"""The Library: one screen for the player's worlds, levels and files.

`scene.py` is the screen. It shows one section at a time, and `worlds.py` and `levels.py` are the two sections.
"""
