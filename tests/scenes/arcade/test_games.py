"""Challenges, played through real events."""

import math

import pytest

from game.arcade.builds import build_of
from game.arcade.challenge import Verdict
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.sim.build import ends_of
from game.sim.entities import Fan, Portal, Wall
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from tests.sandbox import (
    play,  # noqa: F401
    to_the_end,
)

LEVELS = {each.name: each for each in challenges.built_in()}


@pytest.fixture
def level(play):  # noqa: F811
    def start(name):
        game = play(challenge_scene(LEVELS[name], LevelsScene()))
        game.click("Start")
        return game

    return start


def test_a_puzzle_is_won_with_the_mouse_and_its_stars_are_kept(level):
    game = level("bank-shot")
    game.drag(game.at(0.446, 0.443), game.at(0.632, 0.517))
    assert to_the_end(game) == "Perfect"
    assert Trophies.load().stars == {"bank-shot": 3}
    game.click("Next")
    assert game.ui.dialog.title == LEVELS["the-hunt"].scenario.title


def test_after_a_loss_the_solution_can_be_watched_and_earns_nothing(level):
    game = level("fog-run")
    assert to_the_end(game) == "Not this time"
    game.click("Watch solution")
    assert to_the_end(game) == "That is one way" and game.scene.mode.referee.verdict.stars == 3
    assert Trophies.load().stars == {}
    game.click("My turn")
    assert not game.scene.mode.replay and game.state.tick == 0


def test_a_tool_runs_out_with_a_message_and_a_retry_keeps_what_was_built(level):
    game = level("bank-shot")
    for y in (0.1, 0.2, 0.3, 0.5):
        game.drag(game.at(1.2, y), game.at(1.4, y))
    assert "none left" in game.toasts()[-1]
    game.run(5)
    game.press("r")
    placed = game.scene.mode.referee.own_entities(game.state)
    assert game.state.tick == 0 and [type(each) for each in placed] == [Wall] * 3


def test_a_puzzle_can_be_rewound_and_a_flight_cannot(level):
    for name, tick in (("round-up", 4), ("first-flight", 5)):
        game = level(name)
        while game.state.tick < 5:
            game.scene.tick()
        game.press(",")
        assert (game.state.tick, "Timeline" in game.labels()) == (tick, tick == 4)


def built(game):
    return game.scene.mode.referee.own_entities(game.state)


@pytest.mark.parametrize("name", ["updraft", "clean-water", "wormhole", "rendezvous", "sorting-office", "smokescreen"])
def test_every_kind_of_part_is_laid_with_the_mouse_as_the_solution_has_it(level, name):
    game = level(name)
    for piece in build_of(LEVELS[name]):
        game.press(str(1 + [tool.is_for(piece) for tool in LEVELS[name].tools].index(True)))
        start = end = piece.position
        if isinstance(piece, Wall):
            start, end = ends_of(piece)
        elif isinstance(piece, Portal):
            end = piece.exit
        elif isinstance(piece, Fan):
            end = tuple(x + wind / 20 for x, wind in zip(start, piece.wind, strict=True))
        game.drag(game.at(*start), game.at(*end))
        laid = built(game)[-1]
        for key in {"position", "half", "exit", "wind", "radius"} & {*dir(piece)}:
            assert getattr(laid, key) == pytest.approx(getattr(piece, key), abs=0.05 if key == "wind" else 0.002)


def test_a_change_starts_a_building_puzzle_again_and_can_be_undone(level):
    game = level("bank-shot")
    game.run(30)
    game.drag(game.at(1.2, 0.2), game.at(1.4, 0.2))
    assert (game.state.tick, len(built(game))) == (0, 1)
    game.run(10)
    game.drag(game.at(1.4, 0.2), game.at(1.2, 0.7))
    assert (game.state.tick, built(game)[0].half) == (0, pytest.approx((0, 0.125), abs=0.002))
    game.press("ctrl+z")
    assert (game.state.tick, built(game)[0].half) == (10, pytest.approx((0.1, 0), abs=0.002))
    game.press("ctrl+z")
    assert (game.state.tick, built(game)) == (30, [])


def test_a_portals_mouths_stay_within_the_budget(level):
    game = level("wormhole")
    game.drag(game.at(0.6, 0.3), game.at(1.5, 0.3))
    game.drag(game.at(0.6, 0.3), game.at(0.1, 0.3))
    (portal,) = built(game)
    assert math.dist(portal.position, portal.exit) == pytest.approx(0.4) and not game.toasts()


def test_a_failed_build_opens_no_card_and_is_still_there_after_the_solution(level):
    game = level("rendezvous")
    game.click(game.at(0.2, 0.7))
    game.run(400)
    mine = built(game)
    assert not game.scene.mode.referee.verdict.stars and not game.ui.dialog
    game.click("Solution")
    assert game.scene.mode.replay and built(game) != mine
    game.press("esc")
    assert not game.scene.mode.replay and built(game) == mine


def test_a_failed_run_goes_back_to_where_the_hawks_sat_and_waits_for_a_change(level):
    game = level("smokescreen")
    game.scene.playback.paused = False
    while not game.scene.playback.paused:
        game.scene.tick()
    assert (game.state.tick, game.state.counts()["geese"]) == (0, 24)
    game.click(game.at(0.6, 0.4))
    assert not game.scene.playback.paused


def test_the_briefing_gives_the_budget_and_esc_goes_back(play):  # noqa: F811
    game = play(challenge_scene(LEVELS["bank-shot"], levels := LevelsScene()))
    assert "You have 3 walls. A wall can span 16% of the field's width." in game.labels()
    game.press("esc")
    assert game.scene is levels


def test_cards_show_the_best_result_and_what_is_next_and_a_reward_is_worn(play):  # noqa: F811
    for name, stars, mark in (("round-up", 3, 8.25), ("bank-shot", 2, 2.0)):
        Trophies.load().add_result(name, Verdict(1, stars, mark), higher_is_better=False)
    game = play(LevelsScene())
    assert [card.best for card in game.scene.cards[:3]] == ["8.3 s", "", "2 parts"]
    assert [card.label for card in game.scene.cards if card.is_next] == ["2. First flight"]
    for label in ("Rewards", "Dart shape", "Long trails: 12 stars", "Close", "2. First flight"):
        game.click(label)
    assert (game.state.species[0].shape, game.view.display.trail_length) == ("dart", 0.4)


def test_a_damaged_trophies_file_is_mentioned(play, home):  # noqa: F811
    home.mkdir(exist_ok=True)
    (home / "trophies.json").write_text("{")
    assert "kept as trophies.json.damaged" in play(LevelsScene()).toasts()[0]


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
