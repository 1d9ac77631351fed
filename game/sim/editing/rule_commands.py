"""The commands that add and remove users' rules. A rule's weights and settings are changed by `Set`."""

from dataclasses import dataclass, field
from typing import TypeVar

from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.serialise import stored
from game.sim.boids.custom.names import RESERVED_NAMES
from game.sim.editing import tuning
from game.sim.editing.commands import Command
from game.sim.layers import paint
from game.sim.model.layer import Layer, check_layers
from game.sim.model.population import MEMORY
from game.sim.model.state import RuleSetting, State

T = TypeVar("T")


@stored("AddRule")
@dataclass(frozen=True)
class AddRule(Command):
    """Give a user's rule a weight for each species. The rule itself is code, and is kept by the `Simulation`."""

    name: str
    weights: tuple[float, ...]
    settings: dict[str, RuleSetting] = field(default_factory=dict)
    edition: int = 0  # above 0 it may replace the rule of this name, whose settings then keep their values
    layers: tuple[Layer, ...] = ()  # that the rule needs. They are added unless the world has layers of those names.

    def apply(self, state: State) -> None:
        if self.name in RESERVED_NAMES or (self.name in state.custom_weights and not self.edition):
            raise InputError(f"A rule or setting is already named {brief(self.name)}.")
        if len(self.weights) != len(state.species):
            raise InputError(f"The rule {brief(self.name)} needs one weight for each species.")
        weights = tuple(float(tuning.rule_weight(self.name).check(weight)) for weight in self.weights)
        if added := [each for each in self.layers if each.name not in state.cells]:
            try:
                check_layers([*state.layers, *added], state.species, len(state.size))
            except InputError as error:
                raise InputError(f"The rule {self.name} needs the layer {brief(added[-1].name)}. {error}") from None
            paint.set_layers(state, (*state.layers, *added), state.strokes)
        state.custom_weights[self.name] = weights
        before = _take_out(state.rule_settings, f"{self.name}.")
        for key, each in self.settings.items():
            tuned = before.get(name := f"{self.name}.{key}")
            keeps = tuned is not None and tuned.value != tuned.default
            state.rule_settings[name] = each.with_value(tuned.value) if tuned and keeps else each
        if self.edition:
            _take_out(state.records, f"{self.name}.")
            state.rule_editions[self.name] = self.edition


@stored("RemoveRule")
@dataclass(frozen=True)
class RemoveRule(Command):
    """Take away a user's rule, with its settings, memories and records. Its layers stay."""

    name: str

    def apply(self, state: State) -> None:
        if self.name not in state.custom_weights:
            raise unknown("rule", self.name, state.custom_weights)
        del state.custom_weights[self.name]
        _take_out(state.rule_settings, f"{self.name}.")
        _take_out(state.records, f"{self.name}.")
        _take_out(state.boids.extra, f"{MEMORY}{self.name}.")


def _take_out(table: dict[str, T], prefix: str) -> dict[str, T]:
    return {name: table.pop(name) for name in list(table) if name.startswith(prefix)}
