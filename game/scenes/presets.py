"""The gallery of built-in worlds."""

import functools

from game.scenes.catalogue import scene_for
from game.scenes.gallery import Card, Gallery
from game.storage.toml import scenarios
from game.ui import Layout


class PresetsScene(Gallery):
    def make_cards(self) -> list[Card]:
        names = sorted(scenarios.built_in(), key=lambda name: name == "empty")
        return [Card(scenarios.load(name), functools.partial(self._play, name)) for name in names]

    def layout(self) -> Layout:
        return Layout("Presets", hint="Each is a short scenario file, like one you could write", board=self.board)

    def _play(self, name: str) -> None:
        self.go(scene_for(name))
