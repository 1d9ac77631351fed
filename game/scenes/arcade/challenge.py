"""Plays one challenge: its goal card, its progress, its hints and its verdict."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

from game.arcade.budget import TuneBudget
from game.arcade.challenge import MOST_STARS, Challenge, ChallengeReferee, Verdict, players_build, referee_in
from game.arcade.goals import Fill, Grow, Herd, Meet
from game.arcade.replay import Replay
from game.arcade.rewards import Reward, unlocked
from game.render.appearance import PREY
from game.render.hud import Hud, Popup
from game.render.palette import ACCENT, TEXT, WARNING
from game.render.view import Display, Highlights, Marker
from game.scenes.arcade.briefing import CHEERS, briefing, result
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.markers import markers_for, opening_labels
from game.scenes.arcade.paths import PathPreview, draw_tracks
from game.scenes.arcade.stars import Stars
from game.scenes.arcade.tools import tools_for
from game.scenes.common.chart import OF_BOIDS, Chart
from game.scenes.common.counters import MOST_IN_A_LINE, species_counters
from game.scenes.common.time_controls import clock_time
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing import tuning
from game.sim.editing.commands import Set
from game.sim.entities import FORCES, Entity
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from game.ui import Button, Control, Counter, Dialog, Heading, Layout, Pointer, Row, Slider, Tab

HURRY = 10 * TICKS_PER_SECOND  # the clock turns red when this little is left
CARD_WIDTH = 540
LINGER = 2 * TICKS_PER_SECOND  # for which a failed run of a building puzzle is left to be seen
BUG_SIZE = 1.8


class _Failure(NamedTuple):
    """Of a building puzzle's last run."""

    reason: str
    build: list[Entity]
    waiting: bool  # paused at the start, for a change


