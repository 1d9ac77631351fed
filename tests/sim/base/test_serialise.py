"""Stored names are data, and a new field is invisible at its default."""

import dataclasses
import json
from pathlib import Path

import pytest

import game
import game.storage.flock.saves
import game.storage.flock.shelf
import game.storage.onslaught_scores
import game.storage.trophies
from game.sim.base import serialise
from game.sim.base.serialise import stored

RELEASED = json.loads(Path(__file__).with_name("released_records.json").read_text())


@pytest.fixture(autouse=True)
def scratch_registry(monkeypatch):
    monkeypatch.setattr(serialise, "RECORD_FORMATS", dict(serialise.RECORD_FORMATS))
    monkeypatch.setattr(serialise, "_CLASSES", dict(serialise._CLASSES))


def later_release(tag, fields, **renamed):
    """The record with this tag as a later release might define it."""
    del serialise._CLASSES[tag]
    return stored(tag, **renamed)(dataclasses.make_dataclass("Renamed", fields))


def test_a_class_and_its_fields_can_be_renamed_and_reordered():
    before = game.create("arena", seed=3).simulation.state.rng
    data, hash = serialise.encode(before, []), serialise.digest(before)
    renamed = later_release("Dice", [("used", int), ("key", int)], key="seed", used="drawn")
    after = serialise.decode(renamed, data)
    assert (after.key, after.used, serialise.digest(after)) == (3, before.drawn, hash)


def test_a_new_field_shows_only_once_it_is_changed():
    before = game.create("arena", seed=3).simulation.state.rng
    grown = later_release("Dice", [("seed", int), ("drawn", int), ("bias", float, 0.0)])
    same, other = grown(3, before.drawn), grown(3, before.drawn, 0.5)
    assert serialise.digest(same) == serialise.digest(before) != serialise.digest(other)
    assert [serialise.decode(grown, serialise.encode(each, [])) for each in (same, other)] == [same, other]


def test_a_field_of_version_1_cannot_lose_its_tag():
    with pytest.raises(KeyError, match="drawn"):
        later_release("Dice", [("seed", int), ("used", int)])


def test_the_rules_version_is_stored_but_not_hashed():
    state = game.create("empty").simulation.state
    hash, state.rules_version, arrays = serialise.digest(state), 7, []
    assert serialise.digest(state) == hash
    assert serialise.decode(type(state), serialise.encode(state, arrays), arrays).rules_version == 7


def defaults_by_tag():
    """{record: {field: its default, if that is plain data}}. A release adds its new ones to `released_records.json`."""
    found = {}
    for kind, record_format in serialise.RECORD_FORMATS.items():
        defaults = {field.name: field.default for field in dataclasses.fields(kind)}
        plain = {name: value for name, value in defaults.items() if isinstance(value, int | float | str)}
        found[record_format.tag] = {field.tag: plain.get(field.name) for field in record_format.fields}
    return found


@pytest.mark.parametrize("tag", RELEASED)
def test_a_released_tag_or_default_never_changes(tag):
    """Files leave out whatever is at its default, so another default would change what they mean."""
    assert RELEASED[tag].items() <= defaults_by_tag()[tag].items()
