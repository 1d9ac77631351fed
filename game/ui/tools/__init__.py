"""The mouse tools, which turn gestures on a view into commands."""

from game.ui.tools.boids import Erase, SpawnTool
from game.ui.tools.parts import PartsTool, PartTool
from game.ui.tools.placing import EmitterTool, ForceTool, Hold, Rock
from game.ui.tools.select import Select
from game.ui.tools.tool import Tool
from game.ui.tools.toolbox import Toolbox
from game.ui.tools.walls import WallTool
from game.ui.workspace import Workspace

__all__ = [
    "EmitterTool",
    "Erase",
    "ForceTool",
    "Hold",
    "PartTool",
    "PartsTool",
    "Rock",
    "Select",
    "SpawnTool",
    "Tool",
    "Toolbox",
    "WallTool",
    "Workspace",
]
