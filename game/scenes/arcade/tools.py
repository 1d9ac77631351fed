"""Turns a challenge's budget into mouse tools."""

from game.arcade.budget import ENTITIES, Budget, ForceBudget, PlaceBudget, SpawnBudget, WallBudget
from game.arcade.challenge import referee_in
from game.sim.editing.commands import Remove
from game.sim.space.forces import Force
from game.ui import Pointer
from game.ui.tools import ForceTool, Hold, Rock, SpawnTool, Tool, WallTool, Workspace
from game.ui.tools.tool import Drag


class _Held(Hold):
    """A held force that never stays."""

    def hint(self) -> str:
        return f"Hold the left button to {self.name.lower()}"

    def press(self, pointer: Pointer) -> Drag:
        """A rewind into the middle of an earlier hold leaves that force standing, so it is taken away first."""
        for id, entity in list(self.workspace.state.entities.items()):
            if isinstance(entity, self._kind) and self.workspace.may_change(id):
                self.workspace.do(Remove(id))
        return super().press(Pointer(pointer.kind, pointer.position))


def tools_for(workspace: Workspace) -> list[Tool]:
    """A tool for each budget that is used with the mouse."""
    return [tool for budget in referee_in(workspace.state).tools if (tool := _tool(workspace, budget))]


def _tool(workspace: Workspace, budget: Budget) -> Tool | None:
    tool: Tool
    if isinstance(budget, ForceBudget) and issubclass(kind := ENTITIES[budget.kind], Force):
        if budget.held:
            return _Held(workspace, kind, budget.radius, budget.strength)
        tool = ForceTool(workspace, kind, budget.radius, budget.strength)
        tool.name = kind.__name__
    elif isinstance(budget, WallBudget):
        tool = WallTool(workspace, budget.length)
    elif isinstance(budget, PlaceBudget):
        tool = Rock(workspace, budget.radius)
    elif isinstance(budget, SpawnBudget):
        tool = SpawnTool(workspace, count=budget.size)
    else:
        return None
    tool.left = lambda: referee_in(workspace.state).left(workspace.state, budget)
    return tool
