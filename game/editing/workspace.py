"""What tools and panels work on: a run, the view of it and its undo list. The selection and the rest are its parts."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Protocol

from game.editing.locator import Locator
from game.editing.selection import Selection
from game.editing.snapping import Snapping
from game.editing.things import Things
from game.editing.wiring import Wiring
from game.render.appearance import species_colour
from game.render.palette import Colour
from game.render.views import view_for
from game.sim.editing.commands import Command, EraseBoids, Press, Spawn
from game.sim.entities import Emitter
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.sim.undo import UndoList
from game.storage.preferences import Options
from game.storage.toml.entities import emitter_kinds
from game.storage.toml.kinds import KeptKinds

CAUGHT_UP = "A new future starts here. What you built later has come along."


class Observer(Protocol):
    """Keeps a record of the run as it goes, as a chart does."""

    def clear(self) -> None: ...
    def forget_lost_future(self) -> None: ...
    def note(self) -> None: ...
    def backfill(self) -> None: ...


class Workspace:
    """Every command goes through `do`, which gathers those of one gesture so that they are undone together."""

    def __init__(self, simulation: Simulation) -> None:
        self.view = view_for(simulation)
        self.edits = UndoList(simulation, self._say_caught_up)
        self.opened = simulation.fork()  # the world as it was opened, which Clear goes back to
        self.observers: list[Observer] = []
        self.on_new_run: Callable[[], object] = lambda: None  # called after `load` and `replace`
        self.is_paused: Callable[[], bool] = lambda: False
        self.notify: Callable[[str], object] = lambda text: None  # shows the player a message
        self.locator = Locator(self.view)
        self.snapping = Snapping(self.view, self.locator)
        self.things = Things(self.view, self.do, self.catch_up)
        self.wiring = Wiring(self.view, self.things, self.locator, self.catch_up)
        self.selection = Selection(self.view, self.things, self.locator)
        self._in_gesture = False

    @property
    def simulation(self) -> Simulation:
        return self.view.simulation

    @property
    def state(self) -> State:
        return self.simulation.state

    @property
    def flat(self) -> bool:
        return len(self.state.size) == 2

    @property
    def following(self) -> bool:
        """Whether the camera keeps to a boid."""
        return self.view.following is not None

    @functools.cached_property
    def kept_kinds(self) -> KeptKinds:
        return KeptKinds()

    def emitter_kinds(self) -> dict[str, Emitter]:
        """The built-in kinds, the player's and the scenario's. Where two share a name, the later of these wins."""
        return emitter_kinds([*self.kept_kinds.kinds.values(), *self.simulation.scenario.kinds])

    def colour_of(self, species: int) -> Colour:
        return species_colour(self.state.species, species, self.view.colour_blind)

    def load(self, simulation: Simulation) -> None:
        """Take up another run, with nothing to undo."""
        self.edits = UndoList(simulation, self._say_caught_up)
        self._show(simulation)
        self.on_new_run()

    def replace(self, simulation: Simulation, label: str) -> None:
        """Take up another run, as an edit that can be undone."""
        self.edits.replace(simulation, label)
        self._show(simulation)
        self.on_new_run()

    def undo(self) -> str | None:
        """Take back the last edit, and return its label. None means that there was none."""
        return self._follow_edits(self.edits.undo)

    def redo(self) -> str | None:
        return self._follow_edits(self.edits.redo)

    def _follow_edits(self, move: Callable[[], str | None]) -> str | None:
        try:
            return move()
        finally:
            if self.edits.simulation is not self.simulation:
                self._show(self.edits.simulation)

    def _show(self, simulation: Simulation) -> None:
        """Point the view at another run. The camera stays where it is, unless the world's size has changed."""
        size = self.state.size
        self.view.simulation = simulation
        self.view.following = None
        if self.state.size != size:
            self.view.fit()
        self.selection.select()
        for observer in self.observers:
            observer.clear()

    def step(self) -> None:
        """Play one tick."""
        for observer in self.observers:
            observer.forget_lost_future()
        self.simulation.step()
        for observer in self.observers:
            observer.note()

    def update(self, seconds: float, options: Options, scale: float) -> None:
        """Call this once a frame. It moves the camera, and keeps the selection and the observers up to date."""
        view = self.view
        view.calm = options.calm
        view.colour_blind = options.colour_blind
        view.scale = scale
        view.update(seconds)
        self.selection.forget_what_is_gone()
        for observer in self.observers:
            observer.forget_lost_future()
            observer.backfill()
        self.simulation.prefetch_neighbours()

    def gesture(self, begins: bool) -> None:
        """Mark the start or the end of a gesture. The commands in between are undone together."""
        self._in_gesture = begins
        self.edits.end_step()

    def do(self, command: Command, same_gesture: bool = False) -> None:
        """Carry out and log a command. With `same_gesture` the log shows it as one with the command before."""
        if isinstance(command, Spawn | EraseBoids) and self._belongs_to_build(command):
            command = dataclasses.replace(command, kept=True)
        self.edits.do(command, same_gesture)
        if not self._in_gesture:
            self.edits.end_step()

    def press_button(self, id: int) -> None:
        """Press a button, unless it has been removed. A press is logged, but it is no edit, and cannot be undone.

        In a rewound run it starts a new future, as any command does. Then Undo brings the old future back.
        """
        if id not in self.simulation.latest_build.entities:
            return
        if self.simulation.has_future:
            self.do(Press(id))
        else:
            self.simulation.do(Press(id))

    def catch_up(self) -> None:
        """If the run is rewound, bring along what was built later. `do` does this by itself.

        Call it before an edit that depends on the latest build in some other way, such as on the next free id.
        """
        self.edits.catch_up()

    def _say_caught_up(self) -> None:
        self.notify(CAUGHT_UP)

    def _belongs_to_build(self, command: Spawn | EraseBoids) -> bool:
        """Whether Reset should repeat this, although the run has begun.

        It does for a flock that is released while paused, and for erasing boids of such a flock in the same pause.
        """
        state = self.state
        if not (self.is_paused() and state.tick and state.referee is None):
            return False
        if isinstance(command, Spawn):
            return True
        timeline = self.simulation.timeline
        this_tick = (entry.command for entry in timeline.log[timeline.applied_by(state.tick - 1) : timeline.applied])
        has_not_moved = ~state.boids.step.any(axis=1)
        in_reach = state.space.distances(command.position, state.boids.position) <= command.radius
        released_in_this_pause = any(isinstance(each, Spawn) and each.kept for each in this_tick)
        return released_in_this_pause and bool((has_not_moved & in_reach).any())
