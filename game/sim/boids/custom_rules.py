"""Runs users' rules. It gives each its settings, memory and random numbers, checks its result, and reports errors."""

import contextvars
import dataclasses
import numbers
import re
import traceback
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.sim.base import version_1
from game.sim.base.errors import InputError, brief
from game.sim.base.units import Scalars, Vectors
from game.sim.base.vectors import as_vectors
from game.sim.boids.rules import Rule
from game.sim.boids.view import CHANGES_NOTHING, Boids
from game.sim.model.population import KNOWN, MEMORY
from game.sim.model.state import RuleSetting, State
from game.sim.neighbours.perception import Perception

MAX_STEERING = 1e6  # a longer steering vector could overflow when it is squared
# A rule cannot have the name of a setting of the first release. It may have the name of a later setting, and then
# hides it, so that a new release never changes a rule's name.
RESERVED_NAMES = {*version_1.FIELDS["Species"].split()[2:], *version_1.FIELDS["WorldSettings"].split()}

D = TypeVar("D", bound="_Declared")


@dataclass
class _Call:
    """One call of a rule on one state. The same rule object may be running in other worlds, on other threads."""

    name: str
    state: State
    memories: dict["_Memory", Any] = field(default_factory=dict)


_call: contextvars.ContextVar[_Call | None] = contextvars.ContextVar("call", default=None)


class _Declared:
    """A descriptor: an attribute of a rule whose value is kept in the world's state, and not in the rule."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.attribute = name
        self.name = name.lower()


class _Setting(_Declared):
    def __init__(self, declared: RuleSetting) -> None:
        self.declared = declared

    def __get__(self, rule: object, owner: type) -> object:
        call = _call.get()
        first = self.on(rule)
        current = call.state.rule_settings.get(f"{call.name}.{self.name}", first) if call else first
        return current.typed(current.value)

    def __set__(self, rule: object, value: object) -> None:
        """Set the starting value. This is for use before the rule is added to a world."""
        if _call.get():
            raise InputError(f"{CHANGES_NOTHING} That goes for its own setting {brief(self.attribute)} too.")
        vars(rule)[self.attribute] = self.declared.with_value(float(self.declared.declaration(self.name).check(value)))

    def on(self, rule: object) -> RuleSetting:
        first: RuleSetting = getattr(rule, "__dict__", {}).get(self.attribute, self.declared)
        return first


class _Memory(_Declared):
    def __init__(self, initial: float, vector: bool) -> None:
        self.initial = initial
        self.vector = vector

    def __get__(self, rule: object, owner: type) -> object:
        if rule is None:
            return self
        call = self._call()
        if self not in call.memories:
            boids = call.state.boids
            *axes, known = self._columns(call)
            values = [np.where(boids.column(known) == 1, boids.column(name), np.float32(self.initial)) for name in axes]
            call.memories[self] = np.column_stack(values) if self.vector else values[0]
        return call.memories[self]

    def __set__(self, rule: object, value: object) -> None:
        self._call().memories[self] = value

    def stored(self, call: _Call) -> dict[str, Scalars]:
        """The values that the rule has left in this memory, as extra columns of the `Population`."""
        count, dimensions = call.state.boids.position.shape
        values = call.memories[self]
        what = f"The memory {self.attribute} of the rule {call.name}"
        shape = (count, dimensions) if self.vector else (count,)
        values = _checked(what, "hold", np.full(shape, values) if np.ndim(values) == 0 else values, shape, 1e30)
        arrays = [*values.reshape(count, -1).T.astype(np.float32, order="C"), np.ones(count, np.float32)]
        return dict(zip(self._columns(call), arrays, strict=True))

    def _columns(self, call: _Call) -> list[str]:
        name = f"{MEMORY}{call.name}.{self.name}"
        axes = [f"{name}.{axis}" for axis in "xyz"[: len(call.state.size)]] if self.vector else [name]
        return [*axes, f"{name}.{KNOWN}"]

    def _call(self) -> _Call:
        if (call := _call.get()) is None:
            raise InputError(f"The memory {self.attribute} belongs to a world, so only `apply` can use it.")
        return call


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


def memory(initial: float = 0.0, vector: bool = False) -> Any:
    """Declare a memory in a rule's class: a number or a vector for each boid, which lasts from tick to tick.

    It is rewound and saved with the world. `apply` reads it as an array, and changes it in place or by assignment. A
    new boid starts with `initial`.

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
    if not isinstance(initial, numbers.Real) or not abs(float(initial)) <= 1e30:
        raise InputError(f"game.memory needs a finite number to start from, not {brief(initial)}.")
    return _Memory(float(initial), vector)


