"""The list of challenges, with its stars and rewards."""

import itertools
from unittest import mock

import pytest

from game.arcade.challenge import Verdict
from game.render import text
from game.render.outfit import Outfit
from game.scenes.arcade.levels import LevelsScene
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from tests.ui.input.test_gamepad import button


@pytest.mark.slow
def test_cards_show_the_best_result_and_what_is_next_and_a_reward_is_worn(play):
    for name, stars, mark in (("round-up", 3, 8.25), ("bank-shot", 2, 2.0)):
        Trophies.load().add_result(name, Verdict(1, stars, mark), higher_is_better=False)
    game = play(LevelsScene())
    assert [card.best for card in game.scene.cards[:3]] == ["8.3 s", "", "2 parts"]
    assert [card.label for card in game.scene.cards if card.is_next] == ["2. First flight"]
    for label in ("Rewards", "Dart shape", "Long trails: 12 stars", "Close", "2. First flight"):
        game.click(label)
    assert game.view.outfit == Outfit((game.state.species[0].name,), "dart", trail=0)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 720), (960, 600)])
@pytest.mark.parametrize("device", ["keyboard", "pad"])
def test_every_card_is_in_view_and_is_reached_in_order(play, size, device):
    game = play(LevelsScene(), size)

    def move(way):
        game.press(way) if device == "keyboard" else button(game, f"DPAD_{way.upper()}")

    for number, (_, cards) in enumerate(itertools.groupby(game.scene.cards, lambda card: card.challenge.chapter)):
        if number:
            move("down")
        for _ in range(6):
            move("left")
        for card in cards:
            assert game.ui.focused.control is card and game.ui.view.contains(game.ui.focused.rect)
            move("right")
    game.press("enter") if device == "keyboard" else button(game, "A")
    assert game.ui.dialog.title == challenges.built_in()[-1].scenario.title


@pytest.mark.slow
def test_no_title_is_cut_short_in_the_smallest_window(play):
    with mock.patch.object(text, "draw", wraps=text.draw) as draw:
        game = play(LevelsScene(), (960, 600))
    assert {card.label for card in game.scene.cards} <= {call.args[1] for call in draw.call_args_list}


@pytest.mark.slow
def test_a_pad_reaches_the_rewards(play):
    game = play(LevelsScene())
    for name in ("Y", *["DPAD_RIGHT"] * 5, "DPAD_UP", "A"):
        button(game, name)
    assert game.ui.dialog.title == "Rewards"


def test_a_damaged_trophies_file_is_mentioned(play, home):
    home.mkdir(exist_ok=True)
    (home / "trophies.json").write_text("{")
    assert "kept as trophies.json.damaged" in play(LevelsScene()).toasts()[0]
