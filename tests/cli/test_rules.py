"""`--rule` on the command line."""

import csv
import json

import pytest

import game
from game.storage.rule_files import RuleFile
from tests.commands import assert_refused, flockyard

SMALL = ("arena", "--set", "boids=30", "--ticks", 5)
RULE = """import game

class Odd(Exception):
    def __init__(self, one, two):
        super().__init__(f"{one} {two}")

class Turn(game.Rule):
    sharpness = game.setting(0.5)

    def apply(self, boids, perception):
        if self.sharpness == 1 and perception.tick == 3:
            raise Odd("too", "sharp")
        return boids.direction[:, ::-1] * self.sharpness
"""


@pytest.fixture
def rule(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")  # workers start sooner
    (tmp_path / "turn.py").write_text(RULE)
    return tmp_path / "turn.py"


def test_run_and_sweep_give_the_world_that_python_does(rule, tmp_path):
    (other := tmp_path / "other.py").write_text(RULE.replace("Turn", "Veer"))
    world = game.create("arena", boids=30)
    world.add_rule(*RuleFile(rule).load(), weight=2)
    world.add_rule(*RuleFile(other).load())
    world.set("veer.sharpness", 0.25)
    world.step(5)
    words = (*SMALL, "--rule", rule, "--rule", other, "--set", "turn=2")
    result = flockyard("run", *words, "--set", "veer.sharpness=0.25", "--json", "--png", tmp_path / "a.png")
    flockyard("sweep", *words, "--vary", "veer.sharpness=0,0.25", "--workers", 1, "--csv", tmp_path / "a.csv")
    first, second = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert json.loads(result.stdout)["hash"] == second["hash"] == world.state_hash() != first["hash"]


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_rules_error_is_named_with_its_traceback(rule, tmp_path, command):
    result = flockyard(command, *SMALL, "--rule", rule, "--set", "turn.sharpness=1", "--csv", tmp_path / "a.csv")
    assert (result.returncode, result.stdout, result.stderr.count("Traceback")) == (1, "", 1)
    assert result.stderr.endswith(f"flockyard: The rule turn failed in {rule}, line 12. Odd: too sharp\n")


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_rule_file_is_never_an_output_and_a_broken_one_is_refused(rule, tmp_path, command):
    assert_refused(flockyard(command, *SMALL, "--rule", rule, "--csv", rule), "would replace")
    assert rule.read_text() == RULE
    rule.write_text(RULE + "  oops")
    assert_refused(flockyard(command, *SMALL, "--rule", rule, "--csv", tmp_path / "a.csv"), "turn.py", "line 14")


def test_play_opens_the_world_with_the_rule(rule, monkeypatch):
    opened = []
    monkeypatch.setattr("game.app.launch.run", opened.append)
    assert flockyard("play", "arena", "--rule", rule, "--set", "turn=2").returncode == 0
    assert opened[0].simulation.state.custom_weights == {"turn": (2, 2, 2)}
    assert_refused(flockyard("play", "--rule", rule), "need a scene")
