"""Challenges and their cards, played through real events."""

import pytest

from game.scenes.arcade.challenge import challenge_scene
from game.scenes.scene import Scene
from game.storage.trophies import Trophies
from tests.sandbox import to_the_end
from tests.scenes.arcade.games import LEVELS


@pytest.mark.slow
def test_after_a_loss_the_solution_can_be_watched_and_earns_nothing(level):
    game = level("fog-run")
    assert to_the_end(game) == "Not this time"
    game.click("Watch solution")
    assert to_the_end(game) == "That is one way" and game.scene.mode.referee.verdict.stars == 3
    assert Trophies.load().stars == {}
    game.click("My turn")
    assert not game.scene.mode.replay and game.state.tick == 0


def test_a_puzzle_can_be_rewound_and_a_flight_cannot(level):
    for name, tick in (("round-up", 4), ("first-flight", 5)):
        game = level(name)
        while game.state.tick < 5:
            game.scene.tick()
        game.press(",")
        assert (game.state.tick, "Timeline" in game.labels()) == (tick, tick == 4)


def test_the_briefing_gives_the_budget_and_esc_goes_back(play):
    game = play(challenge_scene(LEVELS["bank-shot"], back := Scene()))
    assert "You have 3 walls. A wall can span 16% of the field's width." in game.labels()
    game.press("esc")
    assert game.scene is back


@pytest.mark.parametrize(("name", "word", "count"), [("fog-run", "FOG", 5), ("mother-goose", "FOOD", 6)])
def test_fog_and_food_are_named_until_they_can_be_seen(level, name, word, count):
    scene = level(name).scene
    assert [each.label for each in scene.mode.markers()].count(word) == count
    while scene.state.tick < 60:
        scene.tick()
    assert word not in [each.label for each in scene.mode.markers()]


@pytest.mark.parametrize(
    ("name", "counted"), [("underdog", {"Green"}), ("smokescreen", {"Geese"}), ("sheepdog", set())]
)
def test_the_top_bar_counts_the_species_that_tells_of_danger(level, name, counted):
    game = level(name)
    assert {each.name.capitalize() for each in game.scene.state.species} & set(game.labels()) == counted
