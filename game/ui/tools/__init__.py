"""The mouse tools, which turn gestures on a view into commands."""

from game.ui.tools.boids import Erase, Spawn
from game.ui.tools.placing import EmitterTool, Hold, Lasting, Rock
from game.ui.tools.select import Select
from game.ui.tools.stage import Stage
from game.ui.tools.tool import Tool
from game.ui.tools.toolbox import Toolbox
from game.ui.tools.walls import WallTool

__all__ = ["EmitterTool", "Erase", "Hold", "Lasting", "Rock", "Select", "Spawn", "Stage", "Tool", "Toolbox", "WallTool"]
