"""The side panel's page for the layer that the Paint tool has chosen."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from game.editing.layers import kinds_for
from game.editing.tools import PaintTool, Toolbox, Workspace
from game.render.palette import TEXT
from game.scenes.common.panel.species.page import tune
from game.sim.base.errors import InputError
from game.sim.base.settings import Setting, Value
from game.sim.editing.layer_commands import RemoveLayer, RenameLayer
from game.sim.model.layer import Layer
from game.ui import Button, Control, Slider, Text, TextField, setting_rows
from game.ui.widgets.sliders import Gesture, plain_decimal

_ROUND_NUMBERS = (1, 1.5, 2, 3, 4, 5, 6, 8)  # the stops of a slider from one power of ten to the next
_POWERS_OF_TEN = 5  # that a slider spans, down from its highest value


class _WideRangeSlider(Slider):
    """A logarithmic slider that stops at round numbers, for a setting whose useful values differ a thousandfold."""

    def __init__(
        self, setting: Setting, get: Callable[[], Any], set: Callable[[Any], object], gesture: Gesture
    ) -> None:
        super().__init__(setting, get, set, gesture)
        numbers = (float(f"{each}e{power}") for power in range(-9, 9) for each in _ROUND_NUMBERS)
        lowest = setting.high / 10**_POWERS_OF_TEN
        self._stops = [0.0, *(each for each in numbers if lowest <= each < setting.high), setting.high]

    def share(self) -> float:
        return float(np.interp(self._get(), self._stops, np.linspace(0, 1, len(self._stops))))

    def move_to(self, share: float) -> bool:
        return self._change(self._stops[round(share * (len(self._stops) - 1))])

    def _figure(self, value: float) -> str:
        return plain_decimal(value)


class LayerPage:
    """The settings of the chosen layer. A kind that the world does not have yet is only described."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        self._workspace = workspace
        self._toolbox = toolbox

    @property
    def _tool(self) -> PaintTool:
        """Each new run has new tools, so this is looked up every time."""
        return next(each for each in self._toolbox.tools if isinstance(each, PaintTool))

    def version(self) -> object:
        return self._tool.layer, self._tool.layer in self._workspace.state.cells

    def rows(self) -> list[Control]:
        name = self._tool.layer
        if layer := self._find(name):
            return self._layer_rows(layer)
        return [
            Text(name.capitalize(), TEXT, 16, bold=True),
            Text(kinds_for(self._workspace.state)[name].about),
            Text("Paint some in the world, and its settings appear here."),
        ]

    def _find(self, name: str) -> Layer | None:
        return next((each for each in self._workspace.state.layers if each.name == name), None)

    def _layer_rows(self, first: Layer) -> list[Control]:
        workspace = self._workspace
        name = first.name

        def get(key: str) -> object:
            return getattr(self._find(name) or first, key)  # the layer may be removed while a slider is held

        def change(key: str, value: Value) -> None:
            self._check_it_lasts(name)
            tune(workspace, f"{name}.{key}", value)

        def rows_for(setting: Setting) -> list[Control]:
            if not setting.curved:
                return setting_rows([setting], get, change, workspace.gesture, headings=False)
            own = functools.partial(get, setting.name), functools.partial(change, setting.name)
            return [_WideRangeSlider(setting, *own, workspace.gesture)]

        settings = sorted(Layer.declared().values(), key=lambda each: each.group != "Look")
        remove_tip = f"Remove {name.capitalize()} and all its paint"
        return [
            TextField("Name", name.capitalize, functools.partial(self._rename, name), "Click to rename it"),
            *(row for each in settings for row in rows_for(each)),
            Text("To choose who seeks, eats or lays it, use Edit species, on the Species tab."),
            Button("Remove", functools.partial(self._remove, name), remove_tip, "trash"),
        ]

    def _rename(self, name: str, words: str) -> None:
        new = words.strip().lower()
        if new != name:
            self._check_it_lasts(name)
            self._workspace.do(RenameLayer(name, new))
            self._tool.layer = new

    def _remove(self, name: str) -> None:
        self._check_it_lasts(name)
        self._workspace.do(RemoveLayer(name))

    def _check_it_lasts(self, name: str) -> None:
        """An edit to a rewound run first brings along what was built later, and by then the layer may be gone."""
        if all(each.name != name for each in self._workspace.simulation.latest_build.layers):
            raise InputError(f"{name.capitalize()} was renamed or removed later in this run. Jump to the end first.")
