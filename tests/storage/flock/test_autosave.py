"""The shelf, and the autosave that writes to it without holding up the frame."""

import threading

import pytest

import game
from game.storage.flock import autosave, container, saves, shelf
from tests.storage.runs import played


def start(saver, world):
    saver.start(world.simulation, "", lambda path: path.write_bytes(b"picture"))


def keep(world, entry=None):
    saver = autosave.Autosaver(entry or shelf.new_entry("Pond"))
    start(saver, world)
    saver.finish()
    return saver


def kept():
    return [game.load(each.path).state_hash() for each in shelf.entries()]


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


def test_two_copies_that_opened_one_world_keep_one_each():
    opened, worlds = keep(game.create("empty")).entry, [game.create("empty", seed=seed) for seed in (1, 2)]
    entries = [keep(world, opened).entry for world in worlds]
    for world, entry in zip(worlds, entries, strict=True):
        world.step()
        keep(world, entry)
    assert sorted(kept()) == sorted(world.state_hash() for world in worlds)


def test_the_limit_takes_the_oldest_unnamed_worlds_and_never_a_named_one(monkeypatch):
    monkeypatch.setattr(shelf, "MOST_UNNAMED", 2)
    world = game.create("empty")
    named = shelf.rename(keep(world).entry, "  My   pond ")
    ids = [keep(world).entry.id for _ in range(4)]
    assert [each.id for each in shelf.entries()] == [ids[3], ids[2], named.id] and named.title == "My pond"
    assert shelf.restore(shelf.deleted()[0]).id == ids[1]
    monkeypatch.setattr(shelf, "DELETED_DAYS", -1)
    keep(world)
    assert {each.id for each in shelf.entries()} >= {named.id, ids[1]} and not shelf.deleted()
    assert len(list(named.path.parent.glob("*.png"))) == 4


def test_a_world_whose_record_is_damaged_is_still_there_and_safe():
    entry = keep(game.create("empty")).entry
    entry.record_path.write_text("{")
    assert [(each.path, each.named) for each in shelf.entries()] == [(entry.path, True)]
