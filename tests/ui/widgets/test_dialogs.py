"""Cards, long jobs and the file picker."""

import os
import sys

import pytest

from game import ui
from game.sim.base.errors import InputError
from game.ui.picker import Picker
from game.ui.widgets import dialogs


@pytest.mark.parametrize(("keys", "agreed"), [(["enter"], True), (["right", "enter"], False), (["esc"], False)])
def test_a_question_can_be_answered_by_keyboard(game, keys, agreed):
    answers = []
    ui.confirm(game.ui, "Sure?", "It is final.", "Yes", lambda: answers.append(True))
    game.press(*keys)
    assert (bool(answers), game.ui.dialog) == (agreed, None)


def test_a_banner_lets_play_go_on(game):
    game.ui.open(ui.Dialog("Red wins", buttons=[ui.Button("Play again", "reset")], modal=False))
    game.frames(3)
    game.press("space", "enter")
    assert (game.scene.ticks, game.scene.playback.paused, game.scene.fired) == (3, True, ["reset"])


def test_any_text_can_be_shown(game):
    words = "<img src=x>\0\udc80\u0301 " + "w" * 100_000
    game.ui.toast(words)
    game.ui.open(ui.Dialog(words, [ui.Text(words[:3000]), ui.Figure(words, "\u200b")], [ui.Button(words, print)]))
    game.frames()
    assert all(game.app.shell.screen.get_rect().contains(panel.rect) for panel in game.ui.panels)


@pytest.fixture
def job(game, monkeypatch):
    """Start a job of five steps, which does one step in each frame. Return the log of what it has done."""
    monkeypatch.setattr(dialogs, "WORK_SLICE", -1)
    diary = []

    def work():
        try:
            yield from (step / 5 for step in range(5))
        finally:
            diary.append("closed")

    ui.progress(game.ui, "Working", work(), lambda: diary.append("done"), lambda: diary.append("cancelled"))
    return diary


def test_a_long_job_runs_to_its_end(game, job):
    game.frames(4)
    assert job == []
    game.frames(4)
    assert (job, game.ui.dialog) == (["closed", "done"], None)


def test_a_long_job_can_be_cancelled(game, job):
    game.click("Cancel")
    game.frames(8)
    assert (job, game.ui.dialog) == (["closed", "cancelled"], None)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "saves" / "inner").mkdir(parents=True)
    for name in ("inner/deep.FLOCK", "old.flock", "notes.txt"):
        (tmp_path / "saves" / name).touch()
    return tmp_path / "saves"


def pick(game, folder, save_as=""):
    picked = []
    ui.pick_file(game.ui, "Pick", (".flock",), picked.append, save_as, folder)
    return picked


def test_the_picker_lists_what_can_be_opened_and_walks_folders(game, folder):
    picked = pick(game, folder)
    assert [name for _, name in game.find("Files").control.entries] == ["..", "inner", "old.flock"]
    game.press("down", "down", "enter", "down", "down", "enter")
    assert (picked, game.ui.dialog) == ([folder / "inner" / "deep.FLOCK"], None)


@pytest.mark.parametrize("first", [[], ["down"]], ids=["at once", "after the list"])
def test_opening_takes_typing(game, folder, first):
    (folder / "m.flock").touch()
    picked = pick(game, folder)
    game.press(*first)
    game.type("m")
    game.press("enter")
    assert (picked, game.scene.options.mute) == ([folder / "m.flock"], False)


@pytest.mark.parametrize("save_as", ["", "new.flock"])
def test_the_picker_starts_among_the_documents_and_one_escape_closes_it(game, home, monkeypatch, save_as):
    monkeypatch.setattr(Picker, "last_folder", None)
    pick(game, None, save_as)
    assert game.find("Files").control.folder == home / "Flockyard"
    game.press("esc")
    assert game.ui.dialog is None


def test_saving_asks_before_it_overwrites(game, folder):
    picked = pick(game, folder, "run.flock")
    game.type("old")
    game.press("enter")
    game.click("Cancel")
    assert picked == []
    game.click("Save")
    game.click("Replace")
    assert (picked, game.ui.dialog) == ([folder / "old.flock"], None)


def test_a_tilde_is_the_home_folder(game, folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder / "inner"))
    picked = pick(game, folder, "run.flock")
    game.type("~/new")
    game.press("enter")
    assert picked == [folder / "inner" / "new.flock"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_the_picker_survives_odd_names(game, folder):
    odd = folder / os.fsdecode(b"\xff<b>" + b"z" * 230 + b".flock")
    odd.touch()
    picked = pick(game, folder)
    game.enter("Name", "x" * 290)
    assert "no file" in game.toasts()[0]
    files = game.find("Files").rect
    for _ in range(2):
        game.click((files.centerx, files.top + 95))
    assert picked == [odd]


def test_the_picker_comes_back_when_the_file_is_refused(game, folder):
    def refuse(path):
        raise InputError("The disk is full.")

    ui.pick_file(game.ui, "Pick", (".flock",), refuse, "run.flock", folder)
    game.press("enter")
    assert (game.toasts(), game.ui.dialog.title) == (["The disk is full."], "Pick")


def test_a_toast_keeps_off_the_buttons_of_a_card(game, folder):
    game.ui.toast("Some news that is as wide as a button")
    pick(game, folder, save_as="new.flock")
    game.frames()
    [toast] = game.ui.notes._toast_panels
    assert toast.rect.top > game.find("Cancel").rect.bottom
