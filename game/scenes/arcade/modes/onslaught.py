"""The mode of Onslaught: score attack in which the player flings their flock, and chooses upgrades between waves."""

import functools
import math
from collections.abc import Sequence

import pygame

from game.arcade.onslaught import referee
from game.arcade.onslaught.field import rows_of
from game.arcade.onslaught.referee import SECOND, Choose, Fling, Onslaught, Retire, game_in
from game.arcade.onslaught.waves import DARTS, FLOCK
from game.arcade.places import entry_points
from game.arcade.replay import Replay
from game.render.hud import Hud
from game.render.palette import ACCENT, DIM, WARNING
from game.render.view import Marker
from game.scenes.arcade.attack import cards, onslaught_effects
from game.scenes.arcade.attack.lives import Lives
from game.scenes.arcade.attack.scores import GameSummary, OnslaughtScoreTable, ScoreTable
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.mode import GameContext, GameMode
from game.scenes.common.seeds import other_seed
from game.scenes.common.time_controls import clock_time
from game.scenes.scene import Exit, Scene
from game.sim.simulation import Simulation
from game.storage.onslaught_scores import Score
from game.storage.toml import waves
from game.ui import Action, Button, Control, Counter, Dialog, Pointer

WAVE_TITLE_TICKS = 4 * SECOND  # how long a wave's title is shown


def onslaught_scene(
    seed: int | None = None, best: Score | None = None, daily: bool = False, back: Scene | Exit = Exit.MENU
) -> GameScene:
    """A game of Onslaught, on a random seed unless one is given. Given a `best` score, it is the replay of that game.

    `daily` says that the seed is the seed of the day.
    """
    if best:
        seed = best.seed
        daily = best.is_daily
    elif seed is None:
        seed = other_seed(0)
    mode = OnslaughtMode(seed, best.replay() if best else None, OnslaughtScoreTable(daily), back, daily)
    return GameScene(mode, GameEffects())


