"""A level is one file, solution included."""

import dataclasses

import pytest

from game.arcade.bots.solvers import attempt, shepherd
from game.arcade.challenge import referee_in
from game.arcade.replay import Replay
from game.sim.base.errors import InputError
from game.sim.editing.commands import Steer
from game.storage.assets import asset
from game.storage.toml import challenges, solutions

HOMEWORK = """
version = 1
title = "Into the pen"
about = "Bring 30 sheep into the pen."
seed = 4

[world]
edges = "field"

[species.sheep]
colour = "#FFFFFF"

[[flocks]]
species = "sheep"
position = [0.2, 0.5]
count = 50

[goal]
kind = "herd"
species = "sheep"
count = 30
radius = 0.2
seconds = 60
stars = [60, 30, 15]

[[places]]
position = [0.8, 0.5]

[[tools]]
kind = "lure"
count = 1
radius = 0.4
strength = 2
held = true
"""


def test_a_win_becomes_the_solution_of_a_level_that_had_none():
    level = challenges.from_text(HOMEWORK)
    assert (level.name, level.seed, level.can_show_solution()) == ("into-the-pen", 4, False)
    won = attempt(level, shepherd, 0.5)
    stricter = HOMEWORK.replace("[60, 30, 15]", "[59, 29, 14]")
    proof = challenges.from_text(stricter).proved_by(Replay.of(won)).solution
    shared = challenges.from_text(stricter + solutions.text_of(proof))
    watched = shared.solution.cue(shared.begin)
    watched.step(won.tick)
    assert referee_in(watched.state).verdict == referee_in(won.state).verdict
    assert referee_in(won.state).verdict.stars and shared.can_show_solution()
    assert not dataclasses.replace(shared, seed=5).can_show_solution()


@pytest.mark.slow
def test_ten_minutes_of_steering_fit_in_a_level_file():
    replay = Replay(1, "abc", 36_000, tuple((tick, Steer((tick / 36_000, 0.5))) for tick in range(0, 36_000, 3)))
    twice = solutions.replaced(solutions.replaced(HOMEWORK, Replay(1, "", 0, ())), replay)
    assert challenges.from_text(twice).solution == replay


@pytest.mark.parametrize("packed", ['"AAAA"', '"é"', "3", '"eJyLjgUAARUAuQ=="'])
def test_a_damaged_solution_is_named(packed):
    with pytest.raises(InputError, match=r"\[solution\].*damaged"):
        challenges.from_text(f"{HOMEWORK}[solution]\nreplay = {packed}")


def test_the_seed_may_be_left_out():
    first, second = (challenges.from_text(HOMEWORK.replace("seed = 4", "")) for _ in range(2))
    assert first.begin().state_hash() == second.begin().state_hash()


def test_a_bad_file_costs_only_its_own_level(tmp_path):
    (tmp_path / "bad.toml").write_text(HOMEWORK.replace("seconds", "secnds"))
    (tmp_path / "round-up.toml").write_text(HOMEWORK)
    (level,), (problem,) = challenges.load_folder(tmp_path)
    assert "bad.toml" in problem and "secnds" in problem
    assert challenges.stars_key(level) != challenges.stars_key(challenges.built_in()[0]) == level.name


def test_a_level_is_told_from_a_scenario(tmp_path):
    paths = asset("challenges", "01-round-up.toml"), asset("scenarios", "arena.toml"), tmp_path / "missing.toml"
    assert [challenges.is_level(path) for path in paths] == [True, False, False]
