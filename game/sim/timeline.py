"""A run's past: the log of commands, and keyframes (copies of the state) to replay it from, in limited memory."""

import bisect
import copy
from dataclasses import dataclass, replace
from typing import Self

from game.sim.base import serialise
from game.sim.base.serialise import stored
from game.sim.editing.commands import Command
from game.sim.model.state import State

KEYFRAME_BUDGET = 160 * 2**20  # bytes; past this, every second keyframe is dropped and their spacing doubles
MAX_LOG = 100_000  # commands, of under 800 bytes each; past this the oldest part of the run is forgotten
FIRST_SPACING = 30  # ticks between keyframes, at the start of a run


@stored("Entry")
@dataclass(frozen=True)
class LogEntry:
    tick: int
    gesture: int  # the commands of one drag share a number
    command: Command


@dataclass(frozen=True)
class Keyframe:
    state: State  # never changed; replays start from a copy
    applied: int  # how many entries of the log it includes
    nbytes: int


class Timeline:
    """The log and the keyframes, both in order. The first keyframe is the origin: nothing earlier can be reached."""

    def __init__(self, origin: State) -> None:
        self.log: list[LogEntry] = []
        self.keyframes: list[Keyframe] = []
        self.applied = 0  # how many entries of the log the present state includes; the rest are in its future
        self.end = origin.tick  # the furthest tick that has been reached
        self.spacing = FIRST_SPACING
        self.keep(origin)

    @property
    def origin(self) -> State:
        return self.keyframes[0].state

    @property
    def start(self) -> int:
        return self.origin.tick

    def fork(self) -> Self:
        twin = copy.copy(self)
        twin.log = list(self.log)
        twin.keyframes = list(self.keyframes)
        return twin

    def keep(self, state: State) -> None:
        """Store a keyframe of the present, unless there is one already."""
        moment = (state.tick, self.applied)
        place = bisect.bisect_left(self.keyframes, moment, key=_moment)
        if place < len(self.keyframes) and _moment(self.keyframes[place]) == moment:
            return
        new = Keyframe(state, self.applied, serialise.nbytes(state))
        kept = [*self.keyframes[:place], new, *self.keyframes[place:]]
        while sum(each.nbytes for each in kept) > KEYFRAME_BUDGET and len(kept) > 2:
            self.spacing *= 2  # the second keyframe is always kept, because a save checks its replay against it
            kept[2:] = [each for each in kept[2:] if each.state.tick % self.spacing == 0]
        # Copying a large world takes longer than a frame, so copy it only now that the keyframe is sure to be kept.
        self.keyframes = [each for each in kept if each is not new]
        if len(self.keyframes) < len(kept):
            bisect.insort(self.keyframes, replace(new, state=serialise.copy(state)), key=_moment)

    def reached(self, state: State) -> None:
        """Note that a tick has been simulated."""
        self.end = max(self.end, state.tick)
        if state.tick % self.spacing == 0:
            self.keep(state)

    def latest_before(self, tick: int, applied: int) -> Keyframe:
        return self.keyframes[bisect.bisect_right(self.keyframes, (tick, applied), key=_moment) - 1]

    def applied_by(self, tick: int) -> int:
        """How many entries were made up to and during this tick."""
        return bisect.bisect_right(self.log, tick, key=lambda entry: entry.tick)

    def drop_future(self, tick: int) -> None:
        self._cut(tick, self.applied)

    def is_ahead(self, entry: LogEntry) -> bool:
        """Whether this very entry lies in the future."""
        return any(each is entry for each in self.log[self.applied :])

    def cut_before(self, entry: LogEntry) -> None:
        """Drop an entry that lies in the future, and everything after it."""
        self._cut(entry.tick, next(place for place, each in enumerate(self.log) if each is entry))

    def _cut(self, tick: int, entries: int) -> None:
        del self.log[entries:]
        del self.keyframes[bisect.bisect_right(self.keyframes, (tick, entries), key=_moment) :]
        self.end = tick

    def append(self, entry: LogEntry, state: State) -> None:
        """Log a command that has just been applied to `state`. After a rewind, this discards the old future."""
        self.drop_future(entry.tick)
        self.log.append(entry)
        self.applied += 1
        if len(self.log) > MAX_LOG:
            self._forget_oldest(state)

    def _forget_oldest(self, state: State) -> None:
        """Move the origin up to a keyframe that is at least a quarter of the way through the log."""
        later = [each for each in self.keyframes if each.applied >= MAX_LOG // 4]
        later = later or [Keyframe(serialise.copy(state), self.applied, serialise.nbytes(state))]
        forgotten = later[0].applied
        self.keyframes = [Keyframe(each.state, each.applied - forgotten, each.nbytes) for each in later]
        del self.log[:forgotten]
        self.applied -= forgotten


def _moment(keyframe: Keyframe) -> tuple[int, int]:
    return keyframe.state.tick, keyframe.applied
