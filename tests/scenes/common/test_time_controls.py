"""Pausing, stepping, resetting, rewinding, and the end of a hunt."""

import numpy as np
import pytest

from game.scenes.common import time_controls
from game.sim.editing.commands import AddBoids
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.ui.widgets import dialogs


def hash_at(tick, seed=1):
    simulation = Simulation(scenarios.load("arena").tuned({"boids": 60}), seed)
    simulation.step(tick)
    return simulation.state_hash()


@pytest.fixture
def game(play):
    return play("arena", boids=60)


@pytest.fixture
def slow_seeks(monkeypatch):
    """Every seek takes a frame for each tick."""
    monkeypatch.setattr(dialogs, "WORK_SLICE", -1)
    monkeypatch.setattr(time_controls, "SCRUB_SLICE", -1)


@pytest.mark.slow
def test_the_frame_rate_does_not_change_what_happens(play):
    hashes = set()
    for fps in (30, 60, 144):
        game = play("arena", size=(960, 600), boids=60)
        game.take("Erase")
        game.down(game.at(0.3, 0.3))
        game.press("space")
        game.frames(fps // 2, seconds=1 / fps)
        game.up(game.at(0.3, 0.3))
        game.take("Emitter")
        game.drag(game.at(0.3, 0.6), game.at(0.4, 0.4))
        game.frames(fps // 2, seconds=1 / fps)
        assert game.state.tick == 60
        hashes.add(game.simulation.state_hash())
    assert len(hashes) == 1


@pytest.mark.parametrize("by", ["click", "press"])
def test_the_transport_works_by_button_and_by_key(game, by):
    def use(label, key):
        game.click(label) if by == "click" else game.press(key)

    use("Play", "space")
    use("Faster", "]")
    game.frames(3)
    use("Slower", "[")
    game.frames(3)
    use("Step", ".")
    game.frames(3)
    assert game.simulation.state_hash() == hash_at(10)
    use("Step back", ",")
    assert game.simulation.state_hash() == hash_at(9)
    use("Reset", "r")
    use("Step back", ",")
    assert (game.simulation.state_hash(), game.toasts()) == (hash_at(0), [])


def test_scrubbing_back_and_playing_on_replays_what_was_done(game):
    game.run(50)
    game.take("Spawn")
    game.click(game.at(0.2, 0.2))
    game.run(50)
    end = game.simulation.state_hash()
    game.slide("Timeline", 0.2)
    assert game.state.tick in range(18, 23)
    assert game.simulation.state_hash() == hash_at(game.state.tick)
    game.run(100 - game.state.tick)
    assert game.simulation.state_hash() == end
    game.slide("Timeline", 0)
    game.press("end")
    assert game.simulation.state_hash() == end


def test_time_stands_still_while_the_bar_is_held_and_then_runs_on(game):
    game.run(60)
    game.press("space")
    game.down("Timeline")
    held_at = game.state.tick
    game.frames(3)
    assert game.state.tick == held_at < 60
    game.up("Timeline")
    game.frames(3)
    assert game.state.tick == held_at + 3


def test_acting_after_a_rewind_starts_a_new_future(game):
    game.run(60)
    game.slide("Timeline", 0.5)
    game.enter("Evade", "2")
    assert game.simulation.timeline.end == game.state.tick < 60


@pytest.mark.usefixtures("slow_seeks")
def test_a_long_seek_shows_progress_and_can_be_cancelled(game):
    game.run(50)
    game.press(",")
    assert game.ui.dialog.title == "Going to 0:00"
    game.click("Cancel")
    assert (game.ui.dialog, game.simulation.state_hash()) == (None, hash_at(50))
    game.press(",")
    game.frames(25)
    assert (game.ui.dialog, game.simulation.state_hash()) == (None, hash_at(49))


@pytest.mark.usefixtures("slow_seeks")
def test_a_slow_scrub_shows_keyframes_and_lands_exactly_on_release(game):
    game.run(100)
    game.down("Timeline")
    assert game.state.tick == 30
    game.up("Timeline")
    game.frames(25)
    assert game.simulation.state_hash() == hash_at(50)


@pytest.fixture
def won(play):
    game = play()
    game.given(AddBoids("red", np.float32([(0.5, 0.5)]), np.float32([0])))
    assert game.ui.dialog is None, "a species that is merely alone has not won"
    game.given(AddBoids("blue", np.float32([(0.501, 0.5)]), np.float32([0])))
    game.press(".")
    return game


def test_the_last_species_gets_a_banner_that_offers_a_new_game(won):
    assert won.ui.dialog.title == "Red wins"
    won.click("Play again")
    assert (won.ui.dialog, won.state.tick) == (None, 0)
    assert won.simulation.seed != 1


def test_the_banner_goes_with_a_rewind_and_stays_away_once_dismissed(won):
    won.press(",")
    assert won.ui.dialog is None
    won.press(".")
    won.click("Keep watching")
    won.run(5)
    assert won.ui.dialog is None
