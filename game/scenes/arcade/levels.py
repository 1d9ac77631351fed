"""The list of challenges, with the stars won in each."""

import dataclasses
import functools
from collections.abc import Sequence

from game.arcade.challenge import MOST_STARS, Challenge
from game.render.palette import ACCENT
from game.render.view import Marker
from game.scenes.arcade.challenge import ChallengeScene
from game.scenes.arcade.markers import markers_for
from game.scenes.arcade.stars import draw_stars
from game.scenes.gallery import CAPTION, Card, Gallery
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from game.ui import Action, Control, Counter, Layout
from game.ui.widgets.pen import Pen


class LevelCard(Card):
    """A challenge as it looks before anybody has helped it."""

    settling = 80

    def __init__(self, number: int, challenge: Challenge, stars: int, action: Action) -> None:
        super().__init__(challenge.scenario, action)
        self._label = f"{number}. {challenge.scenario.title}"
        self._challenge, self.stars = challenge, stars

    def start(self) -> Simulation:
        return self._challenge.begin()

    def markers(self, simulation: Simulation) -> Sequence[Marker]:
        return [dataclasses.replace(marker, label="") for marker in markers_for(simulation)]

    def paint(self, pen: Pen) -> None:
        super().paint(pen)
        draw_stars(pen, (pen.area.right - 38, pen.area.bottom - CAPTION + 16), 16, self.stars)


class LevelsScene(Gallery):
    """Every level is open from the start."""

    def enter(self) -> None:
        super().enter()
        for problem in challenges.built_in_folder().problems:
            self.ui.toast(problem, bad=True)

    def make_cards(self) -> list[Card]:
        self.trophies = Trophies.load()
        return [
            LevelCard(number, each, self.trophies.stars_of(each.name), functools.partial(self._play, each))
            for number, each in enumerate(challenges.built_in(), 1)
        ]

    def layout(self) -> Layout:
        levels = challenges.built_in()
        won = f"{sum(self.trophies.stars_of(each.name) for each in levels)}/{MOST_STARS * len(levels)}"
        stars = Counter("Stars", won, ACCENT)
        return Layout("Challenges", [stars], self.doors(), hint="The first few teach the controls", board=self.board)

    def doors(self) -> list[Control]:
        """The buttons at the top right, which lead to other lists of levels."""
        return []

    def _play(self, challenge: Challenge) -> None:
        self.go(ChallengeScene(challenge, self))
