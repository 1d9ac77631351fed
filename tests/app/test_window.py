"""The size of the window on each kind of desktop."""

import sys

import pygame
import pytest

from game.app import window
from game.storage.preferences import Preferences


@pytest.mark.parametrize(
    ("desktop", "scale", "size"),
    [
        ((1920, 1080), 1, (1280, 720)),
        ((1366, 768), 1, (1280, 688)),
        ((2560, 1440), 1, (1920, 1080)),
        ((1920, 1080), 1.25, (1600, 900)),
        ((1920, 1080), 1.5, (1920, 960)),
        ((3840, 2160), 2, (2560, 1440)),
    ],
)
def test_the_window_grows_with_the_desktops_scale_and_fits(desktop, scale, size):
    assert window.size_for(desktop, scale) == size


@pytest.mark.parametrize("retina", [False, True])
def test_a_mac_gets_every_pixel_only_if_asked(retina, monkeypatch):
    preferences, asked, real = Preferences(), {}, pygame.Window
    preferences.change("retina", retina)
    preferences.save()
    monkeypatch.setattr(pygame, "Window", lambda *given, **options: asked.update(options) or real(*given))
    monkeypatch.setattr(sys, "platform", "darwin")
    window.open_window(None, headless=False).destroy()
    assert asked["allow_high_dpi"] is retina
