"""The Presets screen: a card for each built-in world. Each world is a file in `assets/scenarios/`."""

import pygame

from game.scenes.common.cards.card import PictureSteps, ScenarioCard
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell, LargestPictures
from game.scenes.sandbox.opening import open_scene
from game.storage.assets import asset
from game.storage.toml import scenarios
from game.ui import Action, Layout

GROUPS = {
    "Hunting": ("arena", "five", "murmuration", "skywar"),
    "Flocking": ("mill", "terrarium", "vicsek", "bands"),
    "Life": ("wolves", "evolution", "spirals", "cells"),
    "Ecology": ("meadow", "ants", "slime", "epidemic"),
    "Workshop": ("particles", "downpour", "empty"),
    "Machines": ("machine", "clockwork", "waterworks"),
}
GROUP_OF = {name: group for group, names in GROUPS.items() for name in names}


class PresetCard(ScenarioCard):
    """A built-in world. One that would take long to run ships with its picture, which `benchmarks.ecosystems` makes."""

    caption = 0
    is_built_in = True

    def __init__(self, name: str, action: Action) -> None:
        super().__init__(scenarios.load(name), action)
        self._thumbnail_path = asset("thumbnails", f"{name}.jpg")

    def picture_cost(self, colour_blind: bool) -> int:
        return -1 if self._has_thumbnail(colour_blind) else super().picture_cost(colour_blind)

    def make_picture(self, colour_blind: bool) -> PictureSteps:
        if self._has_thumbnail(colour_blind):
            yield pygame.image.load(self._thumbnail_path)
        else:
            yield from super().make_picture(colour_blind)

    def _has_thumbnail(self, colour_blind: bool) -> bool:
        """The shipped pictures are in the normal palette only."""
        return self._thumbnail_path.is_file() and not colour_blind


class PresetsScene(CardGridScene):
    def __init__(self) -> None:
        super().__init__(LargestPictures())

    def enter(self) -> None:
        self.show_cards(list(GROUP_OF), self._cell)

    def layout(self) -> Layout:
        return Layout("Presets", hint="Each is a short scenario file, like one you could write", board=self.board)

    def _cell(self, name: str) -> Cell:
        return Cell(PresetCard(name, lambda: self.go(open_scene(name))), GROUP_OF[name])
