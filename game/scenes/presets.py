"""The gallery of built-in worlds."""

import functools
from collections.abc import Generator

import pygame

from game.scenes.catalogue import scene_for
from game.scenes.gallery import Card, Gallery
from game.storage.assets import asset
from game.storage.toml import scenarios
from game.ui import Action, Layout

GROUPS = {
    "Hunting": ("arena", "five", "murmuration", "skywar"),
    "Flocking": ("mill", "terrarium", "vicsek", "bands"),
    "Life": ("wolves", "evolution", "spirals", "cells"),
    "Workshop": ("particles", "downpour", "machine", "empty"),
}


class PresetCard(Card):
    """A world that would take long to run ships with its picture, which `benchmarks.ecosystems` makes."""

    caption = 0

    def __init__(self, name: str, group: str, action: Action) -> None:
        super().__init__(scenarios.load(name), action)
        self.group, self._shipped = group, asset("thumbnails", f"{name}.jpg")

    def effort(self, colour_blind: bool) -> int:
        return -1 if self._is_shipped(colour_blind) else super().effort(colour_blind)

    def develop(self, colour_blind: bool) -> Generator[pygame.Surface | None, None, None]:
        if self._is_shipped(colour_blind):
            yield from [pygame.image.load(self._shipped)] * 2
        else:
            yield from super().develop(colour_blind)

    def _is_shipped(self, colour_blind: bool) -> bool:
        return self._shipped.is_file() and not colour_blind


class PresetsScene(Gallery):
    def make_cards(self) -> list[Card]:
        listed = ((name, group) for group, members in GROUPS.items() for name in members)
        return [PresetCard(name, group, functools.partial(self._play, name)) for name, group in listed]

    def layout(self) -> Layout:
        return Layout("Presets", hint="Each is a short scenario file, like one you could write", board=self.board)

    def _play(self, name: str) -> None:
        self.go(scene_for(name))
