"""A running world: its state, its past, and the only ways to change it."""

import contextlib
import dataclasses
import re
from collections.abc import Generator, Iterable, Sequence

import numpy as np

from game.sim.base import serialise
from game.sim.base.errors import InputError, brief
from game.sim.boids.rules import Rule
from game.sim.editing.commands import AddRule, Command
from game.sim.model.species import Species
from game.sim.model.state import State
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.sensing.neighbours import NeighbourPass
from game.sim.sensing.sense import Sensed, find_neighbours, sense
from game.sim.tick import advance
from game.sim.timeline import LogEntry, Timeline

Seek = Generator[float, None, None]
WORTH_LOOKING_AHEAD = 2000  # boids


def name_for(rule: Rule, taken: Iterable[str]) -> str:
    """The name under which a user's rule is tuned and saved: `SeekCentre` is `seek_centre`, then `seek_centre_2`."""
    stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type(rule).__name__).lower()
    used = {*taken, *Species.declared(), *WorldSettings.declared()}
    return next(name for k in range(1, len(used) + 2) if (name := stem if k == 1 else f"{stem}_{k}") not in used)


class Simulation:
    """`state` is replaced by a seek, so read it from here each time rather than keeping it."""

    def __init__(self, scenario: Scenario, seed: int = 0, origin: State | None = None) -> None:
        self.scenario = scenario
        self.state = origin or scenario.start(seed)
        self.timeline = Timeline(self.state)
        self.rules: dict[str, Rule] = {}  # users' rules, by name
        self.revision = 0  # rises whenever the state changes in any way
        self._neighbours: NeighbourPass | None = None  # of the present state, if they have been looked for

    @property
    def seed(self) -> int:
        return self.state.rng.seed

    @property
    def tick(self) -> int:
        return self.state.tick

    def state_hash(self) -> str:
        return serialise.digest(self.state)

    def sensed(self) -> Sensed:
        """What the boids sense now. The next tick uses the same pass over their neighbours, so looking costs little."""
        self._neighbours = self._neighbours or find_neighbours(self.state)
        return sense(self.state, self._neighbours)

    def look_ahead(self) -> None:
        """Let idle cores start on what the next tick will need, as while a frame is drawn. It changes no result."""
        if self._neighbours is None and len(self.state.boids) >= WORTH_LOOKING_AHEAD:
            self._neighbours = find_neighbours(self.state)
            self._neighbours.begin()

    def _changed(self) -> None:
        self._neighbours = None
        self.revision += 1

    def step(self, ticks: int = 1) -> None:
        """Advance. After a seek back, this replays whatever was done the first time."""
        for _ in range(ticks):
            self._advance()
            self._replay(self.timeline.applied_by(self.tick))

    def _advance(self) -> None:
        advance(self.state, self.rules, self._neighbours, lambda: None)
        self._changed()
        self.timeline.reached(self.state)

    def _replay(self, applied: int) -> None:
        """Apply the logged commands of this tick, until the state includes `applied` entries."""
        timeline = self.timeline
        while timeline.applied < applied and timeline.log[timeline.applied].tick <= self.tick:
            self._apply(timeline.log[timeline.applied].command)
            timeline.applied += 1

    def _apply(self, command: Command) -> None:
        if isinstance(command, AddRule) and command.name not in self.rules:
            raise InputError(f"The rule {brief(command.name)} is missing.")
        referee = self.state.referee
        if referee is not None:
            referee.permit(self.state, command)
        command.apply(self.state)
        self._changed()
        if referee is not None:
            referee.record(self.state, command)

    def do(self, command: Command, same_gesture: bool = False) -> None:
        """Carry out and log a command. With `same_gesture` it is undone together with the one before."""
        self._apply(command)
        timeline = self.timeline
        last = timeline.log[timeline.applied - 1].gesture if timeline.applied else 0
        timeline.append(LogEntry(self.tick, last if same_gesture else last + 1, command), self.state)

    def add_rule(self, rule: Rule, weights: Sequence[float]) -> str:
        """Add a user's rule with a weight for each species, and return its name."""
        name, before = name_for(rule, self.state.custom_weights), self.rules
        self.rules = {**before, name: rule}
        try:
            self.do(AddRule(name, tuple(weights)))
        except InputError:
            self.rules = before
            raise
        return name

    def restarted(self, seed: int | None = None) -> "Simulation":
        """A new run of the scenario, with the settings and users' rules as they are tuned now."""
        scenario = dataclasses.replace(self.scenario, settings=self.state.settings, species=self.state.species)
        origin = scenario.start(self.seed if seed is None else seed)
        origin.custom_weights = dict(self.state.custom_weights)
        fresh = Simulation(self.scenario, origin=origin)
        fresh.rules = self.rules
        return fresh

    def seek(self, tick: int) -> None:
        """Go to any tick of the timeline, as it was once everything done during that tick had been done."""
        for _ in self.seeking(tick):
            pass

    def seeking(self, tick: int) -> Seek:
        """`seek` a tick at a time, yielding the share done. Closing it early puts everything back as it was."""
        first, last = self.timeline.start, self.timeline.end
        if isinstance(tick, bool) or not isinstance(tick, int | np.integer) or not first <= tick <= last:
            raise InputError(f"The tick to go to must be a whole number from {first} to {last}, not {brief(tick)}.")
        return self._travel(int(tick), self.timeline.applied_by(tick))

    def undoing(self) -> Seek:
        """Like `seeking`, back to just before the last gesture, which is then forgotten. It may have nothing to do."""
        log, applied = self.timeline.log, self.timeline.applied
        if applied:
            gesture = log[applied - 1].gesture
            while applied and log[applied - 1].gesture == gesture:
                applied -= 1
            yield from self._travel(log[applied].tick, applied)
            self.timeline.drop_future(self.tick)

    def _travel(self, tick: int, applied: int) -> Seek:
        timeline = self.timeline
        keyframe, present = timeline.latest_before(tick, applied), (self.state, timeline.applied)
        on_the_way = (keyframe.state.tick, keyframe.applied) <= (self.tick, timeline.applied) <= (tick, applied)
        with contextlib.ExitStack() as if_cut_short:
            if_cut_short.callback(self._become, *present)
            state, done = present if on_the_way else (keyframe.state, keyframe.applied)
            self._become(serialise.copy(state), done)
            self._replay(applied)
            while self.tick < tick:
                yield (self.tick - state.tick) / (tick - state.tick)
                self._advance()
                self._replay(applied)
            if_cut_short.pop_all()

    def _become(self, state: State, applied: int) -> None:
        self.state, self.timeline.applied = state, applied
        self._changed()

    def resume(self, log: Sequence[LogEntry], present: State, applied: int, end: int) -> None:
        """Take up a stored run whose origin this simulation was made with."""
        self.timeline.log, self.timeline.end = list(log), end
        self._become(present, applied)
        self.timeline.keep(present)
