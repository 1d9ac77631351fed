"""What every placing tool does in a level, besides placing: it lets the player adjust the parts that it has placed."""

import dataclasses
import functools
from collections.abc import Sequence

from game.arcade import no_build
from game.arcade.budget import PlaceBudget, WireBudget
from game.arcade.challenge import referee_in
from game.editing.tools import Tool
from game.editing.tools.tool import Drag
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel
from game.sim.base.settings import Setting, Value
from game.sim.entities import Drain, Entity
from game.sim.entities.entity import NEEDS
from game.sim.model.state import State
from game.ui import Button, Control, Pointer, Slider
from game.ui.widgets.pen import Ruler

SLIDER_WIDTH = 190  # points
NEEDS_BUTTONS = {
    "all": ("All wires", "It works while all its wires are on"),
    "any": ("Any wire", "It works while at least one of its wires is on"),
}
LAST = -1


def may_stand(entity: Entity, state: State) -> bool:
    """Whether an entity is clear of the level's no-build zones."""
    try:
        no_build.check_entity(referee_in(state).no_build, entity, state.space)
    except no_build.NoBuildError:
        return False
    return True


class _BarSlider(Slider):
    def width(self, ruler: Ruler, squeeze: int) -> float:
        return SLIDER_WIDTH - 20 * squeeze


class PlacingTool(Tool):
    """Wraps the tool that places one budget's parts. Its options are the settings of the part that was touched last.

    A puzzle starts again after each change, and its parts then get new ids. So that part is known by its rank.
    """

    def __init__(self, placer: Tool, budget: PlaceBudget) -> None:
        super().__init__(placer.workspace)
        self._placer = placer
        self._budget = budget
        self._rank = LAST  # among this budget's parts, in the order of their ids
        self._has_wires = any(isinstance(each, WireBudget) for each in referee_in(self.workspace.state).tools)
        self.name = placer.name
        self.tip = placer.tip
        self.left = placer.left
        self.takes_buttons = budget.kind == "button"

    def hint(self) -> str:
        several = len(self._ids()) > 1 and self._settings()
        return self._placer.hint() + (". Click one to adjust it" if several else "")

    def inherit(self, other: Tool) -> None:
        if isinstance(other, PlacingTool):
            self._rank = other._rank

    def owns(self, id: int) -> bool:
        return id in self._ids()

    def picks_up(self, entity: Entity) -> bool:
        return self.spent or isinstance(entity, self._budget.entity_type)

    def press(self, pointer: Pointer) -> Drag:
        ids = self._ids()
        pressed = self.workspace.things.at(pointer.position)
        self._rank = ids.index(pressed) if pressed in ids else LAST
        return self._placer.press(pointer)

    def preview(self, pixel: Pixel) -> Highlights:
        """A part that would be refused has no ghost."""
        shown = self._placer.preview(pixel)
        return NO_HIGHLIGHTS if shown.ghost and not may_stand(shown.ghost, self.workspace.state) else shown

    def outlined(self) -> frozenset[int]:
        return frozenset(self._chosen() if self._settings() or self._has_several_wires() else ())

    def options_key(self) -> object:
        return bool(self._ids()), self._has_several_wires()

    def options(self) -> list[Control]:
        controls = [control for each in self._settings() for control in self._controls(each)] if self._ids() else []
        if self._has_several_wires():
            controls += map(self._needs_button, NEEDS)
        return controls

    def _ids(self) -> list[int]:
        entities = self.workspace.state.built_entities.items()
        return [id for id, each in entities if self.workspace.things.may_change(id) and self._budget.is_for(each)]

    def _chosen(self) -> list[int]:
        """The id of the part that the options belong to, or nothing if none is placed."""
        ids = self._ids()
        return [ids[min(self._rank, len(ids) - 1)]] if ids else []

    def _part(self) -> Entity:
        return next((self.workspace.state.entities[id] for id in self._chosen()), self._budget.template)

    def _has_several_wires(self) -> bool:
        return len(self._part().wired_from) > 1

    def _settings(self) -> Sequence[Setting]:
        """Those that leave the player a choice. A drain's count matters only to a wire."""
        if self._budget.entity_type is Drain and self._has_wires:
            return [Drain.declared()["at_least"]]
        return [each for each in self._budget.adjustable_settings() if each.choices or each.low < each.high]

    def _controls(self, setting: Setting) -> list[Control]:
        def value() -> Value:
            return self._part().values()[setting.name]

        def change(new: Value) -> None:
            self._put(self._part().changed({setting.name: new}))

        def button(choice: str) -> Button:
            choose = functools.partial(change, choice)
            return Button(choice.capitalize(), choose, setting.help, selected=lambda: value() == choice)

        if setting.choices:
            return [button(choice) for choice in setting.choices]
        return [_BarSlider(setting, value, change, self.workspace.gesture)]

    def _needs_button(self, needs: str) -> Button:
        def choose() -> None:
            self._put(dataclasses.replace(self._part(), needs=needs))

        label, tip = NEEDS_BUTTONS[needs]
        return Button(label, choose, tip, selected=lambda: self._part().needs == needs)

    def _put(self, part: Entity) -> None:
        self.workspace.things.edit(dict.fromkeys(self._chosen(), part))
