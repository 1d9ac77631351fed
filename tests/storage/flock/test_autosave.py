"""The autosave keeps the world without holding up the frame."""

import threading

import pytest

import game
from game.storage.flock import autosave, container, saves
from tests.storage.runs import played


def kept():
    return game.load(autosave.path()).state_hash()


def test_it_saves_after_a_minute_and_not_before():
    world, saver = played("arena", [0]), autosave.Autosaver()
    saver.update(world.simulation, 59)
    assert not autosave.exists()
    before = set(threading.enumerate())
    saver.update(world.simulation, 1)
    for writer in set(threading.enumerate()) - before:
        writer.join()
    assert kept() == world.state_hash()


def test_play_goes_on_while_it_writes_the_moment_that_it_was_asked_for(monkeypatch):
    world, saver, gate, write = played("particles", [0]), autosave.Autosaver(), threading.Event(), container.write
    monkeypatch.setattr(container, "write", lambda *arguments: gate.wait(60) and write(*arguments))
    asked, before = world.state_hash(), set(threading.enumerate())
    saver.update(world.simulation, 60)
    (writer,) = set(threading.enumerate()) - before
    world.step(5)
    world.set("wind", 1)
    assert not autosave.exists()
    gate.set()
    writer.join()
    assert kept() == asked
    saver.save_now(world.simulation)
    assert kept() == world.state_hash()


def test_a_failure_is_reported_once_and_tried_again(home):
    world, saver = played("arena", [0]), autosave.Autosaver()
    home.write_text("a file where the folder should be")
    with pytest.raises(game.InputError, match="autosave failed"):
        saver.save_now(world.simulation)
    saver.update(world.simulation, 1)
    home.unlink()
    saver.save_now(world.simulation)
    assert kept() == world.state_hash()


def test_a_rescue_leaves_the_autosave_alone():
    world = played("arena", [0])
    assert saves.load(autosave.rescue(world.simulation)).simulation.state_hash() == world.state_hash()
    assert not autosave.exists()
