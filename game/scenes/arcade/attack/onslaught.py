"""Plays Onslaught, and keeps and shows its best scores."""

import dataclasses
import datetime
import functools
import math
from collections.abc import Sequence

import pygame

from game.arcade.onslaught import referee
from game.arcade.onslaught.field import emitters, rows_of
from game.arcade.onslaught.referee import SECOND, Choose, Fling, Mark, Onslaught, Retire, game_in
from game.arcade.onslaught.upgrades import PICKUPS
from game.arcade.onslaught.waves import FLOCK, HUNTERS, PREY
from game.arcade.replay import Replay
from game.render.appearance import THREAT, icon
from game.render.effects import Burst
from game.render.hud import HOT, Hud, Popup
from game.render.palette import ACCENT, DIM, TEXT, WARNING, rgb
from game.render.strokes import Strokes
from game.render.view import Marker
from game.scenes.arcade.attack import cards
from game.scenes.arcade.attack.shared import AttackScene, Lives, score_table, scores_card
from game.scenes.common.seeds import other_seed
from game.scenes.common.time_controls import clock_time
from game.scenes.scene import Exit, Scene
from game.sim.simulation import Simulation
from game.storage.onslaught_scores import Score, Scores
from game.storage.toml import waves
from game.ui import Action, Button, Control, Counter, Dialog, Heading, Layout, Pointer, Text
from game.ui.widgets import icons

GIFT, LIGHTNING = rgb("#4DE8E0"), rgb("#D9C2FF")
TITLE_TICKS = 4 * SECOND
TALLY_TICKS, TALLY_REACH = 25, 0.14
FLASH_TICKS = 9  # for which lightning is seen
FEEL = {  # by kind of event: the radius of its burst and its shake, in points, and its sound
    "catch": (34, 1.5, "score"),
    "wound": (44, 3, "strike"),
    "downed": (50, 4, "strike"),
    "giant": (170, 12, "thunder"),
    "bolt": (130, 6, "thunder"),
    "hurt": (110, 0, "hurt"),
    "lost": (20, 0, ""),
    "left": (26, 0, ""),
    "cleared": (120, 0, "cleared"),
    **dict.fromkeys(PICKUPS, (70, 0, "pickup")),
}


