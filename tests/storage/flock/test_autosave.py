"""The autosave writes to the shelf without holding up the frame."""

import threading

import pytest

import game
from game.storage.flock import autosave, container, saves, shelf
from tests.storage.flock.saving import keep, kept, start
from tests.storage.runs import played


def test_play_goes_on_while_it_writes_the_moment_that_it_was_asked_for(monkeypatch):
    world, gate, write = played("particles", [0]), threading.Event(), container.write
    monkeypatch.setattr(container, "write", lambda *arguments: gate.wait(60) and write(*arguments))
    asked, saver = world.state_hash(), autosave.Autosaver(shelf.new_entry("Pond"))
    start(saver, world)
    world.step(5)
    world.set("wind", 1)
    assert saver.busy and not kept()
    gate.set()
    saver.finish()
    assert kept() == [asked]


def test_a_failure_is_reported_once_and_tried_again(home):
    world, saver = played("arena", [0]), autosave.Autosaver(shelf.new_entry("Pond"))
    home.write_text("a file where the folder should be")
    start(saver, world)
    with pytest.raises(game.InputError, match="autosave failed"):
        saver.finish()
    saver.report()
    home.unlink()
    assert keep(world, saver.entry) and kept() == [world.state_hash()]


def test_a_rescue_leaves_the_shelf_alone():
    world = played("arena", [0])
    assert saves.load(autosave.rescue(world.simulation)).simulation.state_hash() == world.state_hash()
    assert not kept()
