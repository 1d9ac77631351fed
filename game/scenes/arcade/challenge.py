"""Plays one challenge: its goal card, its progress, its hints and its verdict."""

import dataclasses
import functools
import math
from collections.abc import Callable, Sequence

from game.arcade.budget import TuneBudget
from game.arcade.challenge import MOST_STARS, Challenge, ChallengeReferee, Verdict, referee_in
from game.arcade.replay import Replay
from game.render.appearance import PREY
from game.render.hud import Hud, Popup
from game.render.palette import ACCENT, DIM, TEXT, WARNING
from game.render.view import Marker
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.markers import markers_for
from game.scenes.arcade.stars import Stars, mark_in_words
from game.scenes.arcade.tools import tools_for
from game.scenes.sandbox.chart import OF_BOIDS, Chart
from game.scenes.sandbox.counters import species_counters
from game.scenes.scene import Exit, Scene
from game.scenes.time_controls import clock_time
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing import tuning
from game.sim.editing.commands import Place, Set
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from game.ui import Action, Button, Control, Counter, Dialog, Heading, Layout, Row, Slider, Tab, Text

HURRY = 10 * TICKS_PER_SECOND  # the clock turns red when this little is left
CHEERS = ("", "Done", "Well done", "Perfect")  # by stars
CARD_WIDTH = 500


