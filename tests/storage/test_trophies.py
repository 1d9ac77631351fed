"""Stars, best scores and challenge files."""

import shutil
from pathlib import Path

import pytest

from game.arcade.challenge import Verdict
from game.arcade.replay import Replay
from game.arcade.rewards import REWARDS
from game.sim.base.errors import InputError
from game.sim.editing.commands import Steer
from game.storage.assets import asset
from game.storage.preferences import Preferences
from game.storage.toml import challenges
from game.storage.trophies import KEPT_SCORES, BestScore, Trophies

REPLAY = Replay(1, "abc", 9, ((3, Steer((1.0, 0.0), True)),))


def test_only_the_best_stars_and_marks_are_kept():
    for stars, mark in ((1, 40.0), (3, 9.0), (0, 2.0), (2, 15.0)):
        Trophies.load().add_result("round-up", Verdict(1, stars, mark), higher_is_better=False)
        Trophies.load().add_result("ring-road", Verdict(1, stars, mark), higher_is_better=True)
    assert (Trophies.load().stars_of("round-up"), Trophies.load().marks) == (3, {"round-up": 9, "ring-road": 40})


def test_one_reward_of_each_sort_is_worn_and_only_once_it_is_earned():
    dart, trail, drop, ring = REWARDS[:4]
    trophies = Trophies({**{each.name: 3 for each in challenges.built_in()[:7]}, "own/easy": 3})
    for reward in (dart, trail, drop):
        trophies.equip(reward)
    assert (trophies.total_stars, Trophies.load().worn()) == (21, [trail, drop])
    trophies.equip(ring)
    assert Trophies.load().worn() == [trail]


def test_only_the_best_scores_and_their_replays_are_kept(home):
    for score in (30, 10, 70, 50, 20, 60, 40):
        Trophies.load().add_score(BestScore(score, 1, 1, 7, "2031-04-27"), REPLAY)
    scores = Trophies.load().scores
    assert [each.score for each in scores] == [70, 60, 50, 40, 30]
    assert all(each.replay() == REPLAY for each in scores) and len(list((home / "replays").iterdir())) == KEPT_SCORES


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1, "record": {"is": "Trophies", "stars": 3}}'])
def test_a_damaged_file_is_set_aside(home, content):
    home.mkdir()
    (home / "trophies.json").write_text(content)
    assert "kept as trophies.json.damaged" in Trophies.load().notice
    assert Trophies.load() == Trophies() and (home / "trophies.json.damaged").read_text() == content


def test_the_home_folder_of_version_1_still_opens_whole(home):
    """The first release wrote these files. They must never be made again."""
    shutil.copytree(Path(__file__).with_name("version_1_home"), home)
    trophies, options = Trophies.load(), Preferences().options
    assert trophies == Trophies({"round-up": 2}, [BestScore(120, 2, 5, 7, "2031-04-27")])
    assert trophies.scores[0].replay() == REPLAY
    assert (options.volume, options.colour_blind) == (0.25, True)


@pytest.mark.parametrize(
    ("old", "new", "mention"),
    [
        ('"herd"', '"hurd"', "herd"),
        ("[45, 18, 10]", "[10, 18, 45]", "falling"),
        ("[[places]]", "[[plaices]]", "places"),
    ],
)
def test_a_mistake_in_a_challenge_is_named(tmp_path, old, new, mention):
    (tmp_path / "mine.toml").write_text(asset("challenges", "01-round-up.toml").read_text().replace(old, new))
    with pytest.raises(InputError, match=f"mine.toml.*{mention}"):
        challenges.load(tmp_path / "mine.toml")
