"""Making levels, and the list of those that a player has made or been given."""

from game.scenes.level_editor.my_levels import AllLevelsScene, MyLevelsScene, open_level
from game.scenes.level_editor.scene import LevelEditorScene

__all__ = ["AllLevelsScene", "LevelEditorScene", "MyLevelsScene", "open_level"]
