"""Calls users' rules: gives each its settings, its memory and its chance, checks its answer, and names its errors."""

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

LONGEST = 1e6  # a longer steering vector could overflow when it is squared
# A rule cannot be named after a setting of the first release. It may hide a later one, so that its name never changes.
RESERVED_NAMES = {*version_1.FIELDS["Species"].split()[2:], *version_1.FIELDS["WorldSettings"].split()}

D = TypeVar("D", bound="_Declared")


@dataclass
class _Call:
    """One rule at work on one state. The same instance may be at work in other worlds, on other threads."""

    name: str
    state: State
    memories: dict["_Memory", Any] = field(default_factory=dict)


_call: contextvars.ContextVar[_Call | None] = contextvars.ContextVar("call", default=None)


class _Declared:
    """An attribute of a rule whose value belongs to the world."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.attribute, self.name = name, name.lower()


class _Setting(_Declared):
    def __init__(self, declared: RuleSetting) -> None:
        self.declared = declared

    def __get__(self, rule: object, owner: type) -> object:
        call, first = _call.get(), self.on(rule)
        current = call.state.rule_settings.get(f"{call.name}.{self.name}", first) if call else first
        return current.typed(current.value)

    def __set__(self, rule: object, value: object) -> None:
        """Before the rule is added, this sets the value that it starts with."""
        if _call.get():
            raise InputError(f"{CHANGES_NOTHING} That goes for its own setting {brief(self.attribute)} too.")
        vars(rule)[self.attribute] = self.declared.with_value(float(self.declared.declaration(self.name).check(value)))

    def on(self, rule: object) -> RuleSetting:
        first: RuleSetting = getattr(rule, "__dict__", {}).get(self.attribute, self.declared)
        return first


class _Memory(_Declared):
    def __init__(self, initial: float, vector: bool) -> None:
        self.initial, self.vector = initial, vector

    def __get__(self, rule: object, owner: type) -> object:
        if rule is None:
            return self
        call = self._call()
        if self not in call.memories:
            boids, (*axes, known) = call.state.boids, self._columns(call)
            values = [np.where(boids.column(known) == 1, boids.column(name), np.float32(self.initial)) for name in axes]
            call.memories[self] = np.column_stack(values) if self.vector else values[0]
        return call.memories[self]

    def __set__(self, rule: object, value: object) -> None:
        self._call().memories[self] = value

    def stored(self, call: _Call) -> dict[str, Scalars]:
        """The extra columns that keep what the rule has left in it."""
        count, dimensions = call.state.boids.position.shape
        values, what = call.memories[self], f"The memory {self.attribute} of the rule {call.name}"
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
    """In a rule's class: a number with a slider, which is set, swept, rewound and saved as `rule_name.attribute`.

    It is whole if all three numbers are integers, and a switch if the default is True or False.
    """
    if not all(isinstance(each, numbers.Real) and abs(float(each)) <= 1e12 for each in (default, low, high)):
        raise InputError(f"game.setting needs three numbers (default, low, high), not {brief((default, low, high))}.")
    whole = all(isinstance(each, numbers.Integral) for each in (default, low, high))
    kind = "switch" if isinstance(default, bool) else "whole" if whole else "number"
    return _Setting(RuleSetting(float(default), float(default), float(low), float(high), kind, str(help)))


def memory(initial: float = 0.0, vector: bool = False) -> Any:
    """In a rule's class: a number for each boid, or a vector, that lasts from tick to tick, rewinds and is saved.

    `apply` reads it as an array, and changes it in place or by assignment. A new boid starts with `initial`.
    """
    if not isinstance(initial, numbers.Real) or not abs(float(initial)) <= 1e30:
        raise InputError(f"game.memory needs a finite number to start from, not {brief(initial)}.")
    return _Memory(float(initial), vector)


def settings_of(rule: Rule) -> dict[str, RuleSetting]:
    return {each.name: each.on(rule) for each in _declared(rule, _Setting)}


def name_for(rule: Rule, taken: Iterable[str]) -> str:
    """The name under which a user's rule is tuned and saved: `SeekCentre` is `seek_centre`, then `seek_centre_2`."""
    stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type(rule).__name__).lower()
    used = {*taken, *RESERVED_NAMES}
    return next(name for k in range(1, len(used) + 2) if (name := stem if k == 1 else f"{stem}_{k}") not in used)


def names_for(rules: Iterable[Rule]) -> list[str]:
    """The names that these get when they are added to a new world, in order."""
    names: list[str] = []
    for rule in rules:
        names.append(name_for(rule, names))
    return names


def refuse_changes_to(state: State) -> None:
    """Raise `InputError` if a rule is at work on this state."""
    if (call := _call.get()) and call.state is state:
        raise InputError(f"{CHANGES_NOTHING} The rule {call.name} tried to.")


def call(name: str, rule: Rule, state: State, perception: Perception) -> tuple[Vectors, dict[str, Scalars]]:
    """The rule's vectors, and the columns that it wants remembered. Its errors pass through, for `failure_of`."""
    token = _call.set(this := _Call(name, state))
    try:
        entropy = state.rng.seed, state.tick, zlib.crc32(name.encode())
        answer = rule.apply(Boids(lambda: state), dataclasses.replace(perception, _entropy=entropy))
        vectors = _checked(f"The rule {name}", "return", answer, state.boids.position.shape, LONGEST)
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
    """What to tell the author, if this error came from a user's rule."""
    failure: Failure | None = getattr(error, "flockyard_failure", None)
    return failure


def _blamed(error: Exception, name: str, rule: Rule) -> Exception:
    """The error keeps its type, for a script that expects it, and notes the last line reached in the rule's file."""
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
    """A user's numbers, or an `InputError` before they can do any harm."""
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
