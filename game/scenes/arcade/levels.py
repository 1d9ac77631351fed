"""The list of challenges, in chapters, with the best result in each and the rewards that the stars unlock."""

import dataclasses
import functools
from collections.abc import Sequence

import pygame

from game.arcade.challenge import MOST_STARS, Challenge
from game.render.appearance import species_colour
from game.render.palette import ACCENT, DIM, FIELD, PANEL
from game.render.view import Marker
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.markers import markers_for
from game.scenes.arcade.rewards import rewards_card
from game.scenes.arcade.stars import draw_stars
from game.scenes.common.cards.card import ScenarioCard, is_low
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell, RowPerGroup
from game.sim.model.species import new_species
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from game.ui import Action, Button, Counter, Layout
from game.ui.widgets.pen import Pen


class LevelCard(ScenarioCard):
    """A level, pictured as it runs with no input. `best` is the player's best mark in it, if there is one."""

    picture_tick = 80
    caption = 0
    is_built_in = True
    is_next = False  # whether it is marked as the level to play next

    def __init__(
        self, number: int, challenge: Challenge, stars: int, action: Action, best: float | None = None
    ) -> None:
        super().__init__(challenge.scenario, action)
        self._label = f"{number}. {challenge.scenario.title}"
        self.challenge = challenge
        self.stars = stars
        self.best = "" if best is None else challenge.goal.mark_in_words(best)

    def start(self) -> Simulation:
        return self.challenge.begin()

    def markers(self, simulation: Simulation) -> Sequence[Marker]:
        return [dataclasses.replace(marker, label="") for marker in markers_for(simulation)]

    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        right = pen.area.right - 3
        words = "NEXT" if self.is_next else self.best
        width = pen.measure(words, 11, bold=True) + 14 if words else 0
        height = 16 if is_low(pen) else 22
        middle = 3 + height / 2
        stars = pygame.FRect(0, 3, 2.5 * height, height).move_to(right=right)
        pen.box(stars, PANEL)
        draw_stars(pen, stars.center, 0.65 * height, self.stars)
        if words:
            pen.box((3, 3, width, height), ACCENT if self.is_next else PANEL)
            pen.text(words, (10, middle), FIELD if self.is_next else DIM, 11, bold=True)


class LevelsScene(CardGridScene):
    """The Challenges screen, with a row of cards for each chapter. Every level is open from the start."""

    def __init__(self) -> None:
        super().__init__(RowPerGroup())

    def enter(self) -> None:
        self.trophies = Trophies.load()
        levels = enumerate(challenges.built_in(), 1)
        cards = [self._card(number, level) for number, level in levels]
        # The next to play is the first with no star. Once all are won, it is the first with a star left to earn.
        unfinished = [card for card in cards if card.stars < MOST_STARS]
        if unfinished:
            min(unfinished, key=lambda card: card.stars > 0).is_next = True
        self.show_cards(cards, lambda card: Cell(card, card.challenge.chapter))
        for problem in filter(None, (self.trophies.notice, *challenges.built_in_folder().problems)):
            self.ui.toast(problem, bad=True)

    def layout(self) -> Layout:
        stars = Counter("Stars", f"{self.trophies.total_stars}/{MOST_STARS * len(challenges.built_in())}", ACCENT)
        rewards = Button("Rewards", self._show_rewards, "Shapes and trails that your stars unlock", icon="star")
        hint = "Every level is open. The first few teach the controls"
        return Layout("Challenges", [stars], [rewards], hint=hint, board=self.board)

    def _card(self, number: int, level: Challenge) -> LevelCard:
        play = functools.partial(self._play, level)
        return LevelCard(number, level, self.trophies.stars_of(level.name), play, self.trophies.marks.get(level.name))

    def _play(self, challenge: Challenge) -> None:
        self.go(challenge_scene(challenge, self))

    def _show_rewards(self) -> None:
        colour = species_colour([new_species("red", ())], 0, self.options.colour_blind)
        self.ui.open(rewards_card(self.trophies, colour))
