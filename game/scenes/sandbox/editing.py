"""What the editing keys and buttons do to the selection."""

from game.scenes.world import WorldScene
from game.ui import Action


class Editing:
    def __init__(self, scene: WorldScene) -> None:
        self.workspace, self.toolbox = scene.workspace, scene.toolbox

    def actions(self) -> dict[str, Action]:
        return {"delete": self._delete}

    def _delete(self) -> None:
        workspace = self.workspace
        self.toolbox.let_go()
        if workspace.entity is not None and workspace.selected_entity is not None:
            workspace.remove_entity(workspace.entity)
        elif workspace.boid is not None:
            workspace.remove_boid(workspace.boid)
