"""Which tools a world gets."""

from game.sim.emitter import Emitter
from game.sim.forces import Lure, Scare, Vortex
from game.sim.scenario import Scenario
from game.ui.tools import EmitterTool, Erase, Hold, Lasting, Rock, Select, Spawn, Stage, Tool, WallTool


def is_playground(scenario: Scenario) -> bool:
    """Whether it is a flat world of particles alone."""
    emits = any(isinstance(thing, Emitter) for thing in scenario.things)
    return emits and scenario.dimensions == 2 and not scenario.settings.boids


def tools_for(stage: Stage) -> list[Tool]:
    """In the order of their keys. Among particles forces stay where they are put; among boids they are held."""
    if is_playground(stage.simulation.scenario):
        forces = [Lasting(stage, kind) for kind in (Lure, Scare, Vortex)]
        return [Select(stage), EmitterTool(stage), *forces, Rock(stage), WallTool(stage), Spawn(stage), Erase(stage)]
    solids = [Rock(stage), WallTool(stage)] if stage.flat else [Rock(stage)]
    forces = [Hold(stage, Lure), Hold(stage, Scare)]
    return [Select(stage), Spawn(stage), *forces, *solids, EmitterTool(stage), Erase(stage)]
