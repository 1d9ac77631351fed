"""The way into score attack: its rules, and the choice of Onslaught, the seed of the day or Classic."""

import datetime

import pygame

from game.render.palette import ACCENT
from game.scenes.arcade.attack import cards
from game.scenes.arcade.attack.classic import ClassicScene
from game.scenes.arcade.attack.onslaught import OnslaughtScene
from game.scenes.backdrop import Backdrop
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.storage.onslaught_scores import Score, Scores, seed_of
from game.ui import Button, Control, Dialog, Figure, Heading, Row


class ScoreAttackScene(Scene):
    """One card over a flock."""

    def enter(self) -> None:
        self._backdrop = Backdrop()
        self._owed = 0.0  # ticks

    def update(self, seconds: float) -> None:
        """The flock flies on behind the card, which comes back if what it led to could not be opened."""
        self._owed += min(seconds * TICKS_PER_SECOND * (0.5 if self.options.calm else 1), 1)
        if self._owed >= 1:
            self._owed -= 1
            self._backdrop.tick(None)
        if not (self.ui.dialog or self._next):
            self.ui.open(self._card())

    def draw(self, view: pygame.Surface, blend: float) -> None:
        self._backdrop.draw(view, self._owed, self.options, 1)

    def _card(self) -> Dialog:
        scores, today = Scores.load(), seed_of(datetime.date.today())
        records = ("Best score", next(iter(scores.best), None)), ("Best on today's seed", scores.best_of_day(today))
        bests = [self._record(name, best) for name, best in records if best]
        rows = [*cards.rules(self.ui.gamepad.in_use), *([Heading("Records"), *bests] if bests else [])]
        buttons = (
            Button("Play", lambda: self.go(OnslaughtScene(origin=self)), "A new seed each game", selected=True),
            Button(
                "Seed of the day",
                lambda: self.go(OnslaughtScene(today, daily=True, origin=self)),
                "The same waves for everybody today",
            ),
            Button("Classic", lambda: self.go(ClassicScene(origin=self)), "The original game, with scores of its own"),
            Button("Menu", "back"),
        )
        return Dialog(
            "Score attack: Onslaught", rows, buttons, colour=ACCENT, width=600, on_escape=lambda: self.go(Exit.MENU)
        )

    def _record(self, name: str, best: Score) -> Control:
        watch = Button(
            "Watch", lambda: self.go(OnslaughtScene(best=best, origin=self)), "Watch its replay", icon="play"
        )
        return Row(Figure(name, f"{best.score:,}", ACCENT), Row(Row(), watch))
