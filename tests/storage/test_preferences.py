"""Options outlast the game, and no state of their file stops it."""

import json

import pytest

from game.sim.base.errors import InputError
from game.storage.preferences import Options, Preferences
from tests.driver import Driver


def test_options_chosen_by_keyboard_are_there_after_a_restart():
    with Driver() as game:
        game.click("Options")
        game.move((0, 0))
        game.press("tab", "left", "left", "down", "space", "down", "down", "enter", "esc")
    assert Preferences().options == Options(volume=0.5, mute=True, calm=True)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00{", b"[]", b'{"options": 3}', b'{"options": {"volume": NaN}}', b"[" * 100_000], ids=len
)
def test_a_damaged_file_is_set_aside(home, content):
    home.mkdir()
    (home / "preferences.json").write_bytes(content)
    assert Preferences().options == Options()
    assert [path.read_bytes() for path in home.iterdir() if path.name != "preferences.json"] == [content]


def test_a_later_release_s_options_are_skipped(home):
    home.mkdir()
    (home / "preferences.json").write_text(json.dumps({"version": 9, "options": {"mute": True, "smell": 1}}))
    assert Preferences().options == Options(mute=True)


def test_a_home_that_cannot_be_written_keeps_the_change_for_this_run(home):
    home.write_text("a file, where the folder should be")
    preferences = Preferences()
    preferences.change("calm", True)
    with pytest.raises(InputError, match="Cannot write"):
        preferences.save()
    assert preferences.options.calm
