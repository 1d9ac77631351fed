"""A running world: its state, its past, and the only ways to change it."""

import contextlib
import copy
import dataclasses
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from game.sim.base import serialise
from game.sim.base.errors import InputError, brief
from game.sim.boids.custom.call import refuse_changes_to
from game.sim.boids.custom.layer import layers_of, missing_layers
from game.sim.boids.custom.names import name_for
from game.sim.boids.custom.settings import are_alike, settings_of
from game.sim.boids.rules import Rule
from game.sim.build import scenario_of
from game.sim.editing import later_edits, releases
from game.sim.editing.commands import Command, Place, Remove, Set
from game.sim.editing.differences import differ
from game.sim.editing.rule_commands import AddRule, RemoveRule
from game.sim.model.build import Build
from game.sim.model.layer import Layer, check_layers
from game.sim.model.state import State
from game.sim.neighbours.fast_sums import NeighbourPass
from game.sim.neighbours.sense import Sensed, find_neighbours, needs_neighbours, sense
from game.sim.scenario import Scenario
from game.sim.tick import advance
from game.sim.timeline import LogEntry, Timeline

Seek = Generator[float, None, None]
MIN_BOIDS_TO_PREFETCH = 2000  # with fewer, the neighbour pass is too short to be worth starting early


@dataclass(eq=False)
class Lineage:
    """The identity of a world. All its runs share one `Lineage`, through resets and undo."""

    edits: int = 0  # how many times a player has changed the world


