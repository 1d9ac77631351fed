"""The command line as a whole, and `run` and `list`."""

import csv
import json

import numpy as np
import pytest

import game
from game.scenes.bugs.scene import BugScene
from game.scenes.catalogue import scene_for
from game.sim.model.species import Species
from game.storage.toml import challenges, scenarios
from tests.commands import ROOT, assert_refused, flockyard, python


def test_run_prints_what_the_api_gives_and_nothing_else():
    world = game.create("arena", seed=7, boids=90, **{"red.agility": 0.3})
    world.step(20)
    result = flockyard("run", "Arena", "--ticks=20", "--seed=7", "--set=boids=90", "--set=RED.agility=0.3", "--json")
    assert json.loads(result.stdout) == {
        "tick": 20,
        "counts": world.counts(),
        "particles": 0,
        "hash": world.state_hash(),
    }
    assert (result.returncode, result.stderr) == (0, "")


def test_a_run_carries_on_from_its_save(tmp_path):
    flockyard("run", "particles", "--ticks", 20, "--save", tmp_path / "half.flock")
    resumed = flockyard("run", tmp_path / "half.flock", "--ticks", 20)
    assert resumed.stdout == flockyard("run", "particles", "--ticks", 40).stdout != ""
    assert_refused(flockyard("run", tmp_path / "half.flock", "--seed", 4), "own seed")


def test_csv_follows_the_run_to_its_last_tick(tmp_path):
    flockyard("run", "arena", "--ticks", 25, "--every", 10, "--csv", tmp_path / "run.csv")
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))
    world = game.create("arena")
    world.step(25)
    assert [row["tick"] for row in rows] == ["0", "10", "20", "25"]
    assert {name: int(rows[-1][name]) for name in world.counts()} == world.counts()
    assert float(rows[-1]["polarisation"]) == pytest.approx(abs(np.exp(1j * world.boids.heading).mean()), abs=1e-4)
    assert {"catches", "rotation", "flocks"} < rows[-1].keys()


def test_users_names_are_no_formulas_in_csv_and_displace_no_column(tmp_path):
    names = ["=1+1", "@sum(a1)", "-2", 'a,"b"', "x;=1", "tick"]
    (tmp_path / "odd.toml").write_text("".join(f"[species.'{name}']\n" for name in names))
    flockyard("run", tmp_path / "odd.toml", "--ticks", 0, "--csv", tmp_path / "run.csv")
    header, row = csv.reader((tmp_path / "run.csv").read_text().splitlines())
    assert header[:8] == ["tick", "seconds", "'=1+1", "'@sum(a1)", "'-2", 'a,"b"', "x;'=1", "tick.count"]
    assert row[:8] == ["0", "0.0", *["100"] * 6]


@pytest.mark.parametrize(
    ("words", "mentions"),
    [
        ("rnu arena", ["mean 'run'"]),
        (r"C:\worlds\pond.toml", [r"flockyard play C:\worlds\pond.toml"]),
        (r"run lost\pond.toml", [r"lost\pond.toml"]),
        (r"run arena --csv lost\deep/run.csv", [r"lost\deep:"]),
        ("--colour", ["--colour", "--help"]),
        ("run", ["WHAT"]),
        ("run arna", ["mean 'arena'"]),
        ("run bugs", ["flockyard bugs"]),
        ("bench Bugs", ["flockyard bugs"]),
        ("run lost.toml", ["lost.toml"]),
        ("run arena --ticks -1", ["--ticks", "from 0 to"]),
        ("run arena --seed x", ["--seed", "whole number"]),
        ("run arena --set agility", ["NAME=VALUE"]),
        ("run arena --set agilty=1", ["mean 'agility'"]),
        ("run arena --set agility=nan", ["agility", "from 0 to 1"]),
        ("run arena --set agility=0,5", ["decimal comma"]),
        ("run arena --set boids=200001", ["boids", "200000"]),
        ("run arena --csv same --save same", ["two outputs"]),
        ("play arna", ["mean 'arena'"]),
        ("play --seed 1", ["need a scene"]),
    ],
)
def test_bad_input_exits_2_with_one_message(words, mentions):
    assert_refused(flockyard(*words.split()), *mentions)


@pytest.mark.parametrize("option", ["--csv", "--save", "--png", "--gif", "--mp4"])
def test_a_bad_output_path_is_refused_before_the_work_starts(tmp_path, option):
    for path in (tmp_path / "missing" / "out", tmp_path):
        assert_refused(flockyard("run", "arena", "--ticks", 10**8, option, path), "Cannot write")


def test_help_version_and_list_go_to_standard_output():
    assert game.__version__ in flockyard("--version").stdout
    assert all(name in flockyard("--help").stdout for name in ("play", "run", "bugs", "sweep", "bench", "list"))
    listed = flockyard("list").stdout.split()
    assert {"bugs", *scenarios.built_in(), *Species.declared()} < set(listed)


@pytest.mark.parametrize(
    "start", ["runpy.run_path('main.py', run_name='__main__')", "runpy.run_module('game', run_name='__main__')"]
)
def test_a_missing_numpy_is_explained(start):
    child = python("-c", f"import runpy, sys; sys.modules['numpy'] = None; {start}", "run", "arena")
    out, err = child.communicate()
    assert (child.returncode, out) == (2, "")
    assert err.startswith("flockyard: Flockyard needs numpy.")


@pytest.mark.parametrize(
    "start", ["run_path('main.py', run_name='__main__')", "run_module('game', run_name='__main__')"]
)
def test_an_old_python_is_explained(start):
    child = python("-c", f"import runpy, sys; sys.version_info = (3, 10, 13); runpy.{start}")
    problem = "Flockyard needs Python 3.11 or newer, and this is Python 3.10."
    assert child.communicate() == ("", f"flockyard: {problem} Install a newer Python, or see docs/installing.md.\n")
    assert child.returncode == 2


def test_the_bug_problem_opens_by_name_in_any_case_and_is_no_world():
    assert isinstance(scene_for(" BUGS"), BugScene)
    with pytest.raises(game.InputError, match=r"game\.Pursuit"):
        game.create("bugs")


def test_commands_turn_huge_pages_off_before_numpy_loads():
    script = (
        "import os; os.environ.pop('NUMPY_MADVISE_HUGEPAGE', None); from game.cli import main; main(['list']);"
        "import numpy; print(numpy._core.multiarray._set_madvise_hugepage(False))"  # it returns the value from before
    )
    assert python("-c", script).communicate()[0].splitlines()[-1] == "False"


def test_a_level_runs_as_it_was_made_with_nobody_playing():
    path = ROOT / "assets" / "challenges" / "01-round-up.toml"
    attempt = challenges.load(path).begin()
    attempt.step(3)
    assert attempt.state_hash() in flockyard("run", path, "--ticks", 3).stdout
    assert_refused(flockyard("run", path, "--seed", 1), "as it was made")