class OnslaughtMode(GameMode):
    """Shows a game that `Onslaught` referees, and enters its result in the table of `scores`.

    Retry picks a new seed, unless the run is a `daily` one.
    """

    hides_fallen_pilot = True

    def __init__(
        self, seed: int, replay: Replay | None, scores: ScoreTable[Score], back: Scene | Exit, daily: bool
    ) -> None:
        super().__init__(functools.partial(referee.begin, waves.built_in(), seed), replay, back)
        self._scores = scores
        self._daily = daily

    @property
    def game(self) -> Onslaught:
        return game_in(self.state)

    @property
    def _is_running(self) -> bool:
        return not (self.context.is_counting_down() or self.context.playback.paused)

    # Playing.

    def enter(self, context: GameContext) -> None:
        super().enter(context)
        self.wear_rewards(self.state.species[FLOCK].name, self.state.species[DARTS].name)

    def next_attempt(self) -> Simulation:
        self._give_up()
        seed = self.simulation.seed
        return referee.begin(waves.built_in(), seed if self._daily else other_seed(seed))

    def question(self, on_escape: Action) -> Dialog | None:
        """Between two waves, the player has to choose an upgrade."""
        if self.game.offer and not self.replay:
            return cards.upgrade_card(self.game, self._choose_upgrade, on_escape)
        return None

    def step(self) -> None:
        could_fling = self.game.can_fling(self.state)
        packs_due = [each.tick for each in self.game.warnings if each.kind == "pack"]
        self.workspace.step()
        if self.game.can_fling(self.state) and not could_fling:
            self.ui.speaker.play("ready")
        if self.state.tick in packs_due and not self.game.is_over:
            self.ui.speaker.play("pack")
        for event in self.game.events:
            onslaught_effects.show_event(event, self.workspace, self.context.effects, self.ui.speaker)

    def point(self, pointer: Pointer) -> bool:
        """A right click flings. So does a right drag, because a click with a moving mouse is reported as a drag."""
        flings = pointer.kind in ("remove", "pan") and not self.replay
        if flings:
            self._fling()
        return flings

    def _fling(self) -> None:
        if self.game.can_fling(self.state) and self._is_running and not self.game.offer:
            self.simulation.do(Fling())
            self.ui.speaker.play("fling")
            self.context.effects.shake(3, self.state.tick)

    def _choose_upgrade(self, name: str) -> None:
        self.ui.close()
        self.simulation.do(Choose(name))
        self.ui.speaker.play("wave")

    # Ending.

    def leave(self) -> None:
        self._give_up()

    def _give_up(self) -> None:
        """If the player quits or retries in the middle of a game, end it and save its score."""
        if self.game.score and not (self.replay or self.is_over()):
            self.simulation.do(Retire())
            self.record_result()

    def is_over(self) -> bool:
        return self.game.is_over

    def record_result(self) -> bool:
        with self.ui.reporting():
            self._scores.add(self._summary(), Replay.of(self.simulation))
        return self._scores.is_record

    def ending(self) -> Dialog:
        after_replay = Button("Watch again", "reset", selected=True) if self.replay else None
        return self._scores.ending(self._summary(), self._watch, self.quit, after_replay, self.recap())

    def recap(self) -> list[Control]:
        return cards.recap(self.game, self.simulation.seed if self._daily else None)

    def _summary(self) -> GameSummary:
        game = self.game
        return GameSummary(game.score, game.number, game.catches, game.best_combo, self.simulation.seed)

    def _watch(self, best: Score) -> None:
        self.context.go(onslaught_scene(best=best, back=self.back))

    # Controls.

    def title(self) -> str:
        return "Seed of the day" if self._daily else super().title()

    def things_to_try(self) -> list[str]:
        return [
            "Catch Blue to grow your flock, then fling it at Green",
            "Catch again within two seconds, to raise the combo",
            "Fly into a turquoise ring for a shield, double points or more followers",
        ]

    def counters(self) -> list[Control]:
        def time_to_next_wave() -> str:
            return clock_time(max(self.game.wave_ends - self.state.tick, 0) + SECOND - 1)

        return [
            Counter("Score", lambda: f"{self.game.score:,}", ACCENT, digits=7),
            Counter("Wave", lambda: self.game.number, digits=3),
            Counter("Next in", time_to_next_wave, digits=5),
            Lives(self.workspace, lambda: self.game.lives),
        ]

    def buttons(self) -> list[Control]:
        scores = Button(
            "Best scores", lambda: self.ui.open(self._scores.card(self._watch)), "With replays", icon="star"
        )
        fling = Button("Fling", "fling", icon="flock", enabled=lambda: self.game.can_fling(self.state))
        return [scores] if self.replay else [fling, scores]

    def actions(self) -> dict[str, Action]:
        """The upgrades on offer are chosen with the number keys, which in other scenes choose tools."""
        if self.replay:
            return {}
        actions: dict[str, Action] = {"fling": self._fling}
        for number, name in enumerate(self.game.offer, 1):
            actions[f"tool_{number}"] = functools.partial(self._choose_upgrade, name)
        return actions

    def layout_key(self) -> object:
        return tuple(self.game.offer)

    def extend_hint(self, hint: str) -> str:
        fling = "X or the left trigger flings" if self.ui.gamepad.in_use else "X or right click flings"
        return f"{hint}; {fling}"

    # Drawing.

    def markers(self) -> Sequence[Marker]:
        return onslaught_effects.onslaught_markers(self.workspace)

    def entrances(self) -> Sequence[Marker]:
        return [Marker(point, referee.GATE_RADIUS) for point in entry_points(self.state)]

    def draw_over_world(self, view: pygame.Surface, blend: float) -> None:
        camera = self.workspace.view
        onslaught_effects.draw_pickups(view, camera, self.game.pickups)
        onslaught_effects.draw_lightning(view, camera, self.context.effects.bursts, self.state.tick)
        onslaught_effects.draw_giants(view, self.workspace, blend)

    def draw_hud(self, hud: Hud) -> None:
        if self.game.is_over:
            return
        followers = len(rows_of(self.state, FLOCK))
        can_fling = self.game.can_fling(self.state)
        self._draw_gauges(hud, followers, can_fling)
        if self._is_running:
            self._draw_advice(hud, followers, can_fling)

    def _draw_gauges(self, hud: Hud, followers: int, can_fling: bool) -> None:
        game = self.game
        tick = self.state.tick
        hud.gauge(f"FLING ×{followers}", (tick - game.flung_at) / game.reload, ACCENT if can_fling else DIM, 1)
        if tick < game.double_ends:
            hud.gauge("DOUBLE", (game.double_ends - tick) / referee.PICKUP_LASTS, onslaught_effects.PICKUP_COLOUR, 2)
        if game.combo > 1 and tick < game.wave_ends:
            idle = max(tick - game.scored_at, 0)
            hud.combo(game.combo, 1 - idle / game.combo_lasts, idle, game.combo / game.top_combo)

    def _draw_advice(self, hud: Hud, followers: int, can_fling: bool) -> None:
        game = self.game
        age = self.state.tick - game.began_at
        left = game.wave_ends - self.state.tick
        if left <= 0:
            hud.headline(f"Wave {game.number} cleared", colour=ACCENT)
        elif age < WAVE_TITLE_TICKS:
            hud.headline(game.wave.title, game.wave.advice, opacity=min((WAVE_TITLE_TICKS - age) / 30, 1))
        elif left <= 3 * SECOND:
            hud.line(f"Hold on for {math.ceil(left / SECOND)}", WARNING)
        elif not (followers or self.replay):
            hud.line("Nobody is left to fling. Catch Blue for a new flock")
        elif game.flung_at < 0 and can_fling and not self.replay:
            hud.line("Point at Blue or Green, and press X to fling your flock")
