"""Rules that measure."""

import csv
import functools

import numpy as np
import pytest

import game
from game.cli import main
from game.render.sweep_chart import sweep_chart
from game.storage.rule_files import RuleFile
from game.storage.toml import scenarios
from tests.sim.boids.custom.rules import Graze, acting, rule_of

SOMETIMES = """
import game

class Count(game.Rule):
    def apply(self, boids, perception):
        if perception.tick in (1, 3):
            self.record(tiny=perception.tick * 1e-9)
        return game.Action(die=perception.tick == 4)
"""


def test_a_record_holds_until_the_next_and_has_no_value_while_its_rule_does_not_run(tmp_path):
    (tmp_path / "count.py").write_text(SOMETIMES)
    assert main(f"run blank --ticks 6 --rule {tmp_path}/count.py --csv {tmp_path}/rows.csv".split()) == 0
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    expected = [np.nan, np.nan, 1e-9, 1e-9, 3 * 1e-9, 3 * 1e-9, np.nan]
    np.testing.assert_equal([float(row["count.tiny"] or "nan") for row in rows], expected)
    assert all(None not in row.values() for row in rows)  # no row is short

    world = game.create("blank", rules=RuleFile(tmp_path / "count.py").load())
    world.step(6)
    np.testing.assert_equal(world.history()["count.tiny"], expected)
    world.save(tmp_path / "run.flock")
    assert game.load(tmp_path / "run.flock", world.simulation.rules.values()).measures()["count.tiny"] is None


def test_records_change_no_hash_and_go_with_their_rule():
    quiet = game.create("blank", rules=[acting()])
    noting = game.create("blank", rules=[rule_of(lambda self, *_: self.record(a=True, b=np.nan) or game.Action())])
    quiet.step()
    noting.step()
    assert quiet.state_hash() == noting.state_hash()
    assert (noting.measures()["probe.a"], noting.measures()["probe.b"]) == (1, None)
    noting.remove_rule("probe")
    assert "probe.a" not in noting.measures()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"speed": np.ones(3)}, r"must be one number, such as a .mean\(\)"),
        ({"kind": "red"}, "must be one number"),
        ({"reach": 1}, "'probe.reach' is a setting already"),
        ({"a.b": 1}, "one word"),
        ({f"n{k}": k for k in range(65)}, "at most 64"),
    ],
)
def test_a_bad_record_names_its_cause(values, words):
    rule = rule_of(lambda self, *_: self.record(**values) or game.Action(), reach=game.setting(0.1))
    with pytest.raises(game.InputError, match=words):
        game.create("blank", rules=[rule]).step()


def test_a_picture_can_be_coloured_by_a_memory_from_the_start():
    world = game.create("arena", boids=30, rules=[Graze()])
    before = world.state_hash()
    assert len({world.picture(way).tobytes() for way in ("species", "graze.store")}) == 2
    assert world.state_hash() == before
    with pytest.raises(game.InputError, match=r"Did you mean 'graze.store'"):
        world.picture(colour_by="store")


def test_the_chart_of_a_sweep_draws_a_record_even_if_some_runs_have_none():
    rule = rule_of(lambda self, *_: self.record(level=self.reach) or game.Action(), reach=game.setting(0.1))
    rows = game.sweep("blank", {"probe.reach": [0.1, 0.5, 0.9], "probe": [0, 1]}, ticks=2, rules=[rule], boids=3)
    assert [row.get("probe.level") for row in rows] == [None, 0.1, None, 0.5, None, 0.9]
    chart = functools.partial(sweep_chart, scenarios.load("blank"), ["probe.reach", "probe"])
    assert chart(rows) != chart([*rows[:-1], rows[-1] | {"probe.level": 0.2}])
