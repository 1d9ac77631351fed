"""The tool that lays wires and inverts them."""

from game.arcade.players_build import pieces_of
from game.editing.tools.tool import Drag, Tool
from game.editing.workspace import Workspace
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel
from game.sim.entities import Relay
from game.ui.input.pointer import Pointer

NO_SOURCE = "A wire starts at a sensor, a drain, a clock, a button or a relay. Drag from one of those."
NO_TARGET = "Let go over the thing that the wire should switch on and off."
FIRST_WIRE = "The {} now works only while the {} is on. Click the wire to have it the other way round."


def _source_at(workspace: Workspace, pixel: Pixel) -> int | None:
    return workspace.things.wanted_at(pixel, lambda id: workspace.state.entities[id].sends_signal)


class _Wiring(Drag):
    """A drag lays a wire from the source where it began. A click inverts a wire, or selects a thing."""

    def __init__(self, tool: "WireTool", pixel: Pixel) -> None:
        self._tool = tool
        self._workspace = workspace = tool.workspace
        self._start = pixel
        self._source = _source_at(workspace, pixel)
        self._end: Pixel | None = None

    def move(self, pixel: Pixel) -> None:
        self._end = pixel

    def end(self) -> None:
        workspace = self._workspace
        if self._end is None:
            if wire := workspace.wiring.at(self._start):
                workspace.wiring.invert(wire)
            else:
                self._tool.click(self._start)
        elif self._source is None:
            workspace.notify(NO_SOURCE)
        elif (target := self._target(self._source, self._end)) is None:
            workspace.notify(NO_TARGET)
        elif target != self._source:
            self._lay(self._source, target)

    def _lay(self, source: int, target: int) -> None:
        """A thing's first wire usually switches it off, which is a surprise, so that is explained."""
        entities = self._workspace.state.entities
        self._workspace.wiring.lay(source, target)
        if not (entities[target].wired_from or isinstance(entities[target], Relay)):
            self._workspace.notify(FIRST_WIRE.format(entities[target].kind_name, entities[source].kind_name))

    def _target(self, source: int, pixel: Pixel) -> int | None:
        """The thing at a pixel. Where things overlap, it is one that can take the wire."""
        workspace = self._workspace
        target = workspace.things.wanted_at(pixel, lambda id: workspace.wiring.may_wire(source, id))
        return workspace.view.entity_at(pixel) if target is None else target

    def show(self) -> Highlights:
        workspace = self._workspace
        if self._end is None or self._source not in workspace.state.entities:
            return NO_HIGHLIGHTS
        target = self._target(self._source, self._end)
        if target is not None and not workspace.wiring.may_wire(self._source, target):
            target = None
        return Highlights(
            aim=(workspace.state.entities[self._source].position, workspace.view.to_world(self._end)),
            selected=frozenset(() if target is None else pieces_of(target, workspace.state.entities)),
        )


class WireTool(Tool):
    name = "Wire"
    tip = "Let a sensor, a drain, a clock, a button or a relay switch any other thing on and off"

    def hint(self) -> str:
        entities = self.workspace.state.entities.values()
        if any(each.wired_from for each in entities):
            return "Click a wire to invert it"
        if source := next((each for each in entities if each.sends_signal), None):
            return f"Drag from the {source.kind_name} to any thing"
        return "First place a sensor, clock or button"

    def press(self, pointer: Pointer) -> Drag:
        return _Wiring(self, pointer.position)

    def click(self, pixel: Pixel) -> None:
        """A click has met no wire."""
        self.workspace.selection.select(entity=self.workspace.things.at(pixel))

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(hovered=_source_at(self.workspace, pixel))
