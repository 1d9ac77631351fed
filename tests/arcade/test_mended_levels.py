"""Levels that have changed since a release: their faults stay mended, and what players earned and saved is kept."""

import dataclasses
import json
import shutil
from pathlib import Path

import pytest

import game
from game.arcade.bots.pieces import Piece, build_from
from game.arcade.bots.solvers import verdict_of
from game.sim.entities import Effect
from game.storage.toml import challenges
from game.storage.trophies import Trophies

LEVELS = {each.name: each for each in challenges.built_in()}
STORAGE = Path(__file__).parent.parent / "storage"
SAVES = json.loads((STORAGE / "saves_in_levels" / "expected.json").read_text())  # written by release 4d7d651


def built(name, *pieces):
    level = LEVELS[name]
    return level.built_with(build_from(pieces, level))


@pytest.mark.parametrize("jet", range(4))
def test_in_clean_water_each_jet_of_embers_lands_in_the_cup(jet):
    """The jet plays alone, as water, so that the cup counts it. The longest flight takes about three seconds."""
    level = LEVELS["clean-water"]
    embers = [each for each in level.scenario.entities if getattr(each, "effect", None) == Effect.FEAR]
    walls = [each for each in level.scenario.entities if each.kind_name == "wall"]
    scenario = dataclasses.replace(level.scenario, entities=(*walls, embers[jet].changed({"effect": "none"})))
    run = dataclasses.replace(level, scenario=scenario).begin()
    run.step(200)
    before = run.state.referee.progress.done
    run.step(30)
    assert run.state.referee.progress.done - before > 0.95 * embers[jet].rate / 2


@pytest.mark.slow
@pytest.mark.parametrize("corners", [["top right"], ["bottom left"], ["top right", "bottom left"]], ids=" and ".join)
def test_in_the_refuge_a_bare_corner_holds_too_few_sheep(corners):
    gates = {"top right": Piece(1.46, 0.14, 45), "bottom left": Piece(0.14, 0.66, 45)}
    verdict = verdict_of(built("the-refuge", *map(gates.get, corners)))
    assert (verdict.stars, verdict.reason) == (0, "Fewer than 30 were left in all.")


def test_the_stars_and_the_marks_won_before_the_changes_are_kept(home):
    home.mkdir(exist_ok=True)
    shutil.copy(STORAGE / "release-4d7d651" / "home" / "trophies.json", home)
    trophies = Trophies.load()
    for name, parts in {"clean-water": 2, "wormhole": 2, "chain-reaction": 2, "the-refuge": 1}.items():
        key = challenges.stars_key(LEVELS[name])
        assert (trophies.stars_of(key), trophies.marks[key]) == (3, parts)


@pytest.mark.parametrize("name", SAVES)
def test_a_save_made_in_the_level_as_it_was_plays_on_and_rewinds(name):
    """The save of Wormhole has a portal in the cup, which the level no longer allows."""
    expected = SAVES[name]
    world = game.load(STORAGE / "saves_in_levels" / f"{name}.flock")
    assert world.state_hash() == expected["hash_as_saved"]
    world.seek(0)
    assert world.state_hash() == expected["hash_at_start"]
    world.step(60)
    assert world.state_hash() == expected["hash_30_ticks_later"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "cause"), [("two-basins", "down a drain"), ("poppy-field", "None are left")])
def test_a_lost_puzzle_names_the_real_cause(name, cause):
    assert cause in verdict_of(built(name)).reason
