"""The edit-and-see loop of a user's rule, in the window."""

import itertools
import json
import os

import pytest

from game.scenes.sandbox.opening import open_scene
from game.storage.flock import shelf
from game.storage.flock.saves import NO_PAST
from game.storage.rule_files import RuleFile
from tests.scenes.sandbox.test_share import name_the_file

RULE = """import game
import numpy as np

class Push(game.Rule):
    force = game.setting(5.0, 0.0, 9.0)

    def apply(self, boids, perception):
        return self.force * np.tile({}, (len(boids), 1))
"""
EAST, WEST, TYPO = (RULE.format(way) for way in ("[1, 0]", "[-1, 0]", "[1, nought]"))
_seconds = itertools.count(10**9, 5)


@pytest.fixture
def write(tmp_path):
    def write(text):
        (path := tmp_path / "push.py").write_text(text)
        os.utime(path, (next(_seconds),) * 2)
        return path

    return write


@pytest.fixture
def game(play, write):
    game = play(open_scene("arena", 1, {"boids": 20}, [RuleFile(write(EAST))]))
    game.press("space")
    game.frames(20)
    return game


def eastward(game):
    return game.state.boids.intended_direction[:, 0].mean() > 0


def test_a_saved_file_is_reloaded_and_the_world_carries_on_even_after_an_undo(game, write):
    game.enter("Push: force", "7")
    game.press("r")
    game.frames(5)
    assert eastward(game)
    write(WEST)
    game.frames(20)
    assert (eastward(game), game.state.tick, game.state.rule_settings["push.force"].value) == (False, 25, 7)
    game.press("ctrl+z")
    game.frames(3)
    assert (eastward(game), game.state.tick) == (False, 23)


@pytest.mark.parametrize(
    ("text", "line", "word"), [(TYPO, "line 8", "nought"), (EAST + "def oops(:", "line 9", "Syntax")]
)
def test_an_error_pauses_and_says_where_and_mending_it_goes_on(game, write, capsys, text, line, word):
    write(text)
    game.frames(20)
    tick = game.state.tick
    card = " ".join(row.label for row in game.ui.dialog.rows)
    assert game.scene.playback.paused and "push.py" in card and line in card and word in card
    assert capsys.readouterr().err.count('push.py", line') >= 1
    write(WEST)
    game.frames(20)
    assert game.ui.dialog is None and game.state.tick > tick and not eastward(game)


def test_clear_keeps_the_rules_that_the_file_now_has(game, write):
    write(WEST.replace("Push", "Pull"))
    game.frames(20)
    game.click("World")
    game.click("Clear")
    game.frames(5)
    assert (list(game.state.custom_weights), eastward(game)) == (["pull"], False)


def test_a_save_after_a_reload_says_that_it_holds_no_past(game, write):
    game.press("ctrl+s")
    name_the_file(game, "before")
    assert NO_PAST not in game.toasts()
    write(WEST)
    game.frames(20)
    game.press("ctrl+s")
    name_the_file(game, "after")
    assert NO_PAST in game.toasts()


def test_a_stray_enter_closes_the_error_and_keeps_the_rule(game, write):
    write(TYPO)
    game.frames(20)
    game.press("enter")
    assert (game.ui.dialog, list(game.state.custom_weights)) == (None, ["push"])


def test_a_failed_rule_can_be_removed(game, write):
    write(TYPO)
    game.frames(20)
    game.click("Remove the rule")
    game.frames(20)
    assert not game.state.custom_weights and not game.scene.playback.paused


@pytest.mark.slow
def test_esc_and_continue_keep_the_rules_and_a_later_day_opens_the_world_without_them(game):
    game.enter("Evade", "2")
    game.press("esc")
    game.click("Continue")
    assert list(game.state.custom_weights) == ["push"]
    game.press("esc")
    (entry,) = shelf.entries()
    saved = entry.path.read_bytes()
    game.click("Library")
    game.click("Boids arena")
    assert "without the Python rule 'Push'" in game.toasts()[0] and not game.state.custom_weights
    game.enter("Evade", "3")
    game.press("esc")
    assert entry.path.read_bytes() == saved and len(shelf.entries()) == 2


def test_a_reloaded_rule_brings_its_layer_and_its_record_is_charted_exported_and_restored(game, write):
    recording = "        self.record(debt=-perception.tick / 1000)\n        return"
    write(
        EAST.replace("    force =", "    moss = game.layer(fill=1)\n    force =").replace("        return", recording)
    )
    game.frames(60)
    chart = game.scene.chart
    assert chart.shown.record == "push.debt"
    game.chart("Population")
    game.frames()
    assert not chart.shown.record
    game.chart("push: debt")
    game.frames()
    ticks, (line,) = chart.recording.lines()
    assert list(game.state.cells) == ["moss"] and line[-1] == -(ticks[-1] - 1) / 1000
    table = chart.recording.table()
    assert (table[0]["push.debt"], table[-1]["push.debt"]) == ("", line[-1])
    memento = json.loads(json.dumps(chart.memento()))
    chart.recording.clear()
    chart.restore(memento)
    assert chart.recording.table() == table and chart.shown.record == "push.debt"
    game.press("r")
    game.frames(2)
    assert chart.shown.record == "push.debt"


def test_a_rule_among_only_particles_is_told_that_it_needs_boids(play, write):
    with pytest.warns(UserWarning, match="only particles"):
        game = play(open_scene("particles", 1, {}, [RuleFile(write(EAST))]))
    game.frames(3)
    assert sum("A rule acts on boids" in toast for toast in game.toasts()) == 1
