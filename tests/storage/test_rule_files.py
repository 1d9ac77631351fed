"""Files of rules: loading, loading again, their errors, and opening a world with them."""

import csv
import itertools
import os
import sys

import pytest

import game
from game.storage import spreadsheet
from game.storage.rule_files import RuleFile
from game.storage.worlds import open_world

PUSH = """import game
from game.sim.boids.rules import Cohesion

class Base(game.Rule):
    reach = game.setting(0.25)

class Push(Base):
    def apply(self, boids, perception):
        return boids.direction[:, ::-1] * self.reach

Alias = Push
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "push.py").write_text(PUSH)
    return RuleFile(tmp_path / "push.py")


def test_only_its_own_concrete_rules_are_made_and_each_once(file):
    assert [type(rule).__name__ for rule in file.load()] == ["Push"]


def test_an_edit_of_the_same_length_within_a_second_is_noticed_and_run(file):
    file.load()
    before = file.path.stat().st_mtime_ns
    assert not file.changed()
    file.path.write_text("")  # as an editor leaves it for a moment
    assert not file.changed()
    file.path.write_text(PUSH.replace("0.25", "0.75"))
    os.utime(file.path, ns=(before + 1000, before + 1000))
    assert file.changed() and file.load()[0].reach == 0.75 and not file.changed()


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("def (", "line 12. SyntaxError"),
        ("import no_such_module", "line 12. ModuleNotFoundError"),
        ("raise SystemExit", "line 12. SystemExit"),
        ("x = game.setting('a')", "line 12. game.setting needs"),
        ("class More(Push):\n    def __init__(self, k): ...", "line 13. More is made with no arguments.*'k'"),
        ("import dataclasses\n@dataclasses.dataclass\nclass More(Push):\n    k: 'int'", "line 14. More is made"),
        ("class More(Push):\n    def __init__(self):\n        1 / 0", "line 14. ZeroDivisionError"),
    ],
)
def test_an_error_names_the_file_and_line_and_is_reported_once(file, ending, words):
    file.path.write_text(PUSH + ending)
    with pytest.raises(game.InputError, match=f"push.py.*{words}") as caught:
        file.load()
    assert caught.value.__cause__ and not file.changed()


def test_a_file_with_no_rule_or_no_file_is_refused(file):
    file.path.write_text("x = 1")
    with pytest.raises(game.InputError, match="defines no rule"):
        file.load()
    file.path.unlink()
    with pytest.raises(game.InputError, match=r"push\.py"):
        file.load()


def test_a_script_that_plays_gives_its_rules_and_opens_no_window(file, monkeypatch):
    monkeypatch.setattr("game.app.launch.run", pytest.fail)
    file.path.write_text(PUSH + "game.play(game.create('empty'))")
    assert len(file.load()) == 1


def test_values_reach_the_rules_and_a_save_takes_its_own_rule_once(file, tmp_path):
    by_hand = game.create("arena", boids=30)
    by_hand.add_rule(file.load()[0], weight=2)
    by_hand.set("push.reach", 0.5)
    by_hand.step(5)
    simulation = open_world("arena", None, {"push": "2", "boids": 30, "push.reach": "0.5"}, file.load()).simulation
    simulation.step(5)
    assert simulation.state_hash() == by_hand.state_hash()
    by_hand.save(save := tmp_path / "a.flock")
    assert open_world(save, rules=file.load()).simulation.state_hash() == by_hand.state_hash()
    assert list(open_world(save, rules=file.load() + file.load()).simulation.rules) == ["push", "push_2"]
    assert "Push" in open_world(save, missing_ok=True).notice
    with pytest.raises(game.InputError, match=r"Did you mean 'push\.reach'"):
        open_world("arena", None, {"push.rech": 1}, file.load())


def test_a_table_has_a_byte_order_mark_only_when_asked(tmp_path):
    for mark, start in ((False, b"\xc3\xa9"), (True, b"\xef\xbb\xbf\xc3\xa9")):
        spreadsheet.write(path := tmp_path / "a.csv", [{"é": 1}], byte_order_mark=mark)
        assert path.read_bytes().startswith(start)
        assert list(csv.DictReader(path.read_text("utf-8-sig").splitlines())) == [{"é": "1"}]


def test_a_file_beside_it_is_watched_and_read_afresh_even_after_an_error(file, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    helper = file.path.with_name("how_far.py")
    file.path.write_text("import how_far\n" + PUSH.replace("0.25", "how_far.REACH"))
    stamps = itertools.count(file.path.stat().st_mtime_ns // 10**9 * 10**9, 1000)

    def save(text):
        helper.write_text(text)
        os.utime(helper, ns=(next(stamps),) * 2)

    save("REACH = (")
    with pytest.raises(game.InputError, match=r"SyntaxError.*how_far.py"):
        file.load()
    for reach in (0.25, 0.75):
        assert not file.changed()
        save(f"REACH = {reach}")
        assert file.changed() and file.load()[0].reach == reach


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_a_file_in_another_encoding_is_told_how_to_be_saved(file, encoding):
    file.path.write_text(PUSH + 'name = "café"', encoding=encoding)
    with pytest.raises(game.InputError, match=r"push.py. It is saved as UTF-16 or ANSI.*Save As.*UTF-8"):
        file.load()
