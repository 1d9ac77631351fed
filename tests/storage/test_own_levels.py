"""The folder of a player's levels never overwrites one with another, and loses none that is deleted."""

import os
import time
from dataclasses import replace

import pytest

from game.storage import own_levels
from game.storage.toml import challenges


def titled(level, title):
    return replace(level, scenario=replace(level.scenario, title=title))


def test_a_level_is_listed_once_and_another_of_its_title_beside_it():
    one, other = (titled(each, "Homework") for each in challenges.built_in()[:2])
    assert [own_levels.add(each) for each in (one, one, other, one, other)] == [True, False, True, False, False]
    goals = {path.name: challenges.load(path).goal for path in own_levels.paths()}
    assert goals == {"homework.toml": one.goal, "homework-2.toml": other.goal}


def test_stars_go_by_what_is_played_and_not_by_the_title():
    one, other = (titled(each, "Homework") for each in challenges.built_in()[:2])
    assert own_levels.stars_key(one) == own_levels.stars_key(titled(one, "Else")) != own_levels.stars_key(other)


def test_deleted_levels_of_one_name_all_come_back_beside_a_new_one():
    for text in ("first", "second"):
        own_levels.delete(own_levels.keep(text, "Pond"))
    own_levels.keep("third", "Pond")
    while own_levels.deleted():
        own_levels.bring_back(own_levels.deleted()[0])
    assert sorted(path.read_text() for path in own_levels.paths()) == ["first", "second", "third"]


@pytest.mark.parametrize(
    ("title", "name"),
    [("../../Up", "up"), ("???", "level"), ("NUL", "nul-level"), ("Овцы 2", "овцы-2"), ("a" * 300, "a" * 40)],
)
def test_any_title_makes_a_file_inside_the_folder(title, name, home):
    assert own_levels.keep("", title) == home / "levels" / f"{name}.toml"


def test_the_latest_level_comes_first_after_the_clock_is_set_back():
    ahead = (time.time() + 10**7,) * 2
    os.utime(old := own_levels.keep("", "Old"), ahead)
    new = own_levels.keep("", "New")
    assert own_levels.paths() == [new, old]
    own_levels.delete(old)
    os.utime(own_levels.deleted()[0], (ahead[0] + 100,) * 2)
    own_levels.delete(new)
    assert [path.name for path in own_levels.deleted()] == ["new.toml", "old.toml"]
