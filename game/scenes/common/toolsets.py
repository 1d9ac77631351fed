"""Which tools a world gets."""

from game.editing.tools import (
    EmitterTool,
    Erase,
    ForceTool,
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
from game.sim.entities import Emitter, Lure, Scare, Vortex
from game.sim.scenario import Scenario


def is_playground(scenario: Scenario) -> bool:
    """Whether it is a flat world of particles alone."""
    emits = any(isinstance(entity, Emitter) for entity in scenario.entities)
    return emits and scenario.dimensions == 2 and not scenario.settings.boids


def tools_for(workspace: Workspace) -> list[Tool]:
    """In the order of their keys. Among particles forces stay where they are put; among boids they are held.

    The world as it was opened decides, so that no edit and no reset changes what a key means.
    """
    if is_playground(workspace.opened.scenario):
        forces = [ForceTool(workspace, kind) for kind in (Lure, Scare, Vortex)]
        return [
            Select(workspace),
            EmitterTool(workspace),
            *forces,
            Rock(workspace),
            WallTool(workspace),
            SpawnTool(workspace),
            Erase(workspace),
            PartsTool(workspace),
            PaintTool(workspace),
        ]
    solids = [Rock(workspace), WallTool(workspace)] if workspace.flat else [Rock(workspace)]
    forces = [Hold(workspace, Lure), Hold(workspace, Scare)]
    flat = [PartsTool(workspace, forces=(Lure, Vortex)), PaintTool(workspace)] if workspace.flat else []
    return [Select(workspace), SpawnTool(workspace), *forces, *solids, EmitterTool(workspace), Erase(workspace), *flat]
