"""Plays one challenge: its goal card, its progress, its hints and its verdict."""

import dataclasses
import functools
import math
from collections.abc import Sequence

import numpy as np

from game.arcade.budget import TuneBudget
from game.arcade.challenge import MOST_STARS, Challenge, Contest, contest_in
from game.arcade.goals import Fill, Grow, Race, Survive
from game.arcade.replay import Replay
from game.render.appearance import PREY
from game.render.hud import Hud, Popup
from game.render.palette import ACCENT, DIM, TEXT, WARNING, Colour
from game.render.view import Marker
from game.scenes.arcade import kit
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.stars import Stars, mark_in_words
from game.scenes.sandbox.chart import OF_BOIDS
from game.scenes.sandbox.counters import species_counters
from game.scenes.sandbox.rewind import clock_time
from game.scenes.scene import Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing import tuning
from game.sim.editing.commands import Place, Set
from game.storage import documents
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from game.ui import Action, Button, Control, Counter, Dialog, Heading, Row, Slider, Tab, Text
from game.ui.tools import Tool

HURRY = 10 * TICKS_PER_SECOND  # the clock turns red when this little is left
CHEERS = ("", "Done", "Well done", "Perfect")  # by stars
CARD_WIDTH = 500


class ChallengeScene(GameScene):
    """`levels` is the scene to go back to. With `watching`, it shows the recorded solution."""

    def __init__(self, challenge: Challenge, levels: Scene, watching: bool = False) -> None:
        self.challenge, self._levels = challenge, levels
        solution = documents.read(challenges.solution_path(challenge), Replay) if watching else None
        super().__init__(challenge.begin, solution)
        self._before = 0, 0  # the tally's count and the pilot's id, before the present tick

    @property
    def contest(self) -> Contest:
        return contest_in(self.state)

    def enter(self) -> None:
        if not self.replay:
            self._show_goal()

    def get_ready(self) -> None:
        """A slider is out of the hand's reach in the first seconds, so such a level waits for the player."""
        super().get_ready()
        self.playback.paused = not self.replay and any(isinstance(tool, TuneBudget) for tool in self.challenge.tools)

    # What it offers.

    def make_tools(self) -> list[Tool]:
        return [] if self.replay else kit.tools_for(self.workspace)

    def may_change(self, id: int) -> bool:
        return id >= self.contest.fixed

    def markers(self) -> Sequence[Marker]:
        return kit.markers_for(self.simulation)

    def counters(self) -> list[Control]:
        goal, limit = self.challenge.goal, self.challenge.goal.seconds * TICKS_PER_SECOND

        def left() -> int:
            return limit - (self.contest.verdict or self.state).tick

        def time_left() -> str:
            return clock_time(left() + TICKS_PER_SECOND - 1)

        def done() -> str:
            return f"{self.contest.tally.done}/{goal.needed}"

        stars = Stars(self._stars_in_reach, tip="The stars that you would earn if you finished now")
        clock = Counter("Time", time_left, lambda: WARNING if left() < HURRY else TEXT, digits=4)
        progress = Counter(goal.counted, done, ACCENT, digits=2 * len(str(goal.needed)) + 1)
        points = Counter(goal.points.capitalize(), lambda: self.contest.tally.points, digits=3)
        if isinstance(goal, Survive):
            return [*species_counters(self.workspace), clock, stars]
        return [progress, *([points] if goal.points else []), clock, stars]

    def controls(self) -> list[Control]:
        return [Button("Goal", self._show_goal, "Show the goal again", icon="star"), *super().controls()]

    def tabs(self) -> list[Tab]:
        """Only a level with a slider has a side panel."""
        sliders = [tool for tool in self.challenge.tools if isinstance(tool, TuneBudget)]

        def rows() -> list[Control]:
            counts = Row(*species_counters(self.workspace))
            return [*self.chart.rows(OF_BOIDS[:1]), counts, Heading("Your tool"), *map(self._slider, sliders)]

        return [Tab("Populations", rows)] if sliders else []

    def _slider(self, tool: TuneBudget) -> Slider:
        def change(value: float) -> None:
            if not self.replay:
                self.workspace.do(Set(tool.name, value))

        def value() -> object:
            return tuning.values_of(self.state, tool.name)[0]

        declared = tuning.declaration_of(self.state, tool.name)
        narrowed = dataclasses.replace(declared, low=tool.low, high=tool.high, curved=False)
        label = tool.name.replace(".", " ").replace("_", " ").capitalize()
        return Slider(narrowed, value, change, self.workspace.gesture, label=label)

    def actions(self) -> dict[str, Action]:
        return {**super().actions(), "back": self._take_turn if self.replay else self._to_levels}

    def advice(self) -> tuple[str, Colour]:
        if self.replay:
            return "Watching a three-star solution. Esc gives you the turn", ACCENT
        unheeded = (hint.text for hint in self.challenge.hints if not hint.is_heeded(self.contest))
        return "" if self.is_over() else next(unheeded, ""), TEXT

    def draw_hud(self, hud: Hud) -> None:
        """In 3D, point the way to the next ring or the nearest prey."""
        goal, state, row = self.challenge.goal, self.state, self.state.pilot_row
        if self.workspace.flat or row is None or self.is_over():
            return
        if isinstance(goal, Race) and self.contest.tally.done < goal.needed:
            hud.pointer(goal.places[self.contest.tally.done], ACCENT)
        elif isinstance(goal, Grow) and len(others := np.flatnonzero(~goal.own(state))):
            gaps = state.distances_from(row)[others]
            hud.pointer(self.workspace.position_of(others[gaps.argmin()]), PREY)

    def _stars_in_reach(self) -> int:
        contest = self.contest
        return contest.verdict.stars if contest.verdict else contest.stars_for(contest.mark(self.state))

    # The run.

    def restart(self, seed: int | None = None) -> None:
        """The walls, rocks and forces that the player has placed stay, so that a puzzle can be refined."""
        self.toolbox.let_go()
        fresh = self.challenge.begin()
        if not self.replay and all(tool.left for tool in self.tools):
            for entity in self.contest.own_entities(self.state):
                fresh.do(Place(entity))
        self.begin(fresh)

    def before_tick(self) -> None:
        self._before = self.contest.tally.done, self.state.pilot.id if self.state.pilot else 0

    def after_tick(self) -> None:
        """Chime for progress, and make it plain when the pilot has had to change boids."""
        state, goal, done, row = self.state, self.challenge.goal, self.contest.tally.done, self.state.pilot_row
        done_before, pilot_before = self._before
        steps = 10 if isinstance(goal, Fill) else goal.needed
        if done * steps // goal.needed > done_before * steps // goal.needed and not isinstance(goal, Survive):
            self.ui.speaker.play("score", 9 * min(done, goal.needed) // goal.needed)
        if state.pilot and row is not None and state.pilot.id != pilot_before:
            self.ui.speaker.play("hurt")
            self.hit_at = state.tick
            self.popups.append(Popup("Caught! You are here now", self.workspace.position_of(row), state.tick, TEXT))

    def is_over(self) -> bool:
        return self.contest.verdict is not None

    def conclude(self) -> None:
        stars = self._stars_in_reach()
        self.ui.speaker.play("win" if stars else "lose")
        with self.ui.reporting():
            Trophies.load().add_stars(self.challenge.name, stars)

    # The cards.

    def _show_goal(self) -> None:
        scenario = self.challenge.scenario
        rows = [Text(scenario.about, TEXT, 15, centred=True), self._thresholds()]
        start = Button("Carry on" if self.state.tick else "Start", self.flying.let_go, selected=True, key="Enter")
        buttons = [start, Button("Challenges", self._to_levels)]
        self.ui.open(Dialog(scenario.title, rows, buttons, colour=ACCENT, width=CARD_WIDTH))

    def _thresholds(self) -> Control:
        goal, marks = self.challenge.goal, self.challenge.thresholds
        within = "" if goal.points else "within "
        return Row(*(Stars(lit, 16, within + mark_in_words(goal, mark)) for lit, mark in enumerate(marks, 1)))

    def ending(self) -> Dialog:
        verdict, goal = self.contest.verdict, self.challenge.goal
        assert verdict is not None
        card = functools.partial(Dialog, width=CARD_WIDTH, on_escape=self.actions()["back"])
        if self.replay:
            buttons = Button("My turn", self._take_turn, selected=True), Button("Watch again", "reset")
            return card("That is one way", [Stars(verdict.stars, 44, mark_in_words(goal, verdict.mark))], buttons)
        retry = Button("Retry", "reset", selected=not verdict.stars)
        watch = [Button("Watch solution", self._watch)] * (verdict.stars < MOST_STARS)
        if not verdict.stars:
            reached = f"{goal.counted}: {self.contest.tally.done} of {goal.needed}"
            rows: list[Control] = [Text(verdict.reason, TEXT, 15, centred=True), Text(reached, DIM, centred=True)]
            return card("Not this time", rows, [retry, *watch, Button("Challenges", "back")], colour=WARNING)
        mark = verdict.mark if goal.points else math.ceil(10 * verdict.mark) / 10  # never shown as just enough
        rows = [Stars(verdict.stars, 44, mark_in_words(goal, mark))]
        if verdict.stars < MOST_STARS:
            needed = mark_in_words(goal, self.challenge.thresholds[verdict.stars])
            rows.append(Text(f"The next star is for {needed} or {'more' if goal.points else 'less'}", centred=True))
        return card(CHEERS[verdict.stars], rows, [self._onward(), retry, *watch], colour=ACCENT)

    def _onward(self) -> Button:
        levels = challenges.built_in()
        if self.challenge not in levels[:-1]:
            return Button("Challenges", "back", selected=True)
        following = levels[levels.index(self.challenge) + 1]
        return Button("Next", lambda: self.go(ChallengeScene(following, self._levels)), selected=True, key="Enter")

    def _watch(self) -> None:
        self.go(ChallengeScene(self.challenge, self._levels, watching=True))

    def _take_turn(self) -> None:
        self.go(ChallengeScene(self.challenge, self._levels))

    def _to_levels(self) -> None:
        self.go(self._levels)
