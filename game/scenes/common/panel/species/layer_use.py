"""The part of the species editor that sets what one species does with each layer."""

import functools
from typing import NamedTuple

from game.scenes.common.panel.species.roster import Roster
from game.sim.model.layer import Layer
from game.sim.model.species import LAYER_AMOUNTS, Species
from game.ui import Button, Control, Heading, Row, Slider, Text, choices


class _Use(NamedTuple):
    """A button that switches one use of a layer on and off."""

    label: str
    field: str  # of `Species`
    amount: float  # what a click sets it to
    tip: str


_USES = (
    _Use("Seeks", "seeks", 0.5, "It steers toward more of this layer"),
    _Use("Avoids", "seeks", -1, "It steers toward less of this layer"),
    _Use("Eats", "eats", 20, "It eats this layer wherever it goes"),
    _Use("Lays", "lays", 6, "It leaves a trail of this layer"),
)


class LayerUseRows:
    """For each layer, a row of buttons for the uses, and a slider for each use that is on."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._dragged: tuple[str, str, str] | None = None  # (species, field, layer); its slider stays even at 0

    def version(self, own: Species) -> object:
        """The rows are built again when this value changes."""
        layers = self._roster.workspace.state.layers
        return own.becomes_on, [(each.name, self._sliders(own, each), _advice(own, each)) for each in layers]

    def rows(self, own: Species) -> list[Control]:
        rows: list[Control] = []
        for layer in self._roster.workspace.state.layers:
            rows += [
                Heading(f"{own.name.capitalize()} and {layer.name}"),
                Row(*(self._button(own.name, layer.name, use) for use in _USES)),
                *(self._slider(own.name, field, layer.name) for field in self._sliders(own, layer)),
                *([Text(advice)] if (advice := _advice(own, layer)) else []),
                *self._becoming_rows(own, layer.name),
            ]
        return rows

    def _sliders(self, own: Species, layer: Layer) -> list[str]:
        """The fields that have a slider for this layer."""
        return [
            field
            for field in LAYER_AMOUNTS
            if layer.name in dict(getattr(own, field)) or self._dragged == (own.name, field, layer.name)
        ]

    def _button(self, name: str, layer: str, use: _Use) -> Button:
        roster = self._roster

        def is_on() -> bool:
            return roster.amount(name, use.field, layer) * use.amount > 0

        def toggle() -> None:
            self._dragged = None
            roster.set_amount(name, use.field, layer, 0 if is_on() else use.amount)

        return Button(use.label, toggle, use.tip, selected=is_on)

    def _slider(self, name: str, field: str, layer: str) -> Slider:
        roster = self._roster

        def change(amount: float) -> None:
            self._dragged = name, field, layer
            roster.set_amount(name, field, layer, amount)

        get = functools.partial(roster.amount, name, field, layer)
        label = f"{field.capitalize()} {layer}"
        return Slider(LAYER_AMOUNTS[field], get, change, roster.workspace.gesture, label=label)

    def _becoming_rows(self, own: Species, layer: str) -> list[Control]:
        """One button while the layer changes nobody, and after that a choice of the other species."""
        roster = self._roster
        others = [each for each in roster.names if each != own.name]
        if not others:
            return []
        become = functools.partial(roster.become_on, own.name, layer)
        target = dict(own.becomes_on).get(layer)
        tip = "Where this layer is at more than half strength, it turns into another species"
        label = f"Changes species on {layer}"
        toggle = Button(label, lambda: become(None if target else others[0]), tip, selected=bool(target))
        if not target:
            return [toggle]
        labels = [f"To {each.capitalize()}" for each in others]
        chosen = others.index(target) if target in others else -1
        return [toggle, *choices(labels, lambda: chosen, lambda index: become(others[index]), per_row=3)]


def _advice(own: Species, layer: Layer) -> str:
    """Why eating this layer does not feed the species, if it does not."""
    if layer.name not in dict(own.eats):
        return ""
    if not own.hunger:
        return "It needs no food until you give it Hunger."
    return "" if layer.nutrition else "This layer feeds nobody while its Nutrition is 0."