class OnslaughtScene(AttackScene):
    """Each game has a new seed, unless it is `daily`. Given a `best` score, it shows that game's replay."""

    _tally: tuple[Popup, int] | None  # the latest rising figure, and its points

    def __init__(
        self, seed: int | None = None, best: Score | None = None, daily: bool = False, origin: Scene | Exit = Exit.MENU
    ) -> None:
        seed = best.seed if best else other_seed(0) if seed is None else seed
        super().__init__(
            functools.partial(referee.begin, waves.built_in(), seed), best.replay() if best else None, origin
        )
        self._daily, self._scores = daily, Scores.load()
        self._result: Score | None = None
        self._is_record = False

    @property
    def game(self) -> Onslaught:
        return game_in(self.state)

    # What it offers.

    def layout(self) -> Layout:
        def wait() -> str:
            return clock_time(max(self.game.wave_ends - self.state.tick, 0) + SECOND - 1)

        status = [
            Counter("Score", lambda: f"{self.game.score:,}", ACCENT, digits=7),
            Counter("Wave", lambda: self.game.number, digits=3),
            Counter("Next in", wait, digits=5),
            Lives(self.workspace, lambda: self.game.lives),
        ]
        scores = Button("Best scores", lambda: self.ui.open(scores_card(self._table())), "With replays", icon="star")
        fling = Button("Fling", "fling", icon="flock", enabled=lambda: self.game.can_fling(self.state))
        controls = [*([] if self.replay else [fling]), scores, *self.time.buttons()]
        return dataclasses.replace(super().layout(), status=status, controls=controls, bottom=self.time.bottom())

    def layout_key(self) -> object:
        return tuple(self.game.offer)

    def hint(self) -> str:
        fling = "X or the left trigger flings" if self.ui.gamepad.in_use else "X or right click flings"
        return super().hint() if self.replay else f"{super().hint()}; {fling}"

    def actions(self) -> dict[str, Action]:
        if self.replay:
            return super().actions()
        choices = {f"tool_{k}": functools.partial(self._choose, name) for k, name in enumerate(self.game.offer, 1)}
        return {**super().actions(), **choices, "fling": self._fling}

    def point(self, pointer: Pointer) -> None:
        """A right click flings, also when the hand is moving too fast for it to count as a click."""
        if pointer.kind in ("remove", "pan") and not self.replay:
            self._fling()
        else:
            super().point(pointer)

    def _fling(self) -> None:
        if self.game.can_fling(self.state) and not (self.time.countdown or self.playback.paused or self.game.offer):
            self.simulation.do(Fling())
            self.ui.speaker.play("fling")
            self.shake(3)

    def _choose(self, name: str) -> None:
        self.ui.close()
        self.simulation.do(Choose(name))
        self.pilot.let_go()
        self.ui.speaker.play("wave")

    # The run.

    def tick(self) -> None:
        if self.game.offer and not self.replay:
            self.ui.open(cards.upgrade_card(self.game, self._choose, self.pause))
        else:
            super().tick()

    def step(self) -> None:
        self.workspace.step()
        for event in self.game.events:
            self._show(event)

    def _show(self, event: Mark) -> None:
        tick, combo, (radius, shake, sound) = self.state.tick, self.game.combo, FEEL[event.kind]
        of = self.workspace.colour_of
        colours = {"catch": of(PREY), "hurt": of(FLOCK), "lost": of(FLOCK), "bolt": LIGHTNING, "cleared": ACCENT}
        self.bursts.append(
            Burst(event.position, tick, GIFT if event.kind in PICKUPS else colours.get(event.kind, of(HUNTERS)), radius)
        )
        self.shake(shake)
        if sound:
            self.ui.speaker.play(sound, min(max(combo - 1, 0), 12) if sound == "score" else 0)
        if event.points:
            self._show_points(event)
        if event.kind in PICKUPS:
            self.popups.append(Popup("{0.title}: {0.about}".format(PICKUPS[event.kind]), event.position, tick, GIFT))
        if event.kind == "hurt":
            self.hit_at = tick
        if event.kind == "giant":
            self.celebrate()

    def _show_points(self, event: Mark) -> None:
        """Points won close together add up to one growing figure, where several would hide each other."""
        points, last = event.points, self._tally
        if (
            last
            and 0 <= event.tick - last[0].tick < TALLY_TICKS
            and math.dist(event.position, last[0].position) < TALLY_REACH
        ):
            points += last[1]
            self.popups = [each for each in self.popups if each is not last[0]]
        popup = Popup(f"+{points:,}", event.position, event.tick, ACCENT, 16 + 2 * min(math.isqrt(points) // 6, 9))
        self.popups.append(popup)
        self._tally = popup, points

    def get_ready(self) -> None:
        super().get_ready()
        self._tally = None

    def next_attempt(self) -> Simulation:
        self._retire()
        seed = self.simulation.seed
        return referee.begin(waves.built_in(), seed if self._daily else other_seed(seed))

    def leave(self) -> None:
        self._retire()

    def _retire(self) -> None:
        """A game that is given up keeps its score."""
        if self.in_flight and self.game.score:
            self.simulation.do(Retire())
            self._keep_score()

    def is_over(self) -> bool:
        return self.game.is_over

    def is_won(self) -> bool:
        return self._is_record

    def conclude(self) -> None:
        self._keep_score()
        self.ui.speaker.play("win" if self._is_record else "lose")

    def _keep_score(self) -> None:
        game, seed = self.game, self.simulation.seed
        self._result = Score(game.score, game.number, seed, datetime.date.today().isoformat())
        self._scores = Scores.load()  # another window may have added to them
        rivals = [self._scores.best_of_day(seed)] if self._daily else self._scores.best
        self._is_record = game.score > max((each.score for each in rivals if each), default=0)
        if game.score:
            with self.ui.reporting():
                self._scores.add(self._result, Replay.of(self.simulation), self._daily)

    def ending(self) -> Dialog:
        game = self.game
        story = f"Wave {game.number}  ·  {game.catches} caught  ·  best combo ×{game.best_combo}"
        rows: list[Control] = [Text(f"{game.score:,}", ACCENT, 38, True, True), Text(story, TEXT, 14, centred=True)]
        record = "Today's best!" if self._daily else "A new best!"
        title = "End of the replay" if self.replay else record if self._is_record else "Game over"
        buttons = Button("Watch again" if self.replay else "Play again", "reset", selected=True), Button("Quit", "back")
        return Dialog(title, [*rows, Heading("Best scores"), *self._table()], buttons, width=480, on_escape=self.quit)

    def _table(self) -> list[Control]:
        return score_table(
            self._scores.best, lambda best: self.go(OnslaughtScene(best=best, origin=self.origin)), self._result
        )

    # What it shows.

    def markers(self) -> Sequence[Marker]:
        """Where something is about to come, what there is to pick up, what burns, and the pilot's shield."""
        state, game, markers = self.state, self.game, []
        for each in game.warnings:
            share = 1 - (each.tick - state.tick) / referee.WARNING
            look = (referee.BOLT_RADIUS, LIGHTNING) if each.kind == "bolt" else (referee.GATE_RADIUS, THREAT)
            markers.append(Marker(each.position, *look, True, "!", share))
        markers += [Marker(each.position, each.radius, HOT) for each in emitters(state, "fear")]
        for each in game.pickups:
            markers.append(Marker(each.position, 0.032, GIFT, progress=(each.tick - state.tick) / referee.PICKUP_EVERY))
        if (shield := game.shield_ends - state.tick) > 0 and state.pilot_row is not None and not game.is_over:
            markers.append(
                Marker(self.workspace.position_of(state.pilot_row), 0.05, GIFT, progress=shield / referee.SHIELD)
            )
        return markers

    def draw_world(self, view: pygame.Surface, blend: float) -> None:
        super().draw_world(view, blend)
        camera, game, boids = self.workspace.view, self.game, self.state.boids
        for each in game.pickups:
            if at := camera.to_screen(each.position):
                picture = icons.icon(PICKUPS[each.kind].icon, round(24 * camera.scale), GIFT)
                view.blit(picture, picture.get_rect(center=at))
        for burst in self.bursts:
            lit = burst.colour == LIGHTNING and self.state.tick - burst.tick < FLASH_TICKS and not camera.calm
            if lit and (at := camera.to_screen(burst.position)):
                picture = icons.icon("bolt", round(150 * camera.scale), TEXT)
                view.blit(picture, picture.get_rect(midbottom=at))
        for row in rows_of(self.state, HUNTERS) if game.wave.health > 1 else ():
            x, y = (boids.position[row] - (1 - blend) * boids.step[row]).tolist()
            if (at := camera.to_screen((x, y))) and (rim := camera.to_screen((x + game.wave.reach, y))):
                ink, radius, left = Strokes(), math.dist(at, rim), 1 - game.wounds / game.health
                ink.glow(at, 2 * radius, THREAT, 0.4)
                ink.ring(at, 1.15 * radius, 4 * camera.scale, THREAT, 1, math.pi * (left - 0.5), math.pi * left)
                ink.paint(view)
                heading = round(math.atan2(boids.direction[row, 1], boids.direction[row, 0]), 1)
                picture = icon(
                    game.wave.hunter.shape, self.workspace.colour_of(HUNTERS), min(round(2.3 * radius), 256), heading
                )
                view.blit(picture, picture.get_rect(center=at))

    def draw_hud(self, hud: Hud) -> None:
        game, tick = self.game, self.state.tick
        if game.is_over:
            return
        followers, ready = len(rows_of(self.state, FLOCK)), game.can_fling(self.state)
        hud.gauge(f"FLING ×{followers}", (tick - game.flung_at) / game.reload, ACCENT if ready else DIM, 1)
        if tick < game.double_ends:
            hud.gauge("DOUBLE", (game.double_ends - tick) / referee.PICKUP_LASTS, GIFT, 2)
        age, left = tick - game.began_at, game.wave_ends - tick
        if game.combo > 1 and left > 0:
            idle = max(tick - game.scored_at, 0)
            hud.combo(game.combo, 1 - idle / game.combo_lasts, idle, game.combo / game.top_combo)
        if self.time.countdown or self.playback.paused:
            return
        if left <= 0:
            hud.headline(f"Wave {game.number} cleared", colour=ACCENT)
        elif age < TITLE_TICKS:
            hud.headline(game.wave.title, game.wave.advice, opacity=min((TITLE_TICKS - age) / 30, 1))
        elif left <= 3 * SECOND:
            hud.line(f"Hold on for {math.ceil(left / SECOND)}", WARNING)
        elif not (followers or self.replay):
            hud.line("Nobody is left to fling. Catch Blue for a new flock")
        elif game.flung_at < 0 and ready and not self.replay:
            hud.line("Point at Blue or Green, and press X to fling your flock")
