"""The shelf loses no world that matters: not to another running game, its own limit or a damaged record."""

import json
import time

import pytest

import game
from game.storage.flock import shelf
from tests.storage.flock.saving import keep, kept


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
    monkeypatch.setattr(shelf, "MOST_DELETED", 0)
    keep(world)
    assert {each.id for each in shelf.entries()} >= {named.id, ids[1]} and not shelf.deleted()
    assert len(list(named.path.parent.glob("*.png"))) == 4


def test_a_world_whose_record_is_damaged_is_still_there_and_safe():
    entry = keep(game.create("empty")).entry
    entry.record_path.write_text("{")
    assert [(each.path, each.named) for each in shelf.entries()] == [(entry.path, True)]


YEAR = 365 * 24 * 3600


@pytest.mark.parametrize("jump", [-YEAR, 0, YEAR])
def test_what_is_kept_and_its_order_do_not_depend_on_the_clock(monkeypatch, jump):
    monkeypatch.setattr(shelf, "MOST_UNNAMED", 2)
    monkeypatch.setattr(shelf, "MOST_DELETED", 2)
    world = game.create("empty")
    now = time.time()
    ids = []
    for step in range(5):
        monkeypatch.setattr(time, "time", lambda step=step: now + step * jump)
        ids.append(keep(world).entry.id)
    assert [each.id for each in shelf.entries()] == [ids[4], ids[3]]
    assert [each.id for each in shelf.deleted()] == [ids[2], ids[1]]
    assert shelf.read(ids[0]) is None


def test_records_without_numbers_keep_the_order_of_their_times_behind_a_new_save():
    world = game.create("empty")
    old = [keep(world).entry for _ in range(3)]
    for entry, years_ahead in zip(old, (2, 3, 1), strict=True):
        content = json.loads(entry.record_path.read_text())
        del content["record"]["save_number"]
        content["record"]["saved_at"] += years_ahead * YEAR
        entry.record_path.write_text(json.dumps(content))
    new = keep(world).entry
    assert [each.id for each in shelf.entries()] == [new.id, old[1].id, old[0].id, old[2].id]
