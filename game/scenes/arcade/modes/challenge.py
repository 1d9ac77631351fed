"""The mode of a live challenge, in which the player acts while the clock runs: its cards, counters, hints and stars."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame

from game.arcade.budget import TuneBudget
from game.arcade.challenge import MOST_STARS, Challenge, ChallengeReferee, Verdict, players_build, referee_in
from game.arcade.goals import Grow, Herd, Meet
from game.arcade.players_build import PlayersBuild
from game.arcade.replay import Replay
from game.arcade.rewards import Reward, unlocked
from game.editing.tools import Tool, Workspace
from game.render.appearance import PREY
from game.render.hud import Hud, Popup
from game.render.palette import ACCENT, TEXT, WARNING, Colour
from game.render.view import Display, Marker
from game.scenes.arcade.briefing import CHEERS, briefing, result
from game.scenes.arcade.building_marks import draw_building_marks
from game.scenes.arcade.markers import markers_for, opening_labels
from game.scenes.arcade.mode import GameContext, GameMode
from game.scenes.arcade.paths import draw_tracks
from game.scenes.arcade.stars import Stars
from game.scenes.arcade.tools import tools_for
from game.scenes.common.chart.measures import OF_BOIDS
from game.scenes.common.chart.view import Chart
from game.scenes.common.counters import MOST_IN_A_LINE, species_counters
from game.scenes.common.time_controls import clock_time
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing import tuning
from game.sim.editing.commands import Set
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from game.ui import Button, Control, Counter, Dialog, Heading, Row, Slider, Tab

HURRY_TICKS = 10 * TICKS_PER_SECOND  # the clock turns red when less time than this is left
LEVEL_CARD_WIDTH = 540  # points
BUG_SIZE = 1.8


@dataclass(frozen=True)
class ChallengeSetup:
    """A challenge, and how it is to be played."""

    challenge: Challenge
    back: Scene | Exit  # where the player came from
    watching: bool = False  # show the recorded solution
    key: str | None = None  # the name that the stars are saved under: None for the usual one, "" to save none
    on_win: Callable[[Replay, Verdict], None] | None = None  # called after each run that earns a star
    back_label: str = "Challenges"  # of the button that leads to `back`
    built: PlayersBuild | None = None  # what the player had built before they went to watch the solution
    hints_given: int = 0  # how many of a puzzle's hints the player has asked for


class ChallengeMode(GameMode):
    """Plays one challenge. `scene_for` makes the scenes that it leads to: the solution, and the next challenge."""

    ends_with_banner = True

    def __init__(self, setup: ChallengeSetup, scene_for: Callable[[ChallengeSetup], Scene]) -> None:
        self.challenge = challenge = setup.challenge
        super().__init__(challenge.begin, challenge.solution if setup.watching else None, setup.back)
        self._setup = setup
        self._scene_for = scene_for
        self._key = challenges.stars_key(challenge) if setup.key is None else setup.key
        self._has_solution = challenge.can_show_solution()
        self._rewards_won: list[Reward] = []
        self._sliders = [tool for tool in challenge.tools if isinstance(tool, TuneBudget)]
        # The player needs a few seconds to reach a slider, so a level that has one waits for them.
        self.starts_paused = bool(self._sliders) and not self.replay

    @property
    def referee(self) -> ChallengeReferee:
        return referee_in(self.state)

    # Starting and leaving.

    def tools(self, workspace: Workspace) -> Sequence[Tool]:
        return tools_for(workspace)

    def enter(self, context: GameContext) -> None:
        super().enter(context)
        if isinstance(self.challenge.goal, Meet):
            self.workspace.view.display = Display(boid_size=BUG_SIZE, trails=False)
        self.workspace.things.fixed = self.referee.fixed
        self.workspace.wiring.may_wire = self.referee.is_own_wire
        self._chart = Chart(self.workspace)
        self.workspace.observers.append(self._chart.recording)
        if not self.replay:
            if self._key:  # a test from the level editor is played without rewards
                self.wear_rewards(self.challenge.goal.species)
            self.workspace.load(self.challenge.built_with(self._first_build()))
            self._show_goal()

    def _first_build(self) -> PlayersBuild:
        """What is already in place when the player's turn starts."""
        return self._setup.built or PlayersBuild()

    def next_attempt(self) -> Simulation:
        """What the player has built stays in place, so that they can improve it."""
        return self.challenge.built_with(players_build(self.simulation))

    def quit(self) -> None:
        """Quitting the solution leads to the player's own turn, with what they had built."""
        if self.replay:
            self._open(dataclasses.replace(self._setup, watching=False))
        else:
            super().quit()

    def _watch_solution(self) -> None:
        self._open(dataclasses.replace(self._setup, watching=True, built=players_build(self.simulation)))

    def _open(self, setup: ChallengeSetup) -> None:
        self.context.go(self._scene_for(setup))

    # Playing and ending.

    def step(self) -> None:
        """Play a note for progress. If the pilot was caught and the player now flies another boid, point it out."""
        done_before = self.referee.progress.done
        pilot_before = self.state.pilot.id if self.state.pilot else 0
        self.workspace.step()
        state = self.state
        if (note := self.challenge.goal.chime(done_before, self.referee.progress.done)) is not None:
            self.ui.speaker.play("score", note)
        if state.pilot and state.pilot_row is not None and state.pilot.id != pilot_before:
            position = self.workspace.locator.position_of(state.pilot_row)
            self.ui.speaker.play("hurt")
            self.context.effects.hit(state.tick)
            self.context.effects.popups.append(Popup("Caught! You are here now", position, state.tick, TEXT))

    def is_over(self) -> bool:
        """A win ends the run. So does a failure, if this kind of challenge can be lost."""
        verdict = self.referee.verdict
        return verdict is not None and (verdict.stars > 0 or self.challenge.goal.mode.can_be_lost)

    def record_result(self) -> bool:
        verdict = self.referee.verdict
        assert verdict is not None
        self._rewards_won = []
        if not verdict.stars:
            return False
        with self.ui.reporting():
            if self._setup.on_win:
                self._setup.on_win(Replay.of(self.simulation), verdict)
            if self._key:
                trophies = self.load_trophies()
                unlocked_before = len(unlocked(trophies.total_stars))
                trophies.add_result(self._key, verdict, self.challenge.goal.by_points)
                self._rewards_won = unlocked(trophies.total_stars)[unlocked_before:]
        return True

    def _stars_in_reach(self) -> int:
        """The stars that the run has earned, or that it would earn if the goal were met now."""
        referee = self.referee
        if referee.verdict and self.is_over():
            return referee.verdict.stars
        return referee.stars_for(referee.mark(self.state))

    # The cards.

    def _show_goal(self) -> None:
        """Before the run has started, Esc on this card leaves the level. Later it only closes the card."""
        rows = briefing(self.challenge, self.load_trophies().marks.get(self._key))
        carry_on = self.context.reset_steering
        start = Button("Carry on" if self.state.tick else "Start", carry_on, selected=True, key="Enter")
        buttons = [start, Button(self._setup.back_label, self.quit)]
        escape = carry_on if self.state.tick else self.quit
        title = self.challenge.scenario.title
        self.ui.open(Dialog(title, rows, buttons, colour=ACCENT, width=LEVEL_CARD_WIDTH, on_escape=escape))

    def ending(self) -> Dialog:
        card = functools.partial(Dialog, width=LEVEL_CARD_WIDTH, on_escape=self.quit)
        if self.replay:
            buttons = [Button("My turn", self.quit, selected=True), Button("Watch again", "reset")]
            return card("That is one way", result(self.referee)[:1], buttons)
        stars = self._stars_in_reach()
        buttons = [self._next_button()] if stars else []
        if self.challenge.goal.mode.can_be_lost:
            buttons.append(Button("Retry", "reset", selected=not stars))
        else:
            buttons.append(Button("Keep building", lambda: None))
        if stars < MOST_STARS and self._has_solution:
            buttons.append(Button("Watch solution", self._watch_solution))
        if not stars:
            buttons.append(Button(self._setup.back_label, self.quit))
        rows = result(self.referee, self._rewards_won)
        return card(CHEERS[stars], rows, buttons, colour=ACCENT if stars else WARNING)

    def _next_button(self) -> Button:
        """A button that leads to the next built-in challenge or, if there is none, back to the list."""
        for level, following in itertools.pairwise(challenges.built_in()):
            if level is self.challenge:
                play_next = functools.partial(self._open, ChallengeSetup(following, self.back))
                return Button("Next", play_next, selected=True, key="Enter")
        return Button(self._setup.back_label, self.quit, selected=True)

    # Controls.

    def buttons(self) -> list[Control]:
        return [Button("Goal", self._show_goal, "Show the goal again", icon="star")]

    def things_to_try(self) -> list[str]:
        scenario = self.challenge.scenario
        ideas = [scenario.about, scenario.hint, *self.challenge.goal.mode.instructions(self.challenge.goal)]
        return [*filter(None, ideas), "Press Goal to see what each star asks for, and R to try again"]

    def counters(self) -> list[Control]:
        counters = [*self._goal_counters(), *self._danger_counters(), self._clock()]
        if self.challenge.goal.mode.counts_parts:
            counters.append(Counter("Parts", lambda: self.referee.parts_used(self.state), digits=2))
        counters.append(Stars(self._stars_in_reach, tip="The stars that you would earn if you finished now"))
        return counters

    def _goal_counters(self) -> list[Control]:
        goal = self.challenge.goal

        def done() -> str:
            return goal.done_in_words(self.referee.progress.done)

        by_name: dict[str, Sequence[Control]] = {
            "done": [Counter(goal.counter_label, done, ACCENT, digits=len(goal.done_in_words(goal.needed)))],
            "points": [Counter(goal.points.capitalize(), lambda: self.referee.progress.points, digits=3)],
            "species": species_counters(self.workspace),
        }
        return [counter for name in goal.mode.counters(goal) for counter in by_name[name]]

    def _clock(self) -> Control:
        """The time that is left, rounded up to whole seconds. It stops at the verdict."""
        goal = self.challenge.goal

        def ticks_left() -> int:
            now = self.referee.verdict.tick if self.referee.verdict else self.state.tick
            return max(goal.seconds * TICKS_PER_SECOND - now, 0)

        def colour() -> Colour:
            return WARNING if ticks_left() < HURRY_TICKS and goal.mode.can_be_lost else TEXT

        return Counter("Time", lambda: clock_time(ticks_left() + TICKS_PER_SECOND - 1), colour, digits=4)

    def _danger_counters(self) -> list[Control]:
        """If the player's species is hunted, count what is left of a herd, or the hunters of a flock that must grow."""
        goal = self.challenge.goal
        species = self.state.species
        hunters = [each.name for each in species if goal.species in each.hunts]
        if not (hunters and isinstance(goal, Grow | Herd)) or self._sliders or len(species) > MOST_IN_A_LINE:
            return []
        shown = hunters if isinstance(goal, Grow) else [goal.species]
        counters = species_counters(self.workspace)
        return [counter for each, counter in zip(species, counters, strict=True) if each.name in shown]

    def tabs(self) -> list[Tab]:
        """Only a level with a slider has a side panel."""

        def rows() -> list[Control]:
            counts = Row(*species_counters(self.workspace))
            chart = self._chart.rows(OF_BOIDS[:1], lambda: self.ui)
            return [*chart, counts, Heading("Your tool"), *map(self._slider, self._sliders)]

        return [Tab("Populations", rows)] if self._sliders else []

    def _slider(self, tool: TuneBudget) -> Slider:
        def change(value: float) -> None:
            if not self.replay:
                self.workspace.do(Set(tool.name, value))

        def value() -> object:
            return tuning.values_of(self.state, tool.name)[0]

        declared = tuning.declaration_of(self.state, tool.name)
        narrowed = dataclasses.replace(declared, low=tool.low, high=tool.high, curved=False)
        return Slider(narrowed, value, change, self.workspace.gesture, label=tool.label)

    # Drawing.

    def markers(self) -> Sequence[Marker]:
        return [*opening_labels(self.state), *markers_for(self.simulation, self.workspace.view.colour_blind)]

    def draw_over_world(self, view: pygame.Surface, blend: float) -> None:
        referee = self.referee
        strokes = referee.own_strokes(self.state)
        draw_building_marks(view, self.workspace.view, referee.no_build, referee.tools, strokes)
        draw_tracks(view, self.workspace)

    def draw_hud(self, hud: Hud) -> None:
        """Draw a line of advice and, in 3D, an arrow toward the goal."""
        referee = self.referee
        flying_in_3d = self.state.pilot_row is not None and not self.workspace.flat
        if flying_in_3d and not self.is_over() and (target := referee.goal.target(self.state, referee.progress)):
            hud.pointer(target.position, PREY if target.is_prey else ACCENT)
        if self.replay:
            hud.line("Watching the solution. Esc gives you the turn", ACCENT)
        else:
            self._draw_advice(hud)

    def _draw_advice(self, hud: Hud) -> None:
        """Show the first hint that the player has not yet followed."""
        if not self.is_over():
            hud.line(next((hint.text for hint in self.challenge.hints if not hint.is_followed(self.referee)), ""))