class Simulation:
    """One run of a world. A seek replaces `state`, so read it from here each time, and do not keep it.

    A tick or a command happens completely or not at all. If one is interrupted, as by Ctrl+C, the half-changed state is
    never handed out: the next read of `state` replays the run up to the moment before the interruption.
    """

    def __init__(self, scenario: Scenario, seed: int = 0, origin: State | None = None) -> None:
        self.scenario = scenario  # that it began from
        self.lineage = Lineage()
        self._state = origin or scenario.start(seed)
        self.timeline = Timeline(self._state)
        self.rules: dict[str, Rule] = {}  # users' rules, by name
        self.replaced_rules: dict[tuple[str, int], Rule] = {}  # by name and edition, for replaying the past
        self.revision = 0  # rises whenever the state changes in any way
        self._neighbours: NeighbourPass | None = None  # the neighbour pass of the present state, once it is made
        # While the state is being changed: the tick and the position in the log to go back to if that is interrupted.
        self._writing_since: tuple[int, int] | None = None
        self._build_at_end: Build | None = None  # as the last command of the log left it, if that is known
        self._holding: int | None = None  # the id of the force that the player is holding

    @property
    def state(self) -> State:
        if self._writing_since is not None:
            for _ in self._go_to(*self._writing_since):
                pass
        return self._state

    @property
    def seed(self) -> int:
        return self.state.rng.seed

    @property
    def tick(self) -> int:
        return self.state.tick

    @property
    def has_future(self) -> bool:
        """Whether the run has been rewound, so that a new command would replace what came after this tick."""
        return self.tick < self.timeline.end or self.timeline.applied < len(self.timeline.log)

    def state_hash(self) -> str:
        return serialise.digest(self.state)

    @property
    def latest_build(self) -> Build:
        """What the player has made. It includes the edits that lie in the future of a rewound run."""
        state = self.state
        if self.timeline.applied == len(self.timeline.log):
            return Build.of(state)
        if self._build_at_end is None:
            self._build_at_end = later_edits.build_after(state, self._later_commands(), self.scenario.growth)
        return self._build_at_end

    @property
    def has_later_edits(self) -> bool:
        """Whether a new command would drop something that was built, unless `catch_up` comes first.

        A level is left out: to rewind one is to try again, with the tools that were spent later back in hand.
        """
        state = self.state
        if state.referee is not None or self.timeline.applied == len(self.timeline.log):
            return False
        now = Build.of(state)
        latest = self.latest_build
        return differ(now, latest) or now.custom_weights.keys() != latest.custom_weights.keys()

    def catch_up(self) -> bool:
        """Make the edits of the future now, which starts a new future. Return False if there were none."""
        if not self.has_later_edits:
            return False
        later_edits.bring_along(self.state, self._later_commands(), self.latest_build, self.scenario.growth, self.do)
        return True

    def cut_future_before(self, entry: LogEntry) -> None:
        """End the timeline just before an entry of the log that has not been reached yet."""
        self.timeline.cut_before(entry)
        self._build_at_end = None
        self.revision += 1

    def without_future(self) -> "Simulation":
        """A twin that ends at the present tick, as if nothing had been done later."""
        twin = self.fork()
        twin.timeline.drop_future(twin.tick)
        return twin

    def build(self) -> Scenario:
        """The `latest_build`, as the scenario that starts it afresh."""
        return scenario_of(self.latest_build, self.scenario, self.state.space)

    def restarted(self, seed: int | None = None, scenario: Scenario | None = None) -> "Simulation":
        """A new run of the latest build, or of another world. It has the same users' rules, and `RULES_VERSION`."""
        lineage = Lineage() if scenario else self.lineage
        scenario = scenario or self.build()
        build = self.latest_build
        for name in build.custom_weights:
            layers = (*scenario.layers, *missing_layers(self.rules[name], scenario.layers))
            with contextlib.suppress(InputError):  # if there is no room for its layers, the rule says so when it runs
                check_layers(layers, scenario.species, scenario.dimensions)
                scenario = dataclasses.replace(scenario, layers=layers)
        origin = scenario.start(self.seed if seed is None else seed)
        count = len(scenario.species)
        origin.custom_weights = {name: (*row, *[1.0] * count)[:count] for name, row in build.custom_weights.items()}
        origin.rule_settings = dict(build.rule_settings)
        fresh = Simulation(scenario, origin=origin)
        fresh.rules = self.rules
        fresh.lineage = lineage
        return fresh

    def fork(self) -> "Simulation":
        """An independent copy of the run. The two share the keyframes made so far, which never change."""
        state = serialise.copy(self.state)
        twin = copy.copy(self)
        twin.timeline = self.timeline.fork()
        twin._set_state(state, self.timeline.applied)
        return twin

    def neighbours(self) -> NeighbourPass:
        """The neighbour pass of the present state. The next tick reuses it, so asking for it costs little."""
        state = self.state
        self._neighbours = self._neighbours or find_neighbours(state)
        return self._neighbours

    def sensed(self) -> Sensed:
        return sense(self.state, self.neighbours())

    def prefetch_neighbours(self) -> None:
        """Let idle cores start the next tick's neighbour pass, as while a frame is drawn. No result changes."""
        if self._neighbours is None and len(self.state.boids) >= MIN_BOIDS_TO_PREFETCH and needs_neighbours(self.state):
            self.neighbours().begin()

    def step(self, ticks: int = 1) -> None:
        """Advance by some ticks. After a seek back, this also replays the commands that were given the first time."""
        refuse_changes_to(self.state)
        self._replay(self.timeline.applied_by(self.tick))  # in case the last step was interrupted before its commands
        for _ in range(ticks):
            if not self.has_future:
                self._remove_abandoned_forces()
            self._advance()
            self._replay(self.timeline.applied_by(self.tick))

    def do(self, command: Command, same_gesture: bool = False) -> LogEntry:
        """Carry out a command and log it. With `same_gesture` it is part of the same gesture as the command before.

        If the run is rewound, this drops its future, with everything that was built there. See `catch_up`.
        """
        refuse_changes_to(self.state)
        entry = self._apply_and_log(command, same_gesture)
        if isinstance(command, Place) and self._state.next_entity - 1 in self._state.held:
            self._holding = self._state.next_entity - 1
        self._remove_abandoned_forces()
        return entry

    def add_rule(self, rule: Rule, weights: Sequence[float]) -> str:
        """Add a user's rule with a weight for each species, and return its name."""
        name = name_for(rule, self.state.custom_weights)
        self._install(name, rule, tuple(weights))
        return name

    def replace_rule(self, name: str, rule: Rule) -> None:
        """Use other code for a rule from now on. Its weights, its settings and what it remembers stay.

        If the new code gives one of its layers another value for a setting, the layer takes it.
        """
        before = layers_of(self.rules_now()[name])
        self._install(name, rule, self.state.custom_weights[name])
        for layer, settings in layers_of(rule).items():
            for key, value in settings.items():
                if layer in before and before[layer].get(key) != value:
                    self.do(Set(f"{layer}.{key}", Layer.declared()[key].check(value)), same_gesture=True)

    def remove_rule(self, name: str) -> None:
        self.do(RemoveRule(name))

    def rules_now(self) -> dict[str, Rule]:
        """Users' rules, each with the code that it had at the present tick."""
        editions = self.state.rule_editions
        return {name: self.replaced_rules.get((name, editions.get(name, 0)), rule) for name, rule in self.rules.items()}

    def seek(self, tick: int) -> None:
        """Go to any tick of the timeline. The state then includes all the commands given during that tick."""
        for _ in self.seeking(tick):
            pass

    def seeking(self, tick: int) -> Seek:
        """Do a `seek` one tick at a time, yielding the share done. Closing the generator early undoes the seek."""
        refuse_changes_to(self.state)
        first, last = self.timeline.start, self.timeline.end
        if isinstance(tick, bool) or not isinstance(tick, int | np.integer) or not first <= tick <= last:
            raise InputError(f"The tick to go to must be a whole number from {first} to {last}, not {brief(tick)}.")
        return self._go_to(int(tick), self.timeline.applied_by(tick))

    def resume(self, log: Sequence[LogEntry], present: State, applied: int, end: int) -> None:
        """Continue a saved run. This simulation must have been made with that run's first state as its `origin`."""
        self.timeline.log = list(log)
        self.timeline.end = end
        self._build_at_end = None
        self._set_state(present, applied)
        self.timeline.keep(present)

    def _install(self, name: str, rule: Rule, weights: tuple[float, ...]) -> None:
        before = self.rules, self.replaced_rules
        edition = sum(each == name for each, _ in self.replaced_rules)
        # A rule that was removed and comes back unchanged needs no new edition, so a save can still replay its past.
        comes_back = name in self.rules and name not in self.state.custom_weights and not edition
        if name in self.rules and not (comes_back and are_alike(rule, self.rules[name])):
            self.replaced_rules = {**self.replaced_rules, (name, edition): self.rules[name]}
            edition = edition + 1
        self.rules = {**self.rules, name: rule}
        try:
            self.do(AddRule(name, weights, settings_of(rule), edition, missing_layers(rule, self.state.layers)))
        except InputError:
            self.rules, self.replaced_rules = before
            raise

    def _later_commands(self) -> list[Command]:
        return [entry.command for entry in self.timeline.log[self.timeline.applied :]]

    def _remove_abandoned_forces(self) -> None:
        """Remove the held forces that the player is no longer holding, as after a rewind into the middle of a hold."""
        for id in self._state.held:
            if id != self._holding:
                self._apply_and_log(Remove(id), same_gesture=True)

    def _begin_writing(self) -> None:
        self._writing_since = self._state.tick, self.timeline.applied
        self._neighbours = None
        self.revision += 1

    def _advance(self) -> None:
        advance(self._state, self.rules_now(), self._neighbours, self._begin_writing)
        self.timeline.reached(self._state)
        self._writing_since = None

    def _replay(self, applied: int) -> None:
        """Apply the logged commands of this tick, until the state includes `applied` entries."""
        timeline = self.timeline
        while timeline.applied < applied and timeline.log[timeline.applied].tick <= self._state.tick:
            self._apply(timeline.log[timeline.applied].command)
            timeline.applied += 1
            self._writing_since = None

    def _apply_and_log(self, command: Command, same_gesture: bool) -> LogEntry:
        state = self._state
        timeline = self.timeline
        self._apply(command)
        last = timeline.log[timeline.applied - 1].gesture if timeline.applied else 0
        entry = LogEntry(state.tick, last if same_gesture else last + 1, command)
        timeline.append(entry, state)
        self._build_at_end = Build.of(state)
        self._writing_since = None
        return entry

    def _apply(self, command: Command) -> None:
        """Apply a command. The caller must clear `_writing_since` once the log agrees with the state."""
        state = self._state
        referee = self._state.referee
        if isinstance(command, AddRule) and command.name not in self.rules:
            raise InputError(f"The rule {brief(command.name)} is missing.")
        if referee is not None:
            referee.permit(state, command)
        boids_before = state.boids
        self._begin_writing()
        try:
            command.apply(state)
        except InputError:  # a command that refuses has changed nothing
            self._writing_since = None
            raise
        if releases.is_kept(command, state.tick):
            state.releases += releases.releases_of(command, state, boids_before, self.scenario.growth)
        if referee is not None:
            referee.record(state, command)

    def _go_to(self, tick: int, applied: int) -> Seek:
        """Replay to a tick and a position in the log: from a keyframe, or from the present if that is nearer."""
        timeline = self.timeline
        interrupted_at = self._writing_since
        keyframe = timeline.latest_before(tick, applied)
        present = (self._state, timeline.applied)
        here = self._state.tick, timeline.applied
        on_the_way = not interrupted_at and (keyframe.state.tick, keyframe.applied) <= here <= (tick, applied)
        with contextlib.ExitStack() as if_cut_short:
            if_cut_short.callback(self._set_state, *present, interrupted_at)
            state, done = present if on_the_way else (keyframe.state, keyframe.applied)
            self._set_state(serialise.copy(state), done)
            self._replay(applied)
            while self._state.tick < tick:
                yield (self._state.tick - state.tick) / (tick - state.tick)
                self._advance()
                self._replay(applied)
            if_cut_short.pop_all()

    def _set_state(self, state: State, applied: int, writing_since: tuple[int, int] | None = None) -> None:
        self._neighbours = self._holding = None
        self.revision += 1
        self._state = state
        self.timeline.applied = applied
        self._writing_since = writing_since
