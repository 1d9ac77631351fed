"""The list of challenges, with its stars and rewards."""

import pytest

from game.arcade.challenge import Verdict
from game.render.outfit import Outfit
from game.scenes.arcade.levels import LevelsScene
from game.storage.trophies import Trophies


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


def test_a_damaged_trophies_file_is_mentioned(play, home):
    home.mkdir(exist_ok=True)
    (home / "trophies.json").write_text("{")
    assert "kept as trophies.json.damaged" in play(LevelsScene()).toasts()[0]
