"""`game.memory`: a number or a vector that a user's rule keeps for each boid."""

import numbers
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from game.sim.base.errors import InputError, brief
from game.sim.base.units import Scalars
from game.sim.boids.custom.call import Call, Declared, checked, current_call, declared_by
from game.sim.boids.custom.names import usual_name
from game.sim.model.population import KNOWN, MEMORY
from game.sim.model.state import State

LARGEST = 1e30  # a memory is kept in 32 bits

Initial = float | Callable[[np.random.Generator, int], ArrayLike]


def memory(initial: Initial = 0.0, vector: bool = False, inherit: bool = False) -> Any:
    """Declare a memory in a rule's class: a number or a vector for each boid, which lasts from tick to tick.

    It is rewound and saved with the world. `apply` reads it as an array, and changes it in place or by assignment. A
    new boid starts with `initial`. That is a number, or a function `(random, n)` that draws the values of n boids.
    With `inherit`, a child starts with its parent's value instead.

    >>> import game
    >>> class Lonely(game.Rule):
    ...     ticks_alone = game.memory(0)
    ...
    ...     def apply(self, boids, perception):
    ...         self.ticks_alone += perception.flockmates == 0
    ...         return 0 * boids.direction
    >>> world = game.create("empty")
    >>> world.add_boids("red", [(0.5, 0.5), (0.5, 0.52), (0.9, 0.9)])
    >>> world.add_rule(Lonely())
    'lonely'
    >>> world.step(3)
    >>> world.boids.table()["lonely.ticks_alone"].tolist()
    [0.0, 0.0, 3.0]
    """
    if not (callable(initial) or (isinstance(initial, numbers.Real) and abs(float(initial)) <= LARGEST)):
        choices = "a finite number to start from, or a function such as lambda random, n: random.random(n)"
        raise InputError(f"game.memory needs {choices}, not {brief(initial)}.")
    return _Memory(initial, vector, inherit)


class _Memory(Declared):
    def __init__(self, initial: Initial, vector: bool, inherit: bool) -> None:
        self.initial = initial
        self.vector = vector
        self.inherit = inherit

    def __get__(self, rule: object, owner: type) -> object:
        if rule is None:
            return self
        call = self._call(rule)
        if self not in call.used:
            call.used[self] = self.values_in(call.state, call.name)
        return call.used[self]

    def __set__(self, rule: object, value: object) -> None:
        self._call(rule).used[self] = value

    def values_in(self, state: State, rule_name: str) -> Scalars:
        """Each boid's value. A boid that has none yet gets its first."""
        *axes, known = (state.boids.column(name) for name in self.columns(state, rule_name))
        values = np.column_stack(axes) if self.vector else axes[0].copy()
        is_new = known != 1
        if not callable(self.initial):
            values[is_new] = self.initial
        elif count := int(np.count_nonzero(is_new)):
            name = zlib.crc32(f"{rule_name}.{self.name}".encode())
            drawn = self.initial(np.random.default_rng((state.rng.seed, state.tick, name)), count)
            who = f"The function that starts the memory {self.attribute}"
            values[is_new] = checked(who, "return", drawn, (count, *values.shape[1:]), LARGEST)
        return values

    def as_columns(self, values: Any, state: State, rule_name: str) -> dict[str, Scalars]:
        """Values of this memory as extra columns of the `Population`."""
        count, dimensions = state.boids.position.shape
        who = f"The memory {self.attribute} of the rule {rule_name}"
        shape = (count, dimensions) if self.vector else (count,)
        values = checked(who, "hold", np.full(shape, values) if np.ndim(values) == 0 else values, shape, LARGEST)
        arrays = [*np.atleast_2d(values.T).astype(np.float32, order="C"), np.ones(count, np.float32)]
        return dict(zip(self.columns(state, rule_name), arrays, strict=True))

    def columns(self, state: State, rule_name: str) -> list[str]:
        name = f"{MEMORY}{rule_name}.{self.name}"
        axes = [f"{name}.{axis}" for axis in "xyz"[: len(state.size)]] if self.vector else [name]
        return [*axes, f"{name}.{KNOWN}"]

    def _call(self, rule: object) -> Call:
        if (call := current_call.get()) is None:
            column = f"{usual_name(type(rule))}.{self.name}{'.x' if self.vector else ''}"
            raise InputError(
                f"The memory {self.attribute} belongs to a world, so only `apply` can use it. A script reads it as "
                f'world.boids.table()["{column}"]. Give its first values to game.memory, as a number or a function '
                "(random, n), and change it in `apply`."
            )
        return call


def keep_memories(rule: object, call: Call) -> None:
    """Add what a rule has left in its memories to the outcome of its call."""
    for each in declared_by(rule, _Memory):
        if each in call.used or callable(each.initial):  # random values are kept at once, or they would be drawn again
            values = getattr(rule, each.attribute)
            call.outcome.memories |= each.as_columns(values, call.state, call.name)
        if each.inherit:
            call.outcome.inherited += each.columns(call.state, call.name)


def all_memories(state: State, rules: Mapping[str, object]) -> dict[str, Scalars]:
    """The columns of all the memories as the rules would find them now, with the first values of new boids."""
    columns: dict[str, Scalars] = {}
    for name in state.custom_weights:
        for each in declared_by(rules[name], _Memory):
            columns |= each.as_columns(each.values_in(state, name), state, name)
    return columns
