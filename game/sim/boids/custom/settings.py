"""`game.setting`: a number that a user's rule declares, and that gets a slider."""

import numbers
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.boids.custom.call import Declared, current_call, declared_by
from game.sim.boids.view import CHANGES_NOTHING
from game.sim.model.state import RuleSetting


def setting(default: float, low: float = 0.0, high: float = 1.0, help: str = "") -> Any:
    """Declare a setting in a rule's class: a number that gets a slider, and can be set, swept, rewound and saved.

    Its name is `rule_name.attribute`. It is a whole number if all three numbers are integers, and a switch if the
    default is True or False.

    >>> import game
    >>> class Hurry(game.Rule):
    ...     effort = game.setting(0.5, low=0, high=1, help="How hard the boids press on.")
    ...
    ...     def apply(self, boids, perception):
    ...         return self.effort * boids.direction
    >>> world = game.create("empty")
    >>> world.add_rule(Hurry())
    'hurry'
    >>> world.get("hurry.effort")
    0.5
    >>> world.set("hurry.effort", 0.8)
    >>> world.get("hurry.effort")
    0.8
    """
    if not all(isinstance(each, numbers.Real) and abs(float(each)) <= 1e12 for each in (default, low, high)):
        raise InputError(f"game.setting needs three numbers (default, low, high), not {brief((default, low, high))}.")
    whole = all(isinstance(each, numbers.Integral) for each in (default, low, high))
    kind = "switch" if isinstance(default, bool) else "whole" if whole else "number"
    return _Setting(RuleSetting(float(default), float(default), float(low), float(high), kind, str(help)))


@dataclass
class _Assignment:
    """A value that a script has given to one rule object, as in `rule.reach = 0.1`.

    If the rule is added to a world next, it is the value to start from there. Otherwise it is meant for the worlds that
    have the rule already, and each takes it when the script next uses that world.
    """

    setting: RuleSetting
    is_starting_value: bool = False
    taken_by: list[object] = field(default_factory=list)


class _Setting(Declared):
    def __init__(self, declared: RuleSetting) -> None:
        self.declared = declared

    def __get__(self, rule: object, owner: type) -> object:
        call = current_call.get()
        first = self.on(rule)
        current = call.state.rule_settings.get(f"{call.name}.{self.name}", first) if call else first
        return current.typed(current.value)

    def __set__(self, rule: object, value: object) -> None:
        if current_call.get():
            raise InputError(f"{CHANGES_NOTHING} That goes for its own setting {brief(self.attribute)} too.")
        number = float(self.declared.declaration(self.name).check(value))
        vars(rule)[self.attribute] = _Assignment(self.declared.with_value(number))

    def on(self, rule: object) -> RuleSetting:
        assignment: _Assignment | None = _attributes(rule).get(self.attribute)
        return assignment.setting if assignment else self.declared


def settings_of(rule: object) -> dict[str, RuleSetting]:
    return {each.name: each.on(rule) for each in declared_by(rule, _Setting)}


def use_as_starting_values(rule: object) -> None:
    """Note that the rule is being added to a world, so that what was assigned to it changes no other world."""
    for _, assignment in _assignments(rule):
        assignment.is_starting_value = True


def take_assignments(rule: object, world: object) -> Iterator[tuple[str, float]]:
    """The settings that were assigned to a rule after it was added. Each world is given each value once."""
    for name, assignment in _assignments(rule):
        if not assignment.is_starting_value and world not in assignment.taken_by:
            assignment.taken_by.append(world)
            yield name.lower(), assignment.setting.typed(assignment.setting.value)


def are_alike(one: object, other: object) -> bool:
    """Whether two rules have the same class and attributes. Their declared settings may differ: the log has those."""
    mine, theirs = (
        {name: each for name, each in _attributes(rule).items() if not isinstance(each, _Assignment)}
        for rule in (one, other)
    )
    alike = type(one) is type(other) and mine.keys() == theirs.keys()
    return alike and all(mine[name] is theirs[name] or np.array_equal(mine[name], theirs[name]) for name in mine)


def _assignments(rule: object) -> list[tuple[str, _Assignment]]:
    return [(name, each) for name, each in _attributes(rule).items() if isinstance(each, _Assignment)]


def _attributes(rule: object) -> dict[str, Any]:
    return getattr(rule, "__dict__", {})