class ChallengeScene(GameScene):
    """With `watching`, it shows the recorded solution.

    The stars are kept under `key`, which is `challenges.stars_key` unless given; with an empty one they are not kept.
    `on_win` is told of each run that earns a star. `back_label` is the button that leads to `back`.
    `built` stands from the start of the player's turn.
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
        built: Sequence[Entity] = (),
    ) -> None:
        self.challenge, self._back, self._back_label, self._on_win = challenge, back, back_label, on_win
        self._key = challenges.stars_key(challenge) if key is None else key
        self._again = functools.partial(ChallengeScene, challenge, back, key=key, on_win=on_win, back_label=back_label)
        self._built, self._has_solution = built, challenge.can_show_solution()
        self._dragging = self._has_run = False
        self._failure: _Failure | None = None
        self._rewards_won: list[Reward] = []
        self._played = challenge  # but for its looks
        super().__init__(challenge.begin, challenge.solution if watching else None, tools_for)
        if isinstance(challenge.goal, Meet):
            self.workspace.view.display = Display(boid_size=BUG_SIZE, trails=False)
        previewed = challenge.goal.by_parts and isinstance(challenge.goal, Fill)
        self._preview = PathPreview(self.workspace) if previewed else None
        self.workspace.fixed = self.referee.fixed
        self._chart = Chart(self.workspace)
        self.workspace.observers.append(self._chart)

    @property
    def referee(self) -> ChallengeReferee:
        return referee_in(self.state)

    def enter(self) -> None:
        if not self.replay:
            if not self.state.tick:
                self._set_up()
            self._show_goal()

    def _set_up(self) -> None:
        """Put on the player's rewards, and bring back what they had built. A test-play goes without rewards."""
        for reward in self._trophies().worn() if self._key else ():
            self._played = self._played.dressed(reward.shape)
            if reward.trail:
                self.workspace.view.display = self.workspace.view.display.changed({"trail_length": reward.trail})
        self.begin(self._played.built_with(self._built))

    def get_ready(self) -> None:
        """A slider is out of the hand's reach in the first seconds, so such a level waits for the player."""
        super().get_ready()
        self.playback.paused = not self.replay and any(isinstance(tool, TuneBudget) for tool in self.challenge.tools)

    # What it offers.

    def layout(self) -> Layout:
        goal = Button("Goal", self._show_goal, "Show the goal again", icon="star")
        offered = self.challenge.goal.by_parts and self._has_solution and not self.replay
        solution = Button(
            "Solution", self._watch, "Watch one way, after a first try", "help", enabled=lambda: self._has_run
        )
        controls, bottom = [goal, *[solution] * offered, *self.time.buttons()], self.time.bottom()
        return dataclasses.replace(
            super().layout(), status=self._counters(), controls=controls, tabs=self._tabs(), bottom=bottom
        )

    def markers(self) -> Sequence[Marker]:
        return [*opening_labels(self.state), *markers_for(self.simulation, self.workspace.view.colour_blind)]

    def _counters(self) -> list[Control]:
        goal, limit = self.challenge.goal, self.challenge.goal.seconds * TICKS_PER_SECOND

        def left() -> int:
            return max(limit - (self.referee.verdict or self.state).tick, 0)

        def time_left() -> str:
            return clock_time(left() + TICKS_PER_SECOND - 1)

        def done() -> str:
            return f"{self.referee.progress.done}/{goal.needed}"

        stars = Stars(self._stars_in_reach, tip="The stars that you would earn if you finished now")
        clock = Counter("Time", time_left, lambda: WARNING if left() < HURRY and not goal.by_parts else TEXT, digits=4)
        offered: dict[str, Sequence[Control]] = {
            "done": [Counter(goal.counted, done, ACCENT, digits=2 * len(str(goal.needed)) + 1)],
            "points": [Counter(goal.points.capitalize(), lambda: self.referee.progress.points, digits=3)],
            "species": species_counters(self.workspace),
        }
        parts = [Counter("Parts", lambda: len(self.referee.own_entities(self.state)), digits=1)] * goal.by_parts
        shown = (name for name in goal.counters if not (goal.by_parts and name == "points"))
        return [*(counter for name in shown for counter in offered[name]), *self._danger(), clock, *parts, stars]

    def _danger(self) -> list[Control]:
        """Where the player's species is hunted: how many of a herd are left, or how many hunt a growing flock."""
        goal, cast = self.challenge.goal, self.state.species
        hunters = [each.name for each in cast if goal.species in each.hunts]
        if not (hunters and isinstance(goal, Grow | Herd)) or self._tabs() or len(cast) > MOST_IN_A_LINE:
            return []
        shown = hunters if isinstance(goal, Grow) else [goal.species]
        return [
            counter for each, counter in zip(cast, species_counters(self.workspace), strict=True) if each.name in shown
        ]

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
        return Slider(narrowed, value, change, self.workspace.gesture, label=tool.label)

    def draw_world(self, view: pygame.Surface, blend: float) -> None:
        super().draw_world(view, blend)
        draw_tracks(view, self.workspace)
        if self._preview:
            self._preview.draw(view)

    def draw_hud(self, hud: Hud) -> None:
        """The first hint that is still needed and, in 3D, the way to the goal."""
        referee, flying_in_3d = self.referee, self.state.pilot_row is not None and not self.workspace.flat
        if flying_in_3d and not self.is_over() and (target := referee.goal.target(self.state, referee.progress)):
            hud.pointer(target.position, PREY if target.is_prey else ACCENT)
        if self.replay:
            hud.line("Watching the solution. Esc gives you the turn", ACCENT)
        elif self._failure and self._failure.build:
            hud.line(f"{self._failure.reason} Change something, and it runs again", WARNING)
        elif not self.is_over():
            hud.line(next((hint.text for hint in self.challenge.hints if not hint.is_heeded(referee)), ""))

    def _stars_in_reach(self) -> int:
        referee = self.referee
        if referee.verdict and self.is_over():
            return referee.verdict.stars
        return referee.stars_for(referee.mark(self.state))

    # The run.

    def next_attempt(self) -> Simulation:
        """What the player has built stays, so that a puzzle can be refined."""
        return self._played.built_with(players_build(self.simulation))

    def point(self, pointer: Pointer) -> None:
        self._dragging = {"press": True, "release": False}.get(pointer.kind, self._dragging)
        super().point(pointer)

    def update(self, seconds: float) -> None:
        self._dragging &= not self.ui.blocked  # a card takes the release
        if self.referee.rebuilt and not self._dragging and not self.replay:
            self._run_afresh()
        if self._failure and not self._dragging and self.referee.own_entities(self.state) != self._failure.build:
            self.playback.paused, self._failure = self.playback.paused and not self._failure.waiting, None
        if self._preview:
            self._preview.update(self._foreseen())
        super().update(seconds)

    def _foreseen(self) -> Sequence[Entity]:
        """What the dots count on: the part being drawn or, until the cup begins to fill, a force under the pointer."""
        ghosts = self.highlights().all_ghosts
        if self._dragging:
            return ghosts
        return [] if self.referee.progress.done else [each for each in ghosts if each.kind_name in FORCES]

    def highlights(self) -> Highlights:
        """No tool is shown under a card."""
        return Highlights(markers=tuple(self.markers())) if self.ui.dialog else super().highlights()

    def tick(self) -> None:
        """A failed run of a building puzzle goes back to its start and waits, unless its paths are there to see."""
        super().tick()
        verdict, goal = self.referee.verdict, self.challenge.goal
        self._has_run |= verdict is not None
        if verdict and not (self.is_over() or self.replay or self.referee.rebuilt):
            waiting = self.state.tick == verdict.tick + LINGER and not (self._dragging or isinstance(goal, Fill | Meet))
            self._failure = _Failure(verdict.reason, self.referee.own_entities(self.state), waiting)
            if waiting:
                self.playback.paused = True
                self.simulation.seek(0)

    def _run_afresh(self) -> None:
        """A changed build starts from the beginning, and the change can still be undone."""
        edits, paused = self.workspace.edits, self.playback.paused
        self.restart()
        edits.simulation = self.simulation
        self.workspace.edits, self.playback.paused = edits, paused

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
        """A building puzzle is never lost. A run that fails is only a reason to change something."""
        verdict = self.referee.verdict
        return verdict is not None and bool(verdict.stars or not self.challenge.goal.by_parts)

    def conclude(self) -> None:
        verdict = self.referee.verdict
        assert verdict is not None
        self.ui.speaker.play("win" if verdict.stars else "lose")
        self._rewards_won = []
        with self.ui.reporting():
            if verdict.stars and self._on_win:
                self._on_win(Replay.of(self.simulation), verdict)
            if verdict.stars and self._key:
                trophies = self._trophies()
                had = len(unlocked(trophies.total_stars))
                trophies.add_result(self._key, verdict, self.challenge.goal.by_points)
                self._rewards_won = unlocked(trophies.total_stars)[had:]

    def _trophies(self) -> Trophies:
        trophies = Trophies.load()
        if trophies.notice:
            self.ui.toast(trophies.notice, bad=True)
        return trophies

    # The cards.

    def _show_goal(self) -> None:
        """Esc goes back, unless the run is under way."""
        rows = briefing(self.challenge, self._trophies().marks.get(self._key))
        start = Button("Carry on" if self.state.tick else "Start", self.pilot.let_go, selected=True, key="Enter")
        buttons = [start, Button(self._back_label, self.quit)]
        escape = self.pilot.let_go if self.state.tick else self.quit
        title = self.challenge.scenario.title
        self.ui.open(Dialog(title, rows, buttons, colour=ACCENT, width=CARD_WIDTH, on_escape=escape))

    def ending(self) -> Dialog:
        stars = self._stars_in_reach()
        card = functools.partial(Dialog, width=CARD_WIDTH, on_escape=self.quit)
        if self.replay:
            buttons = Button("My turn", self.quit, selected=True), Button("Watch again", "reset")
            return card("That is one way", result(self.referee)[:1], buttons)
        retry = Button("Retry", "reset", selected=not stars)
        if self.challenge.goal.by_parts:
            retry = Button("Keep building", lambda: None)
        watch = [Button("Watch solution", self._watch)] * (stars < MOST_STARS and self._has_solution)
        choices = [self._onward(), retry, *watch] if stars else [retry, *watch, Button(self._back_label, self.quit)]
        rows = result(self.referee, self._rewards_won)
        return card(CHEERS[stars], rows, choices, colour=ACCENT if stars else WARNING)

    def _onward(self) -> Button:
        following = next((b for a, b in itertools.pairwise(challenges.built_in()) if a is self.challenge), None)
        if following is None:
            return Button(self._back_label, self.quit, selected=True)
        return Button("Next", lambda: self.go(ChallengeScene(following, self._back)), selected=True, key="Enter")

    def _watch(self) -> None:
        self.go(self._again(watching=True, built=players_build(self.simulation)))

    def quit(self) -> None:
        """From the solution, that is to the player's own turn, with what they had built."""
        self.go(self._again(built=self._built) if self.replay else self._back)
