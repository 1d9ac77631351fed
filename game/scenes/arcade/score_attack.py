"""The first screen of score attack. It shows the rules, and offers Onslaught, the seed of the day and Classic."""

import datetime

import pygame

from game.render.palette import ACCENT
from game.scenes.arcade.attack import cards
from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.scenes.common.backdrop import Backdrop
from game.scenes.scene import Exit, Scene
from game.sim.base.units import TICKS_PER_SECOND
from game.storage.onslaught_scores import Score, Scores, seed_of
from game.ui import Button, Control, Dialog, Figure, Heading, Row


class ScoreAttackScene(Scene):
    """One card, with a flock flying behind it."""

    def enter(self) -> None:
        self._backdrop = Backdrop()
        self._blend = 0.0  # the fraction of a tick that has passed since the flock last moved

    def update(self, seconds: float) -> None:
        """Move the flock. Open the card, also when a button has closed it and its game then failed to open."""
        self._blend += min(seconds * TICKS_PER_SECOND * (0.5 if self.options.calm else 1), 1)
        if self._blend >= 1:
            self._blend -= 1
            self._backdrop.tick(None)
        if not (self.ui.dialog or self._next):
            self.ui.open(self._card())

    def draw(self, view: pygame.Surface, blend: float) -> None:
        self._backdrop.draw(view, self._blend, self.options, 1)

    def _card(self) -> Dialog:
        scores = Scores.load()
        today = seed_of(datetime.date.today())
        records = ("Best score", next(iter(scores.best), None)), ("Best on today's seed", scores.best_of_day(today))
        bests = [self._record(name, best) for name, best in records if best]
        rows = cards.rules(self.ui.gamepad.in_use)
        if bests:
            rows += [Heading("Records"), *bests]
        buttons = (
            Button("Play", lambda: self.go(onslaught_scene(back=self)), "A new seed each game", selected=True),
            Button(
                "Seed of the day",
                lambda: self.go(onslaught_scene(today, daily=True, back=self)),
                "The same waves for everybody today",
            ),
            Button("Classic", lambda: self.go(classic_scene(back=self)), "The original game, with scores of its own"),
            Button("Menu", "back"),
        )
        return Dialog(
            "Score attack: Onslaught", rows, buttons, colour=ACCENT, width=600, on_escape=lambda: self.go(Exit.MENU)
        )

    def _record(self, name: str, best: Score) -> Control:
        watch = Button("Watch", lambda: self.go(onslaught_scene(best=best, back=self)), "Watch its replay", icon="play")
        return Row(Figure(name, f"{best.score:,}", ACCENT), Row(Row(), watch))
