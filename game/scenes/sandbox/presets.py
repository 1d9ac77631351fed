"""The Presets screen: a card for each built-in world. Each world is a file in `assets/scenarios/`."""

from collections.abc import Sequence
from functools import partial

import pygame

from game.scenes.common.cards.card import PictureSteps, ScenarioCard
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell, Pages
from game.scenes.sandbox.opening import open_scene
from game.storage.assets import asset
from game.storage.toml import scenarios
from game.ui import Action, Button, Control, Layout

# Each group fits on one page.
GROUPS = {
    "Flocks and hunters": ("arena", "five", "murmuration", "skywar", "mill", "terrarium", "vicsek", "bands"),
    "Living worlds": ("meadow", "wolves", "evolution", "epidemic", "ants", "slime", "spirals", "cells"),
    "Machines and particles": ("machine", "clockwork", "waterworks", "particles", "downpour"),
}


class PresetCard(ScenarioCard):
    """A built-in world. One that would take long to run ships with its picture, which `benchmarks.ecosystems` makes."""

    is_built_in = True

    def __init__(self, name: str, action: Action) -> None:
        super().__init__(scenarios.load(name), action)
        self.tip = ""  # its description fits on the card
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
    """Shows one group of presets at a time, each with its description."""

    def __init__(self) -> None:
        super().__init__(Pages())
        self._group = next(iter(GROUPS))

    def enter(self) -> None:
        self._show(self._group)

    def layout(self) -> Layout:
        return Layout("Presets", hint="Open one, and change anything in it", board=self.board)

    def header(self) -> tuple[Sequence[Control], Sequence[Control]]:
        return [Button(group, partial(self._show, group), selected=group == self._group) for group in GROUPS], ()

    def _show(self, group: str) -> None:
        self._group = group
        self.show_cards(GROUPS[group], self._cell)

    def _cell(self, name: str) -> Cell:
        return Cell(PresetCard(name, lambda: self.go(open_scene(name))))
