"""Turns a challenge's budget into mouse tools, and its goal into markers."""

import functools
import itertools

import numpy as np

from game.arcade.budget import ENTITIES, Budget, ForceBudget, PlaceBudget, SpawnBudget, WallBudget
from game.arcade.challenge import contest_in
from game.arcade.goals import RING_STAYS_OPEN, Fill, Herd, Lead, Race
from game.render.palette import ACCENT, DIM, FIELD, mix
from game.render.view import Marker
from game.sim.editing.commands import Remove
from game.sim.simulation import Simulation
from game.sim.space.forces import Force
from game.ui import Pointer
from game.ui.tools import ForceTool, Hold, Rock, SpawnTool, Tool, WallTool, Workspace
from game.ui.tools.tool import Drag

LATER = mix(FIELD, DIM, 0.8)  # the colour of rings that are still to come


class _Held(Hold):
    """A held force of a given size, which never stays."""

    def __init__(self, workspace: Workspace, kind: type[Force], allowed: ForceBudget) -> None:
        super().__init__(workspace, kind)
        self._force = functools.partial(kind, radius=allowed.radius, strength=allowed.strength)
        self._kind = kind

    def hint(self) -> str:
        return f"Hold the left button to {self.name.lower()}"

    def make(self, point: tuple[float, ...]) -> Force:
        return self._force(self.workspace.aloft(point))

    def press(self, pointer: Pointer) -> Drag:
        """A rewind into the middle of an earlier hold leaves that force standing, so it is taken away first."""
        for id, entity in list(self.workspace.state.entities.items()):
            if isinstance(entity, self._kind) and self.workspace.may_change(id):
                self.workspace.do(Remove(id))
        return super().press(Pointer(pointer.kind, pointer.position))


def tools_for(workspace: Workspace) -> list[Tool]:
    """A tool for each allowance that is used with the mouse."""
    return [tool for allowed in contest_in(workspace.state).tools if (tool := _tool(workspace, allowed))]


def _tool(workspace: Workspace, allowed: Budget) -> Tool | None:
    tool: Tool
    if isinstance(allowed, ForceBudget) and issubclass(kind := ENTITIES[allowed.kind], Force):
        if allowed.held:
            return _Held(workspace, kind, allowed)
        tool = ForceTool(workspace, kind, allowed.radius, allowed.strength)
        tool.name = kind.__name__
    elif isinstance(allowed, WallBudget):
        tool = WallTool(workspace, allowed.length)
    elif isinstance(allowed, PlaceBudget):
        tool = Rock(workspace, allowed.radius)
    elif isinstance(allowed, SpawnBudget):
        tool = SpawnTool(workspace, count=allowed.size)
    else:
        return None
    tool.left = lambda: contest_in(workspace.state).left(workspace.state, allowed)
    return tool


def markers_for(simulation: Simulation) -> list[Marker]:
    """The pen, the cup or the rings that are still to be flown."""
    state = simulation.state
    goal, tally = contest_in(state).goal, contest_in(state).tally
    share = tally.done / goal.needed
    if isinstance(goal, Herd | Fill):
        label = "PEN" if isinstance(goal, Herd) else f"{share:.0%}"
        return [Marker(goal.places[0], goal.radius, label=label, progress=share)]
    if not isinstance(goal, Race):
        return []
    start = tuple(simulation.timeline.origin.boids.position[0].tolist())
    rings = []
    for index, (before, place) in enumerate(itertools.pairwise((start, *goal.places))):
        way = np.subtract(place, before)
        facing = tuple((way / max(np.linalg.norm(way), 1e-9)).tolist()) if len(place) == 3 else None
        ring = functools.partial(Marker, place, goal.radius, facing=facing)
        if index == tally.done:
            rings.append(ring(colour=ACCENT, label=str(index + 1), progress=1))
        elif index > tally.done:
            rings.append(ring(colour=LATER, label=str(index + 1), filled=False))
        elif index == tally.done - 1 and isinstance(goal, Lead) and state.tick - tally.since < RING_STAYS_OPEN:
            rings.append(ring(colour=LATER, filled=False))
    return rings
