"""Which tools a world gets."""

from game.editing.tools import (
    EmitterTool,
    Erase,
    Hold,
    PaintTool,
    PartsTool,
    Rock,
    Select,
    SpawnTool,
    Tool,
    WallTool,
    Workspace,
)
from game.sim.entities import Emitter, Lure, Scare
from game.sim.scenario import Scenario


def is_playground(scenario: Scenario) -> bool:
    """Whether it is a flat world of particles alone."""
    emits = any(isinstance(entity, Emitter) for entity in scenario.entities)
    return emits and scenario.dimensions == 2 and not scenario.settings.boids


def tools_for(workspace: Workspace) -> list[Tool]:
    """The one toolbar. Each tool has the same key in every world, even where 3D leaves a gap."""
    numbered = [
        Select(workspace),
        SpawnTool(workspace),
        Hold(workspace, Lure),
        Hold(workspace, Scare),
        Rock(workspace),
        WallTool(workspace),
        EmitterTool(workspace),
        Erase(workspace),
        PartsTool(workspace),
    ]
    for number, tool in enumerate(numbered, 1):
        tool.key = f"tool_{number}"
    tools = [*numbered, PaintTool(workspace)]
    return [each for each in tools if workspace.flat or not isinstance(each, WallTool | PartsTool | PaintTool)]
