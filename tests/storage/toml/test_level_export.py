"""A level that is written out reads back as the same level."""

import dataclasses

import pytest

from game.storage.toml import challenges, level_export


@pytest.mark.parametrize("level", challenges.built_in(), ids=lambda level: level.name)
def test_every_built_in_level_reads_back_whole(level, tmp_path):
    level_export.write(level, tmp_path / "level.toml")
    again = challenges.load(tmp_path / "level.toml")
    for field in dataclasses.fields(level):
        if field.name not in ("name", "scenario"):
            assert getattr(again, field.name) == getattr(level, field.name)
    assert (again.scenario.title, again.scenario.about) == (level.scenario.title, level.scenario.about)
    assert again.begin().state_hash() == level.begin().state_hash()
    assert level_export.text(again) == level_export.text(level)
