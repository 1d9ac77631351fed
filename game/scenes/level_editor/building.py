"""The world inside the level editor. It stays at tick 0, so every change to it is part of the level."""

from collections.abc import Sequence

import numpy as np

from game.editing.tools import ForceTool, Hold, Tool, Workspace
from game.scenes.common.chart.view import Chart
from game.scenes.common.toolsets import tools_for
from game.sim.entities import FORCES
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.ui import Control


class NoChart(Chart):
    """An empty chart. No time passes in the editor, so there is nothing to plot."""

    def rows(self, offered: Sequence[object], ui: object) -> list[Control]:
        return []


def building_tools(workspace: Workspace) -> list[Tool]:
    """The sandbox's tools, except that forces stay where they are put."""

    def staying(held: Hold) -> Tool:
        return ForceTool(workspace, FORCES[held.name.lower()])

    return [staying(tool) if isinstance(tool, Hold) else tool for tool in tools_for(workspace)]


def start(world: Scenario) -> Simulation:
    return Simulation(world, world.seed or 0)


def at_its_start(simulation: Simulation) -> Simulation:
    """A new run of the simulation's build, with the same boids as after Reset. A level cannot hold users' rules."""
    return Simulation(simulation.build(), simulation.seed)


def looks_alike(one: State, other: State) -> bool:
    """Whether two states have the same size and boids. Some edits, such as the number of boids, need a new run."""
    same_boids = np.array_equal(one.boids.species, other.boids.species)
    return one.size == other.size and same_boids and np.allclose(one.boids.position, other.boids.position, atol=1e-4)
