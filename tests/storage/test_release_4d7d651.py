"""What the second release stored opens whole. Neither this file nor the folder beside it is ever changed."""

import functools
import json
import shutil
import warnings
from pathlib import Path

import pytest

import game
from game.arcade.onslaught import referee
from game.storage import own_levels
from game.storage.flock import shelf
from game.storage.onslaught_scores import Scores
from game.storage.toml import challenges, waves
from game.storage.trophies import Trophies

RELEASE = Path(__file__).with_name("release-4d7d651")
EXPECTED = json.loads((RELEASE / "expected.json").read_text(encoding="utf-8"))  # as that release gave them
WORLDS = EXPECTED["worlds"]


@pytest.fixture(autouse=True)
def released_home(home):
    shutil.copytree(RELEASE / "home", home)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # which is how `game.load` gives a notice
        yield
    assert not list(home.rglob("*.damaged"))


def test_the_four_worlds_are_on_the_shelf_with_their_names_and_pictures():
    entries = shelf.entries()
    assert {each.path.name: each.title for each in entries} == {name: each["title"] for name, each in WORLDS.items()}
    assert all(each.picture_path.is_file() and json.loads(each.view) for each in entries)


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_opens_plays_on_and_rewinds(name, home, backend):
    expected = WORLDS[name]
    world = game.load(home / "worlds" / name)
    assert (world.tick, world.state_hash()) == (expected["tick"], expected["hash_as_saved"])
    world.step(120)
    assert world.state_hash() == expected["hash_120_ticks_later"]
    world.seek(0)
    assert world.state_hash() == expected["hash_at_start"]


@pytest.mark.slow
@pytest.mark.parametrize("name", WORLDS)
def test_saved_again_a_world_replays_its_whole_past(name, home, tmp_path):
    expected = WORLDS[name]
    game.load(home / "worlds" / name).save(tmp_path / "again.flock")
    world = game.load(tmp_path / "again.flock")
    world.seek(0)
    assert world.state_hash() == expected["hash_at_start"]
    world.step(expected["tick"])
    assert world.state_hash() == expected["hash_as_saved"]


def test_the_level_is_listed_and_its_solution_wins():
    (path,) = own_levels.paths()
    level = challenges.load(path)
    assert level.scenario.title == "Reef rescue"
    run = level.solution.cue(level.begin)
    run.step(level.solution.ticks)
    assert run.state.referee.verdict.stars > 0


def test_the_stars_and_the_rewards_are_there():
    trophies = Trophies.load()
    assert trophies.total_stars == EXPECTED["stars"]
    assert (trophies.stars_of("first-flight"), trophies.marks["fog-run"]) == (2, 8.4)
    assert [each.name for each in trophies.worn()] == ["Ring shape", "Comet trails"]


@pytest.mark.slow
@pytest.mark.parametrize("rank", range(2))
def test_a_game_of_onslaught_replays_to_its_end(rank):
    expected = EXPECTED["onslaught_replays"][rank]
    best = Scores.load().best[rank]
    run = best.replay().cue(functools.partial(referee.begin, waves.built_in(), best.seed))
    run.step(expected["ticks"])
    assert best.score == run.state.referee.score == expected["score"]
    assert run.state.referee.is_over
    assert run.state_hash() == expected["hash_at_end"]
