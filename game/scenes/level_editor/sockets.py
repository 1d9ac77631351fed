"""The mouse tool that opens a level's things to the player's wires, and closes them again."""

from dataclasses import replace

from game.arcade.budget import WireBudget
from game.arcade.goals import TurnOn
from game.arcade.players_build import pieces_of
from game.editing.tools import Tool, Workspace
from game.editing.tools.tool import Drag
from game.render.view import Highlights, Pixel
from game.scenes.level_editor.document import Document
from game.sim.base.errors import InputError
from game.ui import Pointer


class Sockets(Tool):
    """Like `Places`, it edits the draft, and sends no command to the world."""

    name = "Open to wires"
    tip = "Choose which of the level's things the player may lead a wire to"
    shows_wires = True

    def __init__(self, workspace: Workspace, document: Document) -> None:
        super().__init__(workspace)
        self._document = document

    @property
    def opened(self) -> tuple[int, ...]:
        wires = self._document.draft.tool("wire")
        return wires.open if isinstance(wires, WireBudget) else ()

    def hint(self) -> str:
        return "Click a thing to open it to the player's wires, or to close it"

    def press(self, pointer: Pointer) -> Drag:
        if (id := self.workspace.things.at(pointer.position)) is not None:
            self._toggle(id)
        return Drag()

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(hovered=self.workspace.things.at(pixel))

    def _toggle(self, id: int) -> None:
        """Opening the first thing also hands out wires."""
        draft = self._document.draft
        if isinstance(draft.goal, TurnOn) and id == draft.goal.relay:
            raise InputError("The goal's relay cannot be open to the player's wires.")
        pieces = set(pieces_of(id, self.workspace.state.entities))
        opens = pieces.isdisjoint(self.opened)
        ids = tuple(sorted(pieces.union(self.opened) if opens else set(self.opened) - pieces))
        tools = draft.tools if draft.tool("wire") else draft.with_tool("wire").tools
        tools = tuple(replace(each, open=ids) if isinstance(each, WireBudget) else each for each in tools)
        label = f"{'opening' if opens else 'closing'} the {self.workspace.state.entities[id].kind_name}"
        self._document.edit(label, replace(draft, tools=tools))