class ChallengeScene(GameScene):
    """With `watching`, it shows the recorded solution.

    The stars are kept under `key`, which is `challenges.stars_key` unless given; with an empty one they are not kept.
    `on_win` is told of each run that earns a star. `back_label` is the button that leads to `back`.
    """

    def __init__(
        self,
        challenge: Challenge,
        back: Scene | Exit,
        watching: bool = False,
        *,
        key: str | None = None,
        on_win: Callable[[Replay, Verdict], None] | None = None,
        back_label: str = "Challenges",
    ) -> None:
        self.challenge, self._back, self._back_label, self._on_win = challenge, back, back_label, on_win
        self._key = challenges.stars_key(challenge) if key is None else key
        self._again = functools.partial(ChallengeScene, challenge, back, key=key, on_win=on_win, back_label=back_label)
        super().__init__(challenge.begin, challenge.solution if watching else None, tools_for)
        self.workspace.fixed = self.referee.fixed
        self._chart = Chart(self.workspace)
        self.workspace.observers.append(self._chart)

    @property
    def referee(self) -> ChallengeReferee:
        return referee_in(self.state)

    def enter(self) -> None:
        if not self.replay:
            self._show_goal()

    def get_ready(self) -> None:
        """A slider is out of the hand's reach in the first seconds, so such a level waits for the player."""
        super().get_ready()
        self.playback.paused = not self.replay and any(isinstance(tool, TuneBudget) for tool in self.challenge.tools)

    # What it offers.

    def layout(self) -> Layout:
        goal = Button("Goal", self._show_goal, "Show the goal again", icon="star")
        controls, bottom = [goal, *self.time.buttons()], self.time.bottom()
        return dataclasses.replace(
            super().layout(), status=self._counters(), controls=controls, tabs=self._tabs(), bottom=bottom
        )

    def markers(self) -> Sequence[Marker]:
        return markers_for(self.simulation)

    def _counters(self) -> list[Control]:
        goal, limit = self.challenge.goal, self.challenge.goal.seconds * TICKS_PER_SECOND

        def left() -> int:
            return limit - (self.referee.verdict or self.state).tick

        def time_left() -> str:
            return clock_time(left() + TICKS_PER_SECOND - 1)

        def done() -> str:
            return f"{self.referee.progress.done}/{goal.needed}"

        stars = Stars(self._stars_in_reach, tip="The stars that you would earn if you finished now")
        clock = Counter("Time", time_left, lambda: WARNING if left() < HURRY else TEXT, digits=4)
        offered: dict[str, Sequence[Control]] = {
            "done": [Counter(goal.counted, done, ACCENT, digits=2 * len(str(goal.needed)) + 1)],
            "points": [Counter(goal.points.capitalize(), lambda: self.referee.progress.points, digits=3)],
            "species": species_counters(self.workspace),
        }
        return [*(counter for name in goal.counters for counter in offered[name]), clock, stars]

    def _tabs(self) -> list[Tab]:
        """Only a level with a slider has a side panel."""
        sliders = [tool for tool in self.challenge.tools if isinstance(tool, TuneBudget)]

        def rows() -> list[Control]:
            counts = Row(*species_counters(self.workspace))
            return [*self._chart.rows(OF_BOIDS[:1]), counts, Heading("Your tool"), *map(self._slider, sliders)]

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
        return {**super().actions(), "back": self._take_turn if self.replay else self._go_back}

    def draw_hud(self, hud: Hud) -> None:
        """The first hint that is still needed and, in 3D, the way to the goal."""
        referee, flying_in_3d = self.referee, self.state.pilot_row is not None and not self.workspace.flat
        if flying_in_3d and not self.is_over() and (target := referee.goal.target(self.state, referee.progress)):
            hud.pointer(target.position, PREY if target.is_prey else ACCENT)
        if self.replay:
            hud.line("Watching the solution. Esc gives you the turn", ACCENT)
        elif not self.is_over():
            hud.line(next((hint.text for hint in self.challenge.hints if not hint.is_heeded(referee)), ""))

    def _stars_in_reach(self) -> int:
        referee = self.referee
        return referee.verdict.stars if referee.verdict else referee.stars_for(referee.mark(self.state))

    # The run.

    def next_attempt(self) -> Simulation:
        """The walls, rocks and forces that the player has placed stay, so that a puzzle can be refined."""
        fresh = self.challenge.begin()
        if all(tool.left for tool in self.toolbox.tools):
            for entity in self.referee.own_entities(self.state):
                fresh.do(Place(entity))
        return fresh

    def step(self) -> None:
        """Chime for progress, and make it plain when the pilot has had to change boids."""
        done_before, pilot_before = self.referee.progress.done, self.state.pilot.id if self.state.pilot else 0
        self.workspace.step()
        state, row = self.state, self.state.pilot_row
        if (note := self.challenge.goal.chime(done_before, self.referee.progress.done)) is not None:
            self.ui.speaker.play("score", note)
        if state.pilot and row is not None and state.pilot.id != pilot_before:
            self.ui.speaker.play("hurt")
            self.hit_at = state.tick
            self.popups.append(Popup("Caught! You are here now", self.workspace.position_of(row), state.tick, TEXT))

    def is_over(self) -> bool:
        return self.referee.verdict is not None

    def conclude(self) -> None:
        stars = self._stars_in_reach()
        self.ui.speaker.play("win" if stars else "lose")
        with self.ui.reporting():
            if stars and self._on_win and (verdict := self.referee.verdict):
                self._on_win(Replay.of(self.simulation), verdict)
            if self._key:
                Trophies.load().add_stars(self._key, stars)

    # The cards.

    def _show_goal(self) -> None:
        scenario = self.challenge.scenario
        rows = [Text(scenario.about, TEXT, 15, centred=True), self._thresholds()]
        start = Button("Carry on" if self.state.tick else "Start", self.pilot.let_go, selected=True, key="Enter")
        escape = self.pilot.let_go if self.state.tick else self._go_back
        buttons = [start, Button(self._back_label, self._go_back)]
        self.ui.open(Dialog(scenario.title, rows, buttons, colour=ACCENT, width=CARD_WIDTH, on_escape=escape))

    def _thresholds(self) -> Control:
        goal, marks = self.challenge.goal, self.challenge.thresholds
        within = "" if goal.points else "within "
        return Row(*(Stars(lit, 16, within + mark_in_words(goal, mark)) for lit, mark in enumerate(marks, 1)))

    def ending(self) -> Dialog:
        verdict, goal = self.referee.verdict, self.challenge.goal
        assert verdict is not None
        card = functools.partial(Dialog, width=CARD_WIDTH, on_escape=self.actions()["back"])
        if self.replay:
            buttons = Button("My turn", self._take_turn, selected=True), Button("Watch again", "reset")
            return card("That is one way", [Stars(verdict.stars, 44, mark_in_words(goal, verdict.mark))], buttons)
        retry = Button("Retry", "reset", selected=not verdict.stars)
        watch = [Button("Watch solution", self._watch)] * (
            verdict.stars < MOST_STARS and self.challenge.can_show_solution()
        )
        if not verdict.stars:
            reached = f"{goal.counted}: {self.referee.progress.done} of {goal.needed}"
            rows: list[Control] = [Text(verdict.reason, TEXT, 15, centred=True), Text(reached, DIM, centred=True)]
            return card("Not this time", rows, [retry, *watch, Button(self._back_label, "back")], colour=WARNING)
        mark = verdict.mark if goal.points else math.ceil(10 * verdict.mark) / 10  # never shown as just enough
        rows = [Stars(verdict.stars, 44, mark_in_words(goal, mark))]
        if verdict.stars < MOST_STARS:
            needed = mark_in_words(goal, self.challenge.thresholds[verdict.stars])
            rows.append(Text(f"The next star is for {needed} or {'more' if goal.points else 'less'}", centred=True))
        return card(CHEERS[verdict.stars], rows, [self._onward(), retry, *watch], colour=ACCENT)

    def _onward(self) -> Button:
        levels = challenges.built_in()
        if self.challenge not in levels[:-1]:
            return Button(self._back_label, "back", selected=True)
        following = levels[levels.index(self.challenge) + 1]
        return Button("Next", lambda: self.go(ChallengeScene(following, self._back)), selected=True, key="Enter")

    def _watch(self) -> None:
        self.go(self._again(watching=True))

    def _take_turn(self) -> None:
        self.go(self._again())

    def _go_back(self) -> None:
        self.go(self._back)
