"""Sweeps, from the command line and from Python."""

import _thread
import csv
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from tqdm import tqdm

import game
from game.render.sweep_chart import LINE_COLOURS, SIZE
from tests.commands import assert_refused, flockyard, posix_signals, python

SMALL = ("arena", "--set", "boids=60", "--ticks", 20)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_each_row_is_the_run_that_it_names():
    rows = game.sweep("arena", {"red.wander": np.array([0, 2]), "edges": ["field"]}, seeds=2, ticks=15, boids=60)
    assert [(row["red.wander"], row["seed"]) for row in rows] == [(0, 0), (0, 1), (2, 0), (2, 1)]
    world = game.create("arena", seed=1, boids=60, edges="field", **{"red.wander": 2})
    world.step(15)
    assert (rows[-1]["hash"], rows[-1]["blue"]) == (world.state_hash(), world.counts()["blue"])


def test_any_executor_gives_the_same_rows():
    experiment = ("vicsek", {"wander": [0.5, 2, 5]}, 2, 20)
    with ThreadPoolExecutor(3) as threads:
        assert game.sweep(*experiment, executor=threads) == game.sweep(*experiment)


@pytest.mark.slow
def test_one_worker_and_two_write_the_same_rows_and_a_chart(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")  # workers start sooner
    vary = ("--vary", "wander=0,1,3", "--vary", "edges=wrap,field", "--seeds", 2)
    for workers in (1, 2):
        outputs = ("--csv", tmp_path / f"{workers}.csv", "--png", tmp_path / "chart.png")
        result = flockyard("sweep", *SMALL, *vary, "--workers", workers, *outputs)
        assert (result.returncode, result.stdout) == (0, "")
        assert "12/12" in result.stderr
    assert rows_of(tmp_path / "1.csv") == rows_of(tmp_path / "2.csv")
    assert len({row["hash"] for row in rows_of(tmp_path / "1.csv")}) == 12
    chart = Image.open(tmp_path / "chart.png")
    plots = np.asarray(chart, int)[150:]
    inked = [np.count_nonzero(np.abs(plots - colour).max(axis=2) < 40) > 500 for colour in LINE_COLOURS[:3]]
    assert (chart.size, inked) == (SIZE, [True, True, False])


def sweep_with_one_run_finished(path):
    """A sweep with a very long second run, and many more waiting."""
    vary = ("--vary", "boids=0" + ",200000" * 20, "--ticks", 600, "--workers", 1)
    child = python("main.py", "sweep", "arena", *vary, "--csv", path, FLOCKYARD_BACKEND="numpy")
    shown = ""
    while "1/21" not in shown and (letter := child.stderr.read(1)):  # the bar does not end its line
        shown += letter
    return child


@posix_signals
@pytest.mark.parametrize(
    ("name", "send"), [("SIGINT", "killpg"), ("SIGTERM", "kill"), ("SIGTERM", "killpg"), ("SIGHUP", "killpg")]
)
def test_a_signal_keeps_the_finished_rows_and_ends_the_workers(tmp_path, name, send):
    child = sweep_with_one_run_finished(tmp_path / "s.csv")
    getattr(os, send)(child.pid, number := getattr(signal, name))
    _, err = child.communicate()  # the pipes stay open while any worker lives
    assert (child.returncode, "Traceback" in err, "Warning" in err) == (128 + number, False, False), err
    assert [row["boids"] for row in rows_of(tmp_path / "s.csv")] == ["0"]


@pytest.mark.slow
def test_a_sweep_that_is_killed_outright_leaves_no_worker(tmp_path):
    child = sweep_with_one_run_finished(tmp_path / "s.csv")
    child.kill()
    assert child.communicate(timeout=60)[0] == ""  # the pipes stay open while any worker lives


def test_a_sweep_that_is_killed_outright_keeps_its_finished_rows(tmp_path):
    path = tmp_path / "s.csv"
    child = sweep_with_one_run_finished(path)
    deadline = time.monotonic() + 20
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    child.kill()
    child.communicate(timeout=60)
    assert [row["boids"] for row in rows_of(path)] == ["0"]


@pytest.mark.slow
def test_ctrl_c_stops_a_sweep_even_where_it_cannot_break_into_a_wait(tmp_path, monkeypatch):
    """As on Windows, where Ctrl+C arrives on a thread of its own and only sets a flag for the main thread."""
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")
    monkeypatch.setattr(tqdm, "update", lambda bar: threading.Timer(0.2, _thread.interrupt_main).start())
    vary = ("--vary", "boids=0,200000", "--ticks", 600, "--workers", 1)
    assert flockyard("sweep", "arena", *vary, "--csv", tmp_path / "s.csv").returncode == 130
    assert [row["boids"] for row in rows_of(tmp_path / "s.csv")] == ["0"]
    assert not multiprocessing.active_children()


@pytest.mark.slow
def test_a_save_is_swept_from_its_build(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")
    world = game.create("arena", seed=5, boids=60)
    world.step(7)
    world.set("agility", 0.3)
    world.save(save := tmp_path / "pond.flock")
    expected = game.sweep("arena", {"wander": [0, 2]}, ticks=10, boids=60, agility=0.3)
    assert game.sweep(save, {"wander": [0, 2]}, ticks=10) == expected
    flockyard("sweep", save, "--vary", "wander=0,2", "--ticks", 10, "--workers", 1, "--csv", tmp_path / "s.csv")
    assert [row["hash"] for row in rows_of(tmp_path / "s.csv")] == [row["hash"] for row in expected]


@pytest.mark.parametrize(
    ("words", "mention"),
    [
        ("--vary wander=1,99", "from 0 to 6.3"),
        ("--vary wnder=1", "mean 'wander'"),
        ("--vary wander", "NAME=VALUE"),
        ("--vary wander=1 --vary Wander=2", "twice"),
        ("--vary wander=1,2 --seeds 60000", "at most 100,000"),
        ("--seeds 0", "--seeds"),
        ("--png no/such/folder.png", "Cannot write"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(tmp_path, words, mention):
    assert_refused(flockyard("sweep", *SMALL, "--csv", tmp_path / "s.csv", *words.split()), mention)
    assert not list(tmp_path.iterdir())


class Flocks(game.Rule):
    def apply(self, boids, perception):
        return -boids.direction


class Back(Flocks):
    pass


def hash_after(settings, rules=()):
    """The hash of a small run whose settings are changed one by one, in order."""
    world = game.create("arena", seed=0, boids=30)
    for rule in rules:
        world.add_rule(rule)
    for name, value in settings.items():
        world.set(name, value)
    world.step(3)
    return world.state_hash()


@pytest.mark.parametrize("setting", ["wander", "back"])
@pytest.mark.parametrize("specific", ["red.{}", " Red .{} "])
def test_a_setting_of_one_species_wins_whether_it_is_set_or_varied_and_in_any_order(setting, specific):
    red = specific.format(setting)
    expected = hash_after({setting: 2, red: 3}, [Back()])
    for vary, fixed in [
        ({red: [3], setting: [2]}, {}),
        ({setting: [2], red: [3]}, {}),
        ({red: [3]}, {setting: 2}),
        ({setting: [2]}, {red: 3}),
        ({red: [3], setting: [2]}, {f"RED.{setting}": 0, setting: 0}),
    ]:
        (row,) = game.sweep("arena", vary, ticks=3, rules=[Back()], boids=30, **fixed)
        assert row["hash"] == expected
        assert list(row.items())[: len(vary)] == [(name, values[0]) for name, values in vary.items()]


@pytest.mark.slow
def test_the_command_runs_what_its_columns_say(tmp_path, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")
    vary = ("--vary", "red.wander=0,3", "--vary", "wander=1", "--set", "Blue.wander=2")
    outputs = ("--csv", tmp_path / "a.csv", "--workers", 1)
    assert flockyard("sweep", "arena", "--set", "boids=30", "--ticks", 3, *vary, *outputs).returncode == 0
    expected = [hash_after({"wander": 1, "blue.wander": 2, "red.wander": red}) for red in (0, 3)]
    assert [row["hash"] for row in rows_of(tmp_path / "a.csv")] == expected


@pytest.mark.parametrize(
    "vary, fixed, message",
    [
        ({"wander": [1], " Wander": [2]}, {}, "one setting"),
        ({"red.wander": [1], "red .wander": [2]}, {}, "one setting"),
        ({"wander": [1], "red.wander": [2]}, {"blue.wander": 0, "green.wander": 0}, "change nothing"),
        ({"flocks": [1]}, {}, "another name"),
        ({"red.flocks": [1]}, {}, "another name"),
    ],
)
def test_a_column_that_could_not_say_what_ran_is_refused(vary, fixed, message):
    with pytest.raises(game.InputError, match=message):
        game.sweep("arena", vary, ticks=0, rules=[Flocks()], boids=0, **fixed)


@pytest.mark.parametrize(
    "name, asked, ran",
    [
        ("width", [0, 0.01, 2], [0, 0.05, 2]),
        ("recovery", [0.001, 0.02, 0.8], [0, 1 / 60, 0.8]),
        ("min_speed", [0.1, 0.5], [0.1, 0.3]),
        ("red.min_speed", [0.1, 0.5], [0.1, 0.3]),
    ],
)
def test_a_value_that_is_rounded_or_limited_is_written_as_it_ran(name, asked, ran):
    assert [row[name] for row in game.sweep("arena", {name: asked}, ticks=0, boids=3, max_speed=0.3)] == ran


def test_a_save_is_swept_with_the_build_of_its_present_tick(tmp_path):
    world = game.create("empty")
    world.step(2)
    world.set("wander", 3)
    world.step(2)
    world.seek(1)
    world.save(tmp_path / "a.flock")
    (row,) = game.sweep(tmp_path / "a.flock", {}, ticks=0, measure=lambda world: world.get("red.wander"))
    assert row["measure"] == game.create("empty").get("red.wander")
