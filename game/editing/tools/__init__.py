"""The mouse tools, which turn gestures on a view into commands."""

from game.editing.tools.boids import Erase, SpawnTool
from game.editing.tools.paint import PaintTool
from game.editing.tools.parts import PartsTool, PartTool
from game.editing.tools.placing import EmitterTool, ForceTool, Hold, Rock
from game.editing.tools.select import Select
from game.editing.tools.tool import Tool
from game.editing.tools.toolbox import Toolbox
from game.editing.tools.walls import WallTool
from game.editing.workspace import Workspace

__all__ = [
    "EmitterTool",
    "Erase",
    "ForceTool",
    "Hold",
    "PaintTool",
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
