"""Saves and loads a whole run.

A save holds the scenario, the present state, the origin (the earliest state that the run can be rewound to) and the log
of commands. Replaying the log from the origin gives every state in between. On loading, a short replay is compared with
a stored hash. If they differ, the world opens at its present state, without its past.
"""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from game.arcade import (
    challenge,  # noqa: F401 (registers the referees that a save may hold)
    score_attack,  # noqa: F401 (registers the referees that a save may hold)
)
from game.sim.base import serialise
from game.sim.base.errors import InputError, brief
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.boids.rules import Rule
from game.sim.editing import (
    later_edits,
    releases,
)
from game.sim.editing.commands import Command
from game.sim.editing.rule_commands import AddRule, RemoveRule
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.sim.timeline import MAX_LOG, Keyframe, LogEntry
from game.storage import atomic
from game.storage.flock import checks, container
from game.storage.paths import read_bytes, shown
from game.version import __version__

SUFFIX = ".flock"
MAX_CHECKED_TICKS = 60  # ticks replayed on loading, to see whether the rules still give the same past
WITHOUT_RULES = "Opened without the Python rule {}, so it cannot be rewound. Its file is left as it is."
NO_PAST = "A rule was replaced by another during this run, so the save holds this moment and not its past."
PAST_IS_LOST = "The rules have changed since this was saved. The world is as you left it, but it cannot be rewound."


class Opened(NamedTuple):
    simulation: Simulation
    notice: str  # a message for the player; empty when all is well


@stored("Witness")
@dataclass(frozen=True)
class Checksum:
    """A moment soon after the origin, and the hash that a replay must give there."""

    tick: int
    applied: int  # how many entries of the log had been applied by then
    hash: str


@stored("Contents", checksum="witness")
@dataclass(frozen=True)
class Contents:
    """A save's first record. The present state follows it, then the origin, then each entry of the log."""

    release: str
    rules_version: int
    scenario: Scenario
    rules: dict[str, str]  # the class of each user's rule, by the rule's name
    entries: int  # the length of the log
    applied: int  # how many of its entries had been applied in the present state
    end: int  # the last tick of the timeline, which is after the present if the run was rewound
    checksum: Checksum | None


def keeps_past(simulation: Simulation) -> bool:
    """Whether a save of this simulation would include its past.

    It would not if a user's rule has been reloaded: the replay needs the rule's earlier code, which a save cannot hold.
    """
    timeline = simulation.timeline
    same_code = timeline.origin.rule_editions == simulation.state.rule_editions
    return same_code and not any(map(_replaces_rule, timeline.log))


class Snapshot:
    """A quick copy of all that a save needs, so that the run can go on while another thread writes the file."""

    def __init__(self, simulation: Simulation) -> None:
        if not keeps_past(simulation) and simulation.has_later_edits:  # they would be lost with the log
            simulation = simulation.fork()
            simulation.catch_up()
        timeline = simulation.timeline
        self._scenario = simulation.scenario
        self._end = timeline.end
        self._log = list(timeline.log)
        self._rules = {name: type(rule).__name__ for name, rule in simulation.rules.items()}
        self._present = Keyframe(serialise.copy(simulation.state), timeline.applied, 0)
        self._origin = timeline.origin
        self._early = timeline.keyframes[1:2]  # keyframes never change, so they need no copy
        if not keeps_past(simulation):
            self._present = Keyframe(self._present.state, 0, 0)
            self._origin = self._present.state
            self._early = []
            self._log = []
            self._end = simulation.tick

    def write(self, path: Path, make_folder: bool = False, pause: Callable[[], object] = lambda: None) -> None:
        """Write the save atomically. `pause` is called often, so that a background thread can let the game run."""
        with atomic.replacing(path, make_folder) as temporary, temporary.open("wb") as file:
            container.write(file, self._records(pause))

    def _records(self, pause: Callable[[], object]) -> Iterator[object]:
        early = next((each for each in (*self._early, self._present) if self._is_early(each)), None)
        checksum = Checksum(early.state.tick, early.applied, serialise.digest(early.state)) if early else None
        applied = self._present.applied
        log = self._log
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
        return keyframe.state.tick - self._origin.tick <= MAX_CHECKED_TICKS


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
    """Resume a saved run. `rules` are the user's Python rules that the run had.

    If the past no longer replays, the run begins at its present state. With `missing_ok`, a save opens even if some of
    its rules are not given, but then it has no past either.
    """
    content = read_bytes(path, container.MAX_BYTES, "a save")
    try:
        return _open(container.Reader(content), rules, missing_ok)
    except InputError as error:
        raise InputError(f"{shown(path)}: {error}") from error


