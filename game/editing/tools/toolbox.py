"""Holds a scene's tools, and hands each gesture on the world to the chosen one or to the camera."""

import dataclasses
import functools
import math
from collections.abc import Callable, Sequence

from game.editing.tools.boids import Erase
from game.editing.tools.tool import Drag, Tool
from game.editing.workspace import Workspace
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel
from game.sim.entities import PushButton
from game.ui.input.keys import KEYS
from game.ui.input.pointer import CLICK_SLACK, Pointer
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Action, Control

GESTURES = (("Wheel", "Zoom"), ("Right or Alt+drag", "Move the camera"), ("Right click", "Remove what is there"))
NUMBERED = 9  # tools; any more have a button but no number

ToolMaker = Callable[[Workspace], Sequence[Tool]]


def no_tools(workspace: Workspace) -> Sequence[Tool]:
    return ()


class _ToolButton(Button):
    stretches = True  # so that a bar which has been squeezed into a small window has no gap at its end


class Toolbox:
    """Everything between a press and its release is one gesture."""

    def __init__(self, workspace: Workspace, make_tools: ToolMaker) -> None:
        self._workspace = workspace
        self._make_tools = make_tools
        self.tools = make_tools(workspace)
        self.chosen = 0
        self._touched = False  # the player has chosen or used a tool
        self._drag: Drag | None = None
        self._pressed_at: Pixel | None = None  # until the pointer leaves it
        self._button: int | None = None  # the id of the button in the world on which the pointer went down
        self.presses_buttons = True  # whether a click on a button presses it, while the world runs

    @property
    def tool(self) -> Tool | None:
        return self.tools[self.chosen] if self.tools else None

    def renew(self) -> None:
        """Make the tools again for a new run. The same tool stays chosen, with the same option."""
        tools = self._make_tools(self._workspace)
        for old, new in zip(self.tools, tools, strict=False):
            new.inherit(old)
        self.tools = tools
        self.chosen = self.chosen if self.chosen < len(tools) else 0

    def choose(self, index: int) -> None:
        """Choose a tool or, if it is chosen already, its next option."""
        self.let_go()
        if index == self.chosen:
            self.tools[index].cycle()
        self.chosen = index
        self._touched = True

    def actions(self) -> dict[str, Action]:
        keys = (self._key_of(index) for index in range(len(self.tools)))
        return {key: functools.partial(self.choose, index) for index, key in enumerate(keys) if key}

    def _key_of(self, index: int) -> str:
        """The name of a tool's hotkey in the table of keys, or "" if it has none."""
        return self.tools[index].key or (f"tool_{index + 1}" if index < NUMBERED else "")

    def hint(self) -> str:
        """The scenario's own hint until a tool has been touched, and from then on the tool's."""
        opening = "" if self._touched else self._workspace.simulation.scenario.hint
        return opening or (self.tool.hint() if self.tool else "")

    def buttons(self) -> list[Control]:
        def button(index: int, tool: Tool) -> Button:
            key = self._key_of(index)

            def label() -> str:
                sign = f"{KEYS[key].label} " if key else ""
                budget = f" ({tool.left()} left)" if tool.left else ""
                return sign + tool.name + budget

            action = key or functools.partial(self.choose, index)
            return _ToolButton(label, action, tool.tip, selected=lambda: self.chosen == index)

        return [button(index, tool) for index, tool in enumerate(self.tools)]

    def point(self, pointer: Pointer) -> None:
        match pointer.kind:
            case "wheel":
                self._workspace.view.zoom(pointer.wheel, pointer.position)
            case "pan":
                self._workspace.view.drag(pointer.delta)
            case "press":
                self._press(pointer)
            case "drag":
                self._move(pointer.path)
            case "release":
                self._release()
            case "remove" if self.tools:
                self._remove(pointer.position)

    def tick(self) -> None:
        """Tell a tool that is being held that a tick is about to pass."""
        if self._drag:
            self._drag.tick()

    def let_go(self) -> None:
        """End the drag, if any. Whatever replaces the state under the player's hand must call this first."""
        drag = self._drag
        self._drag = None
        self._button = None
        if drag:
            try:
                drag.end()
            finally:
                self._workspace.gesture(False)

    def cancel(self) -> bool:
        """End the drag and take back whatever it has built. Return whether there was one."""
        if self._drag is None:
            return False
        steps_before = self._workspace.edits.done  # each new step replaces this list
        self.let_go()
        if self._workspace.edits.done is not steps_before:
            self._workspace.undo()
        return True

    def highlights(self, cursor: Pixel | None) -> Highlights:
        if self.tool is None:
            return NO_HIGHLIGHTS
        shown = self._drag.show() if self._drag else self.tool.preview(cursor) if cursor else NO_HIGHLIGHTS
        return dataclasses.replace(shown, selected=shown.selected | self.tool.outlined())

    def _press(self, pointer: Pointer) -> None:
        self._pressed_at = pointer.position
        self._choose_owner(pointer.position)
        self._button = None if pointer.shift else self._button_at(pointer.position)
        if self.tool and (self._button is None or self.tool.takes_buttons):
            self._touched = True
            self._workspace.gesture(True)
            self._drag = Drag()  # so that the release ends the gesture even if the press is refused
            self._drag = self.tool.press(pointer)

    def _choose_owner(self, pixel: Pixel) -> None:
        """In a level, a press that picks up a part also chooses the tool that placed it."""
        workspace = self._workspace
        id = workspace.things.at(pixel)
        if self.tool and id is not None and self.tool.picks_up(workspace.state.entities[id]):
            self.chosen = next((index for index, tool in enumerate(self.tools) if tool.owns(id)), self.chosen)

    def _button_at(self, pixel: Pixel) -> int | None:
        """The id of the button that a click here would press. A level's own buttons can be pressed too."""
        workspace = self._workspace
        if not self.presses_buttons or workspace.is_paused():
            return None
        id = workspace.view.entity_at(pixel)
        return id if id in workspace.state.family(PushButton) else None

    def _release(self) -> None:
        clicked = self._button if self._pressed_at else None
        self.let_go()
        if clicked is not None:
            self._workspace.press_button(clicked)

    def _move(self, path: Sequence[Pixel]) -> None:
        start = self._pressed_at
        slack = CLICK_SLACK * self._workspace.view.scale
        if start and any(math.dist(pixel, start) > slack for pixel in path):
            self._pressed_at = None
        if self._drag and not self._pressed_at:
            self._drag.sweep(path)

    def _remove(self, pixel: Pixel) -> None:
        workspace = self._workspace
        if wire := workspace.wiring.at(pixel):
            workspace.wiring.remove(wire)
        elif (own := workspace.things.at(pixel)) is not None:
            workspace.things.remove(own)
        elif any(tool.remove_at(pixel) for tool in self.tools):
            return
        elif (fixed := workspace.view.entity_at(pixel)) is not None:
            workspace.things.remove(fixed)  # this refuses, and says why
        elif self.erases_boids and (boid := workspace.view.boid_at(pixel)) is not None:
            workspace.things.remove_boid(boid)

    @property
    def erases_boids(self) -> bool:
        return any(isinstance(tool, Erase) for tool in self.tools)
