"""The one scene that plays every world: the arena, particles, the terrarium, presets and files."""

from game.scenes.sandbox.scene import SandboxScene, open_scene

__all__ = ["SandboxScene", "open_scene"]
