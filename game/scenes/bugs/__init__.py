"""The scene of the bug problem."""

from game.scenes.bugs.scene import BugScene

__all__ = ["BugScene"]