def settings_of(rule: Rule) -> dict[str, RuleSetting]:
    return {each.name: each.on(rule) for each in _declared(rule, _Setting)}


def are_alike(one: Rule, other: Rule) -> bool:
    """Whether two rules have the same class and attributes. Their declared settings may differ: the log has those."""

    def attributes(rule: Rule) -> dict[str, Any]:
        return {name: each for name, each in getattr(rule, "__dict__", {}).items() if not isinstance(each, RuleSetting)}

    mine, theirs = attributes(one), attributes(other)
    alike = type(one) is type(other) and mine.keys() == theirs.keys()
    return alike and all(mine[name] is theirs[name] or np.array_equal(mine[name], theirs[name]) for name in mine)


def name_for(rule: Rule, taken: Iterable[str]) -> str:
    """The name under which a user's rule is tuned and saved: `SeekCentre` is `seek_centre`, then `seek_centre_2`."""
    stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type(rule).__name__).lower()
    used = {*taken, *RESERVED_NAMES}
    return next(name for k in range(1, len(used) + 2) if (name := stem if k == 1 else f"{stem}_{k}") not in used)


def names_for(rules: Iterable[Rule]) -> list[str]:
    """The names that these rules get when they are added to a new world, in order."""
    names: list[str] = []
    for rule in rules:
        names.append(name_for(rule, names))
    return names


def refuse_changes_to(state: State) -> None:
    """Raise `InputError` if a user's rule is running on this state, because a rule must not change the world."""
    if (call := _call.get()) and call.state is state:
        raise InputError(f"{CHANGES_NOTHING} The rule {call.name} tried to.")


def call(name: str, rule: Rule, state: State, perception: Perception) -> tuple[Vectors, dict[str, Scalars]]:
    """Run a user's rule, and return its vectors and the columns that it wants to remember.

    An error from the rule is raised again, with a note that `failure_of` can read.
    """
    token = _call.set(this := _Call(name, state))
    try:
        entropy = state.rng.seed, state.tick, zlib.crc32(name.encode())
        answer = rule.apply(Boids(lambda: state), dataclasses.replace(perception, _entropy=entropy))
        vectors = _checked(f"The rule {name}", "return", answer, state.boids.position.shape, MAX_STEERING)
        return as_vectors(vectors), {key: array for each in this.memories for key, array in each.stored(this).items()}
    except Exception as error:
        if type(error) is ValueError and "read-only" in str(error):
            clearer = InputError(f"{CHANGES_NOTHING} The rule {name} wrote to one of its arrays; use a .copy() of it.")
            raise _blamed(clearer.with_traceback(error.__traceback__), name, rule) from None
        _blamed(error, name, rule)
        raise
    finally:
        _call.reset(token)


@dataclass(frozen=True)
class Failure:
    """Where a user's rule went wrong."""

    rule: str
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"The rule {self.rule} failed in {self.file}, line {self.line}. {self.message}"


def failure_of(error: BaseException) -> Failure | None:
    """What to tell the rule's author, or None if this error did not come from a user's rule."""
    failure: Failure | None = getattr(error, "flockyard_failure", None)
    return failure


def _blamed(error: Exception, name: str, rule: Rule) -> Exception:
    """Note on the error the last line reached in the rule's file. It keeps its type, so a script can catch it."""
    code = getattr(rule.apply, "__code__", None)
    file, first = (code.co_filename, code.co_firstlineno) if code else (type(rule).__module__, 0)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    vars(error)["flockyard_failure"] = Failure(name, file, lines[-1] if lines else first, message)
    return error


def _declared(rule: Rule, kind: type[D]) -> Iterator[D]:
    attributes = {name: each for owner in reversed(type(rule).__mro__) for name, each in vars(owner).items()}
    return (each for each in attributes.values() if isinstance(each, kind))


def _checked(who: str, verb: str, given: object, shape: tuple[int, ...], largest: float) -> NDArray[np.float64]:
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
