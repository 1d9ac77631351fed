"""Saves and loads a whole run: its scenario, its present state, and the origin and the log that replay it."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from game.arcade import (
    challenge,  # noqa: F401 (their referees are records that a save may hold)
    score_attack,  # noqa: F401 (their referees are records that a save may hold)
)
from game.sim.base import serialise
from game.sim.base.errors import InputError, brief
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.boids.rules import Rule
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.sim.timeline import MAX_LOG, Keyframe, LogEntry
from game.storage import atomic
from game.storage.flock import checks, container
from game.storage.paths import read_bytes, shown
from game.version import __version__

SUFFIX = ".flock"
LONGEST_TRIAL = 60  # ticks replayed on loading, to see whether the rules still give the same past
PAST_IS_LOST = "The rules have changed since this was saved. The world is as you left it, but it cannot be rewound."


class Opened(NamedTuple):
    simulation: Simulation
    notice: str  # for the player; empty when all is well


@stored("Witness")
@dataclass(frozen=True)
class Checksum:
    """A moment soon after the origin, and the hash that a replay must give there."""

    tick: int
    applied: int
    hash: str


@stored("Contents", checksum="witness")
@dataclass(frozen=True)
class Contents:
    """The first record. The present state follows it, then the origin, then each entry of the log."""

    release: str
    rules_version: int
    scenario: Scenario
    rules: dict[str, str]  # the class of each user's rule, by the rule's name
    entries: int
    applied: int
    end: int
    checksum: Checksum | None


class Snapshot:
    """What a save needs, taken quickly. The run may go on while another thread writes it."""

    def __init__(self, simulation: Simulation) -> None:
        timeline = simulation.timeline
        self._scenario, self._end, self._log = simulation.scenario, timeline.end, list(timeline.log)
        self._rules = {name: type(rule).__name__ for name, rule in simulation.rules.items()}
        self._present = Keyframe(serialise.copy(simulation.state), timeline.applied, 0)
        self._origin, self._early = timeline.origin, timeline.keyframes[1:2]  # keyframes never change

    def write(self, path: Path, make_folder: bool = False, pause: Callable[[], object] = lambda: None) -> None:
        """Replace the file in one step. `pause` is called after every fraction of a millisecond of Python's work."""
        with atomic.replacing(path, make_folder) as draft, draft.open("wb") as file:
            container.write(file, self._records(pause))

    def _records(self, pause: Callable[[], object]) -> Iterator[object]:
        early = next((each for each in (*self._early, self._present) if self._is_early(each)), None)
        checksum = Checksum(early.state.tick, early.applied, serialise.digest(early.state)) if early else None
        applied, log = self._present.applied, self._log
        contents = Contents(
            __version__, self._origin.rules_version, self._scenario, self._rules, len(log), applied, self._end, checksum
        )
        for record in (contents, self._present.state, self._origin):
            pause()
            yield record
        for number, entry in enumerate(log):
            if number % 8 == 0:
                pause()
            yield entry

    def _is_early(self, keyframe: Keyframe) -> bool:
        return keyframe.state.tick - self._origin.tick <= LONGEST_TRIAL


def save(simulation: Simulation, path: Path, make_folder: bool = False) -> None:
    Snapshot(simulation).write(path, make_folder)


def is_save(path: Path) -> bool:
    """Whether a file is meant to be a save, going by its name or else by how it begins."""
    with contextlib.suppress(OSError):
        if path.suffix.lower() != SUFFIX and path.is_file():
            with path.open("rb") as file:
                return file.read(len(container.MAGIC)) == container.MAGIC
    return path.suffix.lower() == SUFFIX


def load(path: Path, rules: Sequence[Rule] = ()) -> Opened:
    """Take up a saved run, given the users' rules that it had. If its past no longer replays, it begins there."""
    content = read_bytes(path, container.MAX_BYTES, "a save")
    try:
        return _open(container.Reader(content), rules)
    except InputError as error:
        raise InputError(f"{shown(path)}: {error}") from error


def _open(reader: container.Reader, given: Sequence[Rule]) -> Opened:
    contents, present = reader.read(Contents), reader.read(State)
    checks.check_state(present, contents.scenario, contents.rules)
    if contents.rules_version <= RULES_VERSION:
        origin = reader.read(State)
        checks.check_state(origin, contents.scenario, contents.rules)
        checks.require(0 <= contents.entries <= MAX_LOG, "the length of the log")
        log = [reader.read(LogEntry) for _ in range(contents.entries)]
        checks.check_past(origin, log, contents.applied, present, contents.end)
        simulation = Simulation(contents.scenario, origin=origin)
        needed = {*present.custom_weights, *origin.custom_weights, *checks.rules_added(log, contents.rules)}
        simulation.rules = _matched(contents.rules, needed, given)
        if _still_replays(simulation, log, contents):
            simulation.resume(log, present, contents.applied, contents.end)
            return Opened(simulation, "")
    present.rules_version = min(present.rules_version, RULES_VERSION)  # it plays on under the newest known here
    simulation = Simulation(contents.scenario, origin=present)
    simulation.rules = _matched(contents.rules, set(present.custom_weights), given)
    return Opened(simulation, PAST_IS_LOST)


def _matched(classes: dict[str, str], needed: set[str], given: Sequence[Rule]) -> dict[str, Rule]:
    """Pair each name with a rule of its class. Rules of one class are taken in the order that they were added."""
    spare, rules = list(given), {}
    for name in filter(needed.__contains__, classes):
        place = next((k for k, rule in enumerate(spare) if type(rule).__name__ == classes[name]), None)
        if place is None:
            raise InputError(
                f"It needs the rule {brief(classes[name])} (tuned as {brief(name)}), which was added from Python. "
                "Open it with game.load(path, rules=[...]), giving an instance for each time that it was added."
            )
        rules[name] = spare.pop(place)
    return rules


def _still_replays(simulation: Simulation, log: list[LogEntry], contents: Contents) -> bool:
    """Run a simulation that is at its origin up to the witness, and see whether it arrives at the same state."""
    checksum, start = contents.checksum, simulation.tick
    if checksum is None:
        return True
    in_reach = start <= checksum.tick <= min(start + LONGEST_TRIAL, contents.end) and 0 <= checksum.applied <= len(log)
    checks.require(in_reach, "the moment that checks its past")
    simulation.resume(log[: checksum.applied], simulation.state, 0, checksum.tick)
    try:
        simulation.seek(checksum.tick)
    except InputError:
        return False
    return simulation.state_hash() == checksum.hash
