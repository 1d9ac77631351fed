"""`GameMode`, the part of a game scene that differs from one game to another."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame

from game.arcade.replay import Replay
from game.editing.tools import Tool, Workspace
from game.render.hud import Hud
from game.render.view import Marker
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.rewards import outfit_of
from game.scenes.common.counters import digits_of
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.entities import Entity
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.storage.trophies import Trophies
from game.ui import Action, Control, Dialog, Interface, Playback, Pointer, Tab


@dataclass(frozen=True)
class GameContext:
    """The parts of the scene that a mode may use. A mode never sees the scene itself."""

    workspace: Workspace
    ui: Interface
    playback: Playback
    effects: GameEffects
    go: Callable[[Scene | Exit], None]  # leaves for another scene
    restart: Callable[[], None]  # begins another attempt at once
    reset_steering: Callable[[], None]  # ignores the mouse until the player moves it again
    is_counting_down: Callable[[], bool]
    ghosts: Callable[[], Sequence[Entity]]  # the entities that the chosen tool is about to place


class GameMode(ABC):
    """How one kind of game starts, what it shows, and how it ends.

    The rules are not here. They are in the simulation's referee, so that a replay needs no scene.

    `start` makes the first run, under a version of the rules if one is given. With a `replay`, the player only watches.
    `back` is where Quit leads.
    """

    countdown_beat = TICKS_PER_SECOND // 2  # ticks for each number of the countdown
    ends_with_banner = False  # the last card is a banner with the world below it, and not a modal dialog
    hides_fallen_pilot = False  # once the game is over, the pilot's boid is not drawn
    is_shared = False  # by several players, so that the mode marks the pilots itself
    starts_paused = False

    context: GameContext  # set by `enter`

    def __init__(self, start: Callable[..., Simulation], replay: Replay | None, back: Scene | Exit) -> None:
        self._start = start
        self.replay = replay
        self.back = back

    @property
    def workspace(self) -> Workspace:
        return self.context.workspace

    @property
    def simulation(self) -> Simulation:
        return self.workspace.simulation

    @property
    def state(self) -> State:
        return self.workspace.state

    @property
    def ui(self) -> Interface:
        return self.context.ui

    # Starting and leaving. Only `first_run` and `tools` may be called before `enter`.

    def first_run(self) -> Simulation:
        """The run that the scene opens with. For a replay, that is the recorded game at its first tick."""
        return self.replay.cue(self._start) if self.replay else self._start()

    def tools(self, workspace: Workspace) -> Sequence[Tool]:
        """The mouse tools that the player has."""
        return ()

    def enter(self, context: GameContext) -> None:
        """Called when the scene is about to be shown."""
        self.context = context

    def wear_rewards(self, *species: str) -> None:
        """Draw the species with these names in the rewards that the player has chosen."""
        self.workspace.view.outfit = outfit_of(self.load_trophies().worn(), species)

    def load_trophies(self) -> Trophies:
        """Read the player's trophies, and tell the player if the file was damaged."""
        trophies = Trophies.load()
        if trophies.notice:
            self.ui.toast(trophies.notice, bad=True)
        return trophies

    @abstractmethod
    def next_attempt(self) -> Simulation:
        """The run that Retry begins."""

    def quit(self) -> None:
        """Go back to the scene that the player came from."""
        self.context.go(self.back)

    def leave(self) -> None:  # noqa: B027
        """Called when the scene is being replaced, or the window is closing."""

    # Playing.

    def question(self, on_escape: Action) -> Dialog | None:
        """A card that the player must answer before the next tick, if there is one."""
        return None

    @abstractmethod
    def step(self) -> None:
        """Step the workspace by one tick, and start the effects and sounds for what happened in it."""

    def after_tick(self) -> None:  # noqa: B027
        """Called at the end of each tick of the scene, also during a countdown and after the game is over."""

    def update(self) -> None:  # noqa: B027
        """Called once a frame, paused or not."""

    def point(self, pointer: Pointer) -> bool:
        """See a mouse gesture before the tools and the pilot do. Return True to keep it from them."""
        return False

    # Ending.

    @abstractmethod
    def is_over(self) -> bool:
        """Whether the run has ended, in a win or a loss."""

    @abstractmethod
    def record_result(self) -> bool:
        """Save the stars or the score of the run that has just ended. Return True if it counts as a win."""

    @abstractmethod
    def ending(self) -> Dialog:
        """The card that is shown after the run has ended."""

    def recap(self) -> Sequence[Control]:
        """The rows that tell of the run so far, for the pause card."""
        return ()

    # Controls.

    def things_to_try(self) -> list[str]:
        """The ideas with which Help opens while the game is being played."""
        return []

    def title(self) -> str:
        """The name in the top bar."""
        return self.simulation.scenario.title or "Untitled"

    @abstractmethod
    def counters(self) -> Sequence[Control]:
        """The figures in the top bar."""

    @abstractmethod
    def buttons(self) -> Sequence[Control]:
        """The buttons in the top bar, to the left of the time controls."""

    def tabs(self) -> Sequence[Tab]:
        """The pages of the side panel."""
        return []

    def actions(self) -> dict[str, Action]:
        """The mode's own hotkeys, by their names in the key table."""
        return {}

    def layout_key(self) -> object:
        """A value that changes whenever the controls or the actions have to be made again."""
        return digits_of(self.workspace)

    def extend_hint(self, hint: str) -> str:
        """The hint for the bottom bar, with anything that this mode adds to it."""
        return hint

    # Drawing.

    @abstractmethod
    def markers(self) -> Sequence[Marker]:
        """The places to point out in the world."""

    def entrances(self) -> Sequence[Marker]:
        """Every place where hunters can come in. They are not drawn, but the gauges keep clear of them."""
        return ()

    def draw_over_world(self, view: pygame.Surface, blend: float) -> None:  # noqa: B027
        """Draw the mode's own things in the world. They shake with it."""

    @abstractmethod
    def draw_hud(self, hud: Hud) -> None:
        """Draw the advice and the gauges. They do not shake."""