def _open(reader: container.Reader, given: Sequence[Rule], missing_ok: bool) -> Opened:
    contents = reader.read(Contents)
    present = reader.read(State)
    scenario = contents.scenario
    needed = set(present.custom_weights)
    notice = PAST_IS_LOST
    checks.check_state(present, scenario, contents.rules)
    if contents.rules_version <= RULES_VERSION:
        origin = reader.read(State)
        checks.check_state(origin, scenario, contents.rules)
        checks.require(0 <= contents.entries <= MAX_LOG, "the length of the log")
        log = [reader.read(LogEntry) for _ in range(contents.entries)]
        checks.check_past(origin, log, contents.applied, present, contents.end)
        if present.flocks is None:
            scenario = _upgrade_build(scenario, origin, log[: contents.applied], present)
        needed |= {*origin.custom_weights, *checks.rules_added(log, contents.rules)}
        simulation = Simulation(scenario, origin=origin)
        simulation.rules = _match_rules(contents.rules, needed, given, missing_ok)
        if needed <= simulation.rules.keys() and _still_replays(simulation, log, contents):
            simulation.resume(log, present, contents.applied, contents.end)
            return Opened(simulation, "")
        _keep_later_edits(present, [entry.command for entry in log[contents.applied :]], scenario.growth)
    # The past cannot be replayed, so the present state becomes the origin of a new timeline.
    rules = _match_rules(contents.rules, needed, given, missing_ok)
    if missing := sorted(needed - rules.keys()):
        notice = WITHOUT_RULES.format(", ".join(brief(contents.rules[name]) for name in missing))
    for name in present.custom_weights.keys() - rules.keys():
        RemoveRule(name).apply(present)
    present.rules_version = min(present.rules_version, RULES_VERSION)  # a newer release's rules are not known here
    simulation = Simulation(scenario, origin=present)
    simulation.rules = rules
    return Opened(simulation, notice)


def _keep_later_edits(present: State, later: Sequence[Command], growth: float) -> None:
    """For a run that was saved while rewound and now loses its log: make the edits of its future in the present."""
    if later and present.referee is None:
        latest = later_edits.build_after(present, later, growth)
        later_edits.bring_along(present, later, latest, growth, lambda command: command.apply(present))


def _upgrade_build(scenario: Scenario, origin: State, log: Sequence[LogEntry], present: State) -> Scenario:
    """Work out the build for a save from the first release, which did not store one.

    That release stored the scenario as it was first opened. Boids added before the first tick were only in the log.
    """
    scenario = dataclasses.replace(scenario, settings=origin.settings)
    early = (entry.command for entry in log if not entry.tick)
    origin.flocks = present.flocks = scenario.flocks
    present.releases = tuple(
        each for command in early for each in releases.releases_of(command, present, present.boids, scenario.growth)
    )
    return scenario


def _match_rules(classes: dict[str, str], needed: set[str], given: Sequence[Rule], missing_ok: bool) -> dict[str, Rule]:
    """Pair each name with a rule of its class. Rules of one class are taken in the order that they were added."""
    spare = list(given)
    rules = {}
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
    checksum = contents.checksum
    start = simulation.tick
    if checksum is None:
        return True
    in_reach = start <= checksum.tick <= min(start + MAX_CHECKED_TICKS, contents.end)
    checks.require(in_reach and 0 <= checksum.applied <= len(log), "the moment that checks its past")
    simulation.resume(log[: checksum.applied], simulation.state, 0, checksum.tick)
    try:
        simulation.seek(checksum.tick)
    except InputError:
        return False
    return simulation.state_hash() == checksum.hash
