"""What the author of a rule is told when it fails, or when it does something that cannot be rewound."""

import traceback
import warnings
import weakref
import zlib
from dataclasses import dataclass

import numpy as np

from game.sim.base.errors import InputError
from game.sim.boids.rules import Rule
from game.sim.entities import Nest
from game.sim.model.state import State

BYTES_WATCHED_PER_TICK = 2**20  # a larger array is looked at less often, so that watching it stays cheap

_warned_of: weakref.WeakValueDictionary[int, Rule] = weakref.WeakValueDictionary()  # by id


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


def blamed(error: Exception, name: str, rule: Rule) -> Exception:
    """Note on the error the last line reached in the rule's file. It keeps its type, so a script can catch it."""
    code = getattr(rule.apply, "__code__", None)
    file, first = (code.co_filename, code.co_firstlineno) if code else (type(rule).__module__, 0)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    vars(error)["flockyard_failure"] = Failure(name, file, lines[-1] if lines else first, message)
    return error


def array_checksums(rule: Rule, tick: int) -> dict[str, int]:
    """A checksum of each ordinary array that a rule or its class holds, by the name of the attribute."""
    if id(rule) in _warned_of:
        return {}
    owners = *reversed(type(rule).__mro__), rule
    return {
        name: zlib.crc32(array.tobytes())
        for owner in owners
        for name, array in getattr(owner, "__dict__", {}).items()
        if isinstance(array, np.ndarray) and tick % (1 + array.nbytes // BYTES_WATCHED_PER_TICK) == 0
    }


def warn_of_changed_arrays(name: str, rule: Rule, before: dict[str, int], tick: int) -> None:
    """Warn, once for each rule, if one of its arrays has changed since `array_checksums` gave `before`."""
    after = array_checksums(rule, tick) if before else {}
    if changed := next((attribute for attribute in before if after.get(attribute) != before[attribute]), None):
        _warned_of[id(rule)] = rule
        message = (
            f"The rule {name} changes its array self.{changed}, which will not rewind, reset or be saved. "
            "Use game.memory for a value of each boid, game.layer for a grid, or self.record for a measure."
        )
        code = getattr(rule.apply, "__code__", None)
        warnings.warn_explicit(message, UserWarning, *((code.co_filename, code.co_firstlineno) if code else ("", 0)))


def why_nothing_is_ruled(state: State) -> str:
    """A sentence for a world that has particles but nothing for a rule to act on. Otherwise it is empty."""
    if state.emitters and not len(state.boids) and not state.family(Nest):
        return "A rule acts on boids, and this world has only particles. Add some boids, or start from 'blank'."
    return ""
