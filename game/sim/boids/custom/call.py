"""The call of a user's rule that is under way, and the base of what a rule can declare."""

import contextvars
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.sim.base.errors import InputError
from game.sim.boids.custom.outcome import Outcome
from game.sim.boids.view import CHANGES_NOTHING
from game.sim.model.state import State

D = TypeVar("D", bound="Declared")


@dataclass
class Call:
    """One call of a rule on one state. The same rule object may be running in other worlds, on other threads."""

    name: str
    state: State
    outcome: Outcome
    used: dict["Declared", Any] = field(default_factory=dict)  # the rule's memories and layers, as it has them now


current_call: contextvars.ContextVar[Call | None] = contextvars.ContextVar("call", default=None)


class Declared:
    """A descriptor: an attribute of a rule whose value is kept in the world's state, and not in the rule."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.attribute = name
        self.name = name.lower()


def declared_by(rule: object, kind: type[D]) -> Iterator[D]:
    attributes = {name: each for owner in reversed(type(rule).__mro__) for name, each in vars(owner).items()}
    return (each for each in attributes.values() if isinstance(each, kind))


def refuse_changes_to(state: State) -> None:
    """Raise `InputError` if a user's rule is running on this state, because a rule must not change the world."""
    if (call := current_call.get()) and call.state is state:
        raise InputError(f"The rule {call.name} tried to change its world. {CHANGES_NOTHING}")


def checked(who: str, verb: str, given: object, shape: tuple[int, ...], largest: float) -> NDArray[np.float64]:
    """Return a user's numbers as an array. Raise `InputError` if their shape is wrong or any is NaN or too large."""
    try:
        array = np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{who} must {verb} an array of numbers of shape {shape}.") from error
    if array.shape != shape:
        each = "vector" if len(shape) == 2 else "number"
        raise InputError(f"{who} must {verb} one {each} a boid, shape {shape}, not shape {array.shape}.")
    if not (np.abs(array) <= largest).all():
        raise InputError(f"{who} must not {verb} NaN, infinity or a number beyond {largest:g}.")
    return array
