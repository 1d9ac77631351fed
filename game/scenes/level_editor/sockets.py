"""The mouse tool that chooses where in a level the player's wires may end, and where they may not start."""

import functools
from dataclasses import replace
from typing import Any

from game.arcade.budget import Budget, WireBudget
from game.arcade.goals import TurnOn
from game.arcade.players_build import pieces_of
from game.editing.tools import Tool, Workspace
from game.editing.tools.tool import Drag
from game.render.view import Highlights, Pixel
from game.scenes.level_editor.document import Document
from game.sim.base.errors import InputError
from game.ui import Button, Control, Pointer

# The tool's two options, by the fields of `WireBudget` that they change.
OPTIONS = {
    "open": ("Open", "Click a thing to let the player's wires end at it, and again to close it"),
    "sealed": ("Seal", "Click a source so that no wire of the player's can start at it, and again to free it"),
}


class Sockets(Tool):
    """Like `Places`, it edits the draft, and sends no command to the world."""

    name = "Player's wires"
    tip = "Choose where the player's wires may end, and where they may not start"
    shows_wires = True

    def __init__(self, workspace: Workspace, document: Document) -> None:
        super().__init__(workspace)
        self._document = document
        self._field = "open"

    def hint(self) -> str:
        return OPTIONS[self._field][1]

    def options(self) -> list[Control]:
        def button(field: str) -> Button:
            label, tip = OPTIONS[field]
            choose = functools.partial(setattr, self, "_field", field)
            return Button(label, choose, tip, selected=lambda: self._field == field)

        return [button(field) for field in OPTIONS]

    def cycle(self) -> None:
        self._field = "sealed" if self._field == "open" else "open"

    def press(self, pointer: Pointer) -> Drag:
        if (id := self.workspace.things.at(pointer.position)) is not None:
            self._toggle(id)
        return Drag()

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(hovered=self.workspace.things.at(pixel))

    def _toggle(self, id: int) -> None:
        """If the level has no wires yet, this also hands them out."""
        draft = self._document.draft
        entities = self.workspace.state.entities
        if self._field == "open" and isinstance(draft.goal, TurnOn) and id == draft.goal.relay:
            raise InputError("The goal's relay cannot be open to the player's wires.")
        if self._field == "sealed" and not entities[id].sends_signal:
            raise InputError(f"No wire can start at a {entities[id].kind_name}, so it needs no seal.")
        pieces = set(pieces_of(id, entities))

        def toggled(tool: Budget) -> Budget:
            if not isinstance(tool, WireBudget):
                return tool
            ids = set(getattr(tool, self._field))
            changes: dict[str, Any] = {self._field: tuple(sorted(ids - pieces if ids & pieces else ids | pieces))}
            return replace(tool, **changes)

        tools = draft.tools if draft.tool("wire") else draft.with_tool("wire").tools
        self._document.edit("the player's wires", replace(draft, tools=tuple(map(toggled, tools))))
