"""Where the controls are, at every size of window."""

import itertools
import random

import pygame
import pytest

from game import ui
from game.scenes.arcade.levels import LevelsScene
from game.scenes.sandbox.presets import PresetsScene
from tests.driver import Driver, reachable_controls


@pytest.mark.parametrize(
    ("size", "preferred"), [((960, 600), 1), ((960, 600), 2), ((1000, 1400), 0.75), ((2500, 620), 1), ((3840, 2160), 1)]
)
def test_every_control_can_be_reached_after_a_resize(game, size, preferred):
    labels = game.labels()
    game.scene.preferences.change("interface_scale", preferred)
    game.resize(*size)
    assert game.labels() == labels
    for panel, element in reachable_controls(game.ui):
        for _ in range(20):
            if not panel.rect.contains(element.rect):
                game.wheel(panel.rect.center, 1 if element.rect.top < panel.rect.top else -1)
        game.ui.router.position = element.rect.center
        game.ui.router.hit_test()
        assert game.ui.router.hovered is element
        assert game.app.shell.screen.get_rect().contains(element.rect)
    for panel in game.ui.panels:
        assert not any(a.rect.colliderect(b.rect) for a, b in itertools.combinations(panel.elements, 2))
    game.click("Reset")
    assert game.scene.fired == ["reset"]


def test_the_interface_grows_with_the_window(game):
    small = game.find("Pause").rect.height
    game.resize(3840, 2160)
    assert 2 * small < game.find("Pause").rect.height <= 3 * small


def test_tab_gives_the_world_the_whole_window_and_a_button_brings_the_panels_back(game):
    view = game.ui.view
    game.press("tab")
    assert (game.ui.view, game.labels()) == (game.app.shell.screen.get_rect(), ["Panels"])
    game.click("Panels")
    assert game.ui.view == view


def test_a_page_keeps_its_scroll_and_follows_its_version(game):
    scrolled = game.find("Defaults").rect.copy()
    game.click("World")
    game.press("3")
    assert "Tool Lure" in game.labels()
    game.click("Species")
    assert scrolled in [element.rect for _, element in reachable_controls(game.ui)]


@pytest.mark.parametrize("size", [(960, 600), (1280, 720)])
def test_a_cards_tip_is_whole_and_covers_no_other_card(size, monkeypatch):
    monkeypatch.setattr(PresetsScene, "update", lambda self, seconds: None)  # no pictures are needed
    with Driver(PresetsScene(), size) as game:
        for card in game.scene.cards:
            card.tip = card.about  # as on the card of a player's own level
            game.move(card.label)
            game.frames(2, seconds=1)
            (tip,) = [each for each in game.ui.manager.get_sprite_group().sprites() if "@tip" in each.class_ids[-1:]]
            assert game.find(card.label).rect.contains(tip.rect)
            assert " ".join(each.text for each in tip) == card.tip


def test_a_tip_that_is_too_long_for_its_card_is_whole(monkeypatch):
    monkeypatch.setattr(LevelsScene, "update", lambda self, seconds: None)
    with Driver(LevelsScene(), (960, 600)) as game:
        for card in game.scene.cards:
            game.move(card.label)
            game.frames(2, seconds=1)
            (tip,) = [each for each in game.ui.manager.get_sprite_group().sprites() if "@tip" in each.class_ids[-1:]]
            assert " ".join(each.text for each in tip) == card.tip
            assert all(each.rect.bottom <= tip.rect.bottom for each in tip)


def test_nothing_is_left_behind_by_rebuilding(game):
    count = len(game.ui.manager.get_sprite_group().sprites())
    for _ in range(3):
        game.click("World")
        game.enter("Seed", "5")
        game.resize(1000, 700)
        game.press("f1", "esc", "tab", "tab")
        game.resize(1280, 720)
        game.click("Species")
    assert len(game.ui.manager.get_sprite_group().sprites()) == count


def test_drawing_only_what_changed_gives_the_same_picture_as_drawing_everything(game):
    chance = random.Random(1)
    doings = [
        lambda: game.move(chance.choice(["Pause", "Help", "Cohesion", "2 Spawn", (5, 300)])),
        lambda: game.ui.toast("Hello"),
        lambda: game.wheel((988, 400), chance.choice([-1, 1])),
        lambda: game.ui.open(ui.Dialog("Banner", [ui.Text(lambda: str(game.scene.ticks))], modal=False)),
        lambda: game.enter("Agility", "0.5"),
    ]
    for _ in range(25):
        chance.choice(doings)()
        game.frames(chance.choice([1, 7, 45]))
        game.ui.dirty = False
        whole = pygame.Surface(game.app.shell.screen.size, 0, game.app.shell.screen)
        game.scene.draw(whole.subsurface(game.ui.view), 1)
        game.ui.manager.draw_ui(whole)
        assert pygame.image.tobytes(whole, "RGB") == pygame.image.tobytes(game.app.shell.screen, "RGB")
