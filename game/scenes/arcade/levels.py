"""The list of challenges, in chapters, with the best result in each and the rewards that the stars unlock."""

import dataclasses
import functools
import itertools
from collections.abc import Iterator, Sequence

import pygame

from game.arcade.challenge import MOST_STARS, Challenge
from game.arcade.rewards import REWARDS, Reward
from game.render.palette import ACCENT, DIM, FIELD, PANEL
from game.render.view import Marker
from game.scenes.arcade.challenge import ChallengeScene
from game.scenes.arcade.markers import markers_for
from game.scenes.arcade.stars import draw_stars
from game.scenes.gallery import Card, Gallery
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from game.ui import Action, Button, Control, Counter, Dialog, Heading, Layout, Row, Text
from game.ui.widgets.pen import Pen

MARGIN, GAP, HEADING = 24, 10, 20  # points


class LevelCard(Card):
    """A challenge as it looks before anybody has helped it. `best` is the best mark, if one is known."""

    settling = 80
    caption = 0
    is_next = False

    def __init__(
        self, number: int, challenge: Challenge, stars: int, action: Action, best: float | None = None
    ) -> None:
        super().__init__(challenge.scenario, action)
        self._label = f"{number}. {challenge.scenario.title}"
        self._challenge, self.stars = challenge, stars
        self.best = "" if best is None else challenge.goal.mark_in_words(best)

    def start(self) -> Simulation:
        return self._challenge.begin()

    def markers(self, simulation: Simulation) -> Sequence[Marker]:
        return [dataclasses.replace(marker, label="") for marker in markers_for(simulation)]

    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        right, words = pen.area.right - 3, "NEXT" if self.is_next else self.best
        width = pen.measure(words, 11, bold=True) + 14 if words else 0
        pen.box((right - 54, 3, 54, 22), PANEL)
        draw_stars(pen, (right - 27, 14), 14, self.stars)
        if words:
            pen.box((3, 3, width, 22), ACCENT if self.is_next else PANEL)
            pen.text(words, (10, 14), FIELD if self.is_next else DIM, 11, bold=True)


class LevelsScene(Gallery):
    """Every level is open from the start."""

    def enter(self) -> None:
        super().enter()
        for problem in filter(None, (self.trophies.notice, *challenges.built_in_folder().problems)):
            self.ui.toast(problem, bad=True)

    def make_cards(self) -> list[Card]:
        """The next to play is the first with no star or, once all are won, the first that has one left to earn."""
        self.trophies = trophies = Trophies.load()
        cards = []
        for number, level in enumerate(challenges.built_in(), 1):
            play = functools.partial(self._play, level)
            cards.append(LevelCard(number, level, trophies.stars_of(level.name), play, trophies.marks.get(level.name)))
            cards[-1].group = level.chapter
        unfinished = [card for card in cards if card.stars < MOST_STARS]
        if unfinished:
            min(unfinished, key=lambda card: card.stars > 0).is_next = True
        return list(cards)

    def layout(self) -> Layout:
        stars = Counter("Stars", f"{self.trophies.total_stars}/{MOST_STARS * len(challenges.built_in())}", ACCENT)
        rewards = Button("Rewards", self._show_rewards, "Shapes and trails that your stars unlock", icon="star")
        hint = "Every level is open. The first few teach the controls"
        return Layout("Challenges", [stars], [*self.doors(), rewards], hint=hint, board=self.board)

    def doors(self) -> list[Control]:
        """The buttons at the top right, which lead to other lists of levels."""
        return []

    def board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        """A row for each chapter, so that the numbers read in order."""
        chapters = [(name, list(cards)) for name, cards in itertools.groupby(self.cards, lambda card: card.group)]
        room = view.inflate(GAP - 2 * MARGIN, -MARGIN)
        for number, (name, cards) in enumerate(chapters):
            width, height = room.width / max(len(each) for _, each in chapters), room.height / len(chapters)
            top = room.y + number * height
            yield Heading(name), pygame.FRect(room.x + GAP / 2 + 2, top, room.width - GAP, HEADING)
            for place, card in enumerate(cards):
                cell = pygame.FRect(room.x + place * width, top + HEADING, width, height - HEADING)
                yield card, cell.inflate(-GAP, -GAP)

    def _play(self, challenge: Challenge) -> None:
        self.go(ChallengeScene(challenge, self))

    def _show_rewards(self) -> None:
        def button(reward: Reward) -> Button:
            def worn() -> bool:
                return reward in self.trophies.worn()

            if self.trophies.total_stars < reward.stars:
                return Button(f"{reward.name}: {reward.stars} stars", lambda: None, icon="lock", enabled=False)
            return Button(reward.name, lambda: self.trophies.equip(reward, not worn()), selected=worn)

        note = Text(
            "Stars unlock looks for your flock in the levels. Click one to put it on or take it off.", centred=True
        )
        rows = [Row(*map(button, REWARDS[first : first + 2])) for first in range(0, len(REWARDS), 2)]
        self.ui.open(Dialog("Rewards", [note, *rows], [Button("Close", lambda: None, selected=True)], width=460))
