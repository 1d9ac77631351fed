"""The one scene that plays every world: the arena, particles, the terrarium, presets and files."""

from game.scenes.sandbox.opening import open_scene
from game.scenes.sandbox.scene import SandboxScene

__all__ = ["SandboxScene", "open_scene"]
