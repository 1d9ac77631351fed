"""Saves and loads a whole run: its scenario, its present state, and the origin and the log that replay it."""

import contextlib
import dataclasses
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
from game.sim.build import release_of
from game.sim.editing import species_commands  # noqa: F401 (records that a log may hold)
from game.sim.editing.commands import AddRule, RemoveRule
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
WITHOUT_RULES = "Opened without the Python rule {}, so it cannot be rewound. Its file is left as it is."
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


def keeps_past(simulation: Simulation) -> bool:
    """Whether a save would. It cannot hold a rule's earlier code, without which the past would not replay."""
    timeline = simulation.timeline
    same_code = timeline.origin.rule_editions == simulation.state.rule_editions
    return same_code and not any(map(_replaces_rule, timeline.log))


class Snapshot:
    """What a save needs, taken quickly. The run may go on while another thread writes it."""

    def __init__(self, simulation: Simulation) -> None:
        timeline = simulation.timeline
        self._scenario, self._end, self._log = simulation.scenario, timeline.end, list(timeline.log)
        self._rules = {name: type(rule).__name__ for name, rule in simulation.rules.items()}
        self._present = Keyframe(serialise.copy(simulation.state), timeline.applied, 0)
        self._origin, self._early = timeline.origin, timeline.keyframes[1:2]  # keyframes never change
        if not keeps_past(simulation):
            self._present = Keyframe(self._present.state, 0, 0)
            self._origin, self._early, self._log, self._end = self._present.state, [], [], simulation.tick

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


def _replaces_rule(entry: LogEntry) -> bool:
    return isinstance(entry.command, AddRule) and entry.command.edition > 0


def save(simulation: Simulation, path: Path, make_folder: bool = False) -> None:
    Snapshot(simulation).write(path, make_folder)


def is_save(path: Path) -> bool:
    """Whether a file is meant to be a save, going by its name or else by how it begins."""
    with contextlib.suppress(OSError):
        if path.suffix.lower() != SUFFIX and path.is_file():
            with path.open("rb") as file:
                return file.read(len(container.MAGIC)) == container.MAGIC
    return path.suffix.lower() == SUFFIX


def load(path: Path, rules: Sequence[Rule] = (), missing_ok: bool = False) -> Opened:
    """Take up a saved run, given the users' rules that it had. If its past no longer replays, it begins there.

    With `missing_ok` it does without the rules that are not given, and so without its past.
    """
    content = read_bytes(path, container.MAX_BYTES, "a save")
    try:
        return _open(container.Reader(content), rules, missing_ok)
    except InputError as error:
        raise InputError(f"{shown(path)}: {error}") from error


def _open(reader: container.Reader, given: Sequence[Rule], missing_ok: bool) -> Opened:
    contents, present = reader.read(Contents), reader.read(State)
    scenario, needed, notice = contents.scenario, set(present.custom_weights), PAST_IS_LOST
    checks.check_state(present, scenario, contents.rules)
    if contents.rules_version <= RULES_VERSION:
        origin = reader.read(State)
        checks.check_state(origin, scenario, contents.rules)
        checks.require(0 <= contents.entries <= MAX_LOG, "the length of the log")
        log = [reader.read(LogEntry) for _ in range(contents.entries)]
        checks.check_past(origin, log, contents.applied, present, contents.end)
        if present.flocks is None:
            scenario = _add_the_build(scenario, origin, log[: contents.applied], present)
        needed |= {*origin.custom_weights, *checks.rules_added(log, contents.rules)}
        simulation = Simulation(scenario, origin=origin)
        simulation.rules = _matched(contents.rules, needed, given, missing_ok)
        if needed <= simulation.rules.keys() and _still_replays(simulation, log, contents):
            simulation.resume(log, present, contents.applied, contents.end)
            return Opened(simulation, "")
    rules = _matched(contents.rules, needed, given, missing_ok)
    if missing := sorted(needed - rules.keys()):
        notice = WITHOUT_RULES.format(", ".join(brief(contents.rules[name]) for name in missing))
    for name in present.custom_weights.keys() - rules.keys():
        RemoveRule(name).apply(present)
    present.rules_version = min(present.rules_version, RULES_VERSION)  # it plays on under the newest known here
    simulation = Simulation(scenario, origin=present)
    simulation.rules = rules
    return Opened(simulation, notice)


def _add_the_build(scenario: Scenario, origin: State, log: Sequence[LogEntry], present: State) -> Scenario:
    """The first release kept the scenario as it was first opened, and left the early boids to the log."""
    scenario = dataclasses.replace(scenario, settings=origin.settings)
    early = (release_of(entry.command, present.size, scenario.growth) for entry in log if not entry.tick)
    origin.flocks = present.flocks = scenario.flocks
    present.releases = tuple(each for each in early if each)
    return scenario


def _matched(classes: dict[str, str], needed: set[str], given: Sequence[Rule], missing_ok: bool) -> dict[str, Rule]:
    """Pair each name with a rule of its class. Rules of one class are taken in the order that they were added."""
    spare, rules = list(given), {}
    for name in filter(needed.__contains__, classes):
        place = next((k for k, rule in enumerate(spare) if type(rule).__name__ == classes[name]), None)
        if place is not None:
            rules[name] = spare.pop(place)
        elif not missing_ok:
            raise InputError(
                f"It needs the rule {brief(classes[name])} (tuned as {brief(name)}), which was added from Python. Give "
                "its file with --rule, or use game.load(path, rules=[...]) with an instance for each time it was added."
            )
    return rules


def _still_replays(simulation: Simulation, log: list[LogEntry], contents: Contents) -> bool:
    """Run a simulation that is at its origin up to the checksum, and see whether it arrives at the same state."""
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
