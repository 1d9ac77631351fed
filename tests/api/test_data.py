"""Measures, history, pictures and progress, and what a sweep adds to its rows."""

import csv
import io
import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import game
from tests.commands import flockyard, python


class Turn(game.Rule):
    """It keeps a count of its own, as a rule should not, so that a shared instance would show."""

    sharpness = game.setting(0.5)

    def __init__(self):
        self.calls = []

    def apply(self, boids, perception):
        self.calls.append(perception.tick)
        return boids.direction[:, ::-1] * (self.sharpness + len(self.calls) / 10)


def top_speed(world):
    return world.boids.speed.max()


def test_measures_are_the_row_that_run_writes(tmp_path):
    flockyard("run", "arena", "--set", "boids=90", "--ticks", 9, "--csv", tmp_path / "a.csv")
    world = game.create("arena", boids=90)
    world.step(9)
    *_, last = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert [(name, str(value)) for name, value in world.measures().items()] == list(last.items())


def test_a_species_is_measured_by_itself(backend):
    world, angles = game.create("empty", width=1, height=1), np.linspace(0, 2 * np.pi, 40, endpoint=False)
    world.add_boids("red", 0.5 + 0.2 * np.column_stack([np.cos(angles), np.sin(angles)]), angles + np.pi / 2)
    world.add_boids("blue", [(x, y) for x in (0.1, 0.6) for y in (0.1, 0.11, 0.12)], 0.0)
    expected = {"red": [40, 0, 1, 1], "blue": [6, 1, 0, 2], "green": [0, 0, 0, 0]}
    for name, figures in expected.items():
        assert list(world.measures(name).values()) == pytest.approx(figures, abs=1e-3)
    with pytest.raises(game.InputError, match="Did you mean 'red'"):
        world.measures("rde")


ACTIONS = st.tuples(
    st.sampled_from(["step", "step", "seek", "add", "load", "look", "reset", "play"]), st.integers(0, 7)
)


@pytest.mark.slow
@settings(max_examples=40, deadline=None)
@given(st.lists(ACTIONS, max_size=12))
def test_history_is_what_seeking_each_tick_finds(tmp_path_factory, actions):
    world, path = (
        game.create("arena", boids=30, catch_radius=0.05, death_rate=2),
        tmp_path_factory.mktemp("a") / "a.flock",
    )
    for action, n in actions:
        if action == "load":
            world.save(path)
            world = game.load(path)
        elif action == "add":
            world.add_boids("red", [(0.5, 0.5)] * n)
        elif action == "seek":
            world.seek(n * world.simulation.timeline.end // 7)
        elif action == "look":
            world.history()
        else:
            {"step": world.step, "reset": world.reset, "play": world.simulation.step}[action](n)
    before = world.state_hash()
    history = world.history()
    assert (world.state_hash(), list(history["tick"])) == (before, list(range(world.tick + 1)))
    for tick in history["tick"]:
        world.seek(tick)
        assert {name: column[tick] for name, column in history.items()}.items() <= world.measures().items()


def test_history_follows_species_that_come_go_and_are_renamed():
    world = game.create("empty", catch_radius=0)
    world.add_boids("red", [(0.1, 0.1)])
    world.add_boids("blue", [(0.5, 0.5)] * 2)
    world.step()
    world.set_species("red", name="tick")
    world.add_species("red")
    world.add_boids("red", [(0.9, 0.9)] * 3)
    world.step()
    world.remove_species("blue")
    history = {name: list(column) for name, column in world.history().items()}
    assert [history[name] for name in ("tick", "tick.count", "red", "blue")] == [
        [0, 1, 2],
        [1, 1, 1],
        [0, 3, 3],
        [2, 2, 0],
    ]
    world.seek(0)
    assert (list(world.history()["red"]), "tick.count" in world.history()) == ([1], False)


def test_history_replays_nothing_that_was_stepped():
    world = game.create("arena", boids=9)
    world.add_rule(rule := Turn())
    for _ in range(3):
        world.step(2)
        world.set("wander", 1)
        world.history()
    assert rule.calls == list(range(6))


def test_a_picture_shows_a_boid_where_it_is_and_changes_nothing():
    world = game.create("empty")
    world.add_boids("red", [(0.25, 0.75)])
    world.add_rule(Turn())
    before, picture = world.state_hash(), world.picture()
    pixels = np.asarray(picture, int)
    y, x = np.nonzero(pixels[..., 0] - pixels[..., 2] > 100)
    assert (x.mean() / picture.width, y.mean() / picture.height) == pytest.approx((0.25, 0.75), abs=0.02)
    assert (Image.open(io.BytesIO(world._repr_png_())).width, world.state_hash()) == (640, before)


@pytest.mark.slow
def test_a_picture_needs_no_display_and_prints_nothing():
    script = (
        "import os, game; [os.environ.pop(name, 0) for name in ('DISPLAY', 'SDL_VIDEODRIVER')];"
        "del os.environ['PYGAME_HIDE_SUPPORT_PROMPT']; print(game.create('terrarium').picture().size)"
    )
    assert python("-c", script, FLOCKYARD_BACKEND="numpy").communicate() == ("(1280, 720)\n", "")


@pytest.mark.parametrize("progress", [False, True])
def test_long_calls_show_progress_only_when_asked(capsys, progress):
    world = game.create("empty")
    world.step(7, progress=progress)
    world.seek(3, progress=progress)
    game.sweep("empty", {}, seeds=2, ticks=1, progress=progress)
    out, err = capsys.readouterr()
    assert (out, [each in err for each in ("7/7", "100/100", "2/2")]) == ("", [progress] * 3)


def two_threads():
    return ThreadPoolExecutor(2)


def another_process():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("make_executor", [two_threads, pytest.param(another_process, marks=pytest.mark.slow)])
def test_a_sweep_gives_each_run_its_own_rule_on_any_executor(monkeypatch, make_executor):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")  # workers start sooner
    experiment = ("arena", {"turn.sharpness": [0, 1], "red.turn": [3]}, 1, 5)
    options = {"rules": [rule := Turn()], "measure": top_speed, "boids": 30, "turn": 2}
    rows = game.sweep(*experiment, **options)
    world = game.create("arena", boids=30)
    world.add_rule(Turn(), weight=2)
    world.set("turn.sharpness", 1)
    world.set("red.turn", 3)
    world.step(5)
    assert (rows[1]["hash"], rows[1]["top_speed"], rule.calls) == (world.state_hash(), top_speed(world), [])
    with make_executor() as executor:
        assert game.sweep(*experiment, executor, **options) == rows


def test_a_save_is_swept_with_the_weights_and_settings_of_its_rules(tmp_path):
    world = game.create("arena", boids=30)
    world.add_rule(Turn(), weight=2, species=["blue"])
    world.set("turn.sharpness", 0.9)
    world.save(tmp_path / "a.flock")
    (row,) = game.sweep(tmp_path / "a.flock", {}, ticks=5, rules=[Turn()])
    world.step(5)
    assert row["hash"] == world.state_hash()


def test_a_sweeps_new_columns_follow_the_old_and_match_a_run_watched_by_hand():
    values = {"boids": 12, "red.death_rate": 5}
    lives, dies = game.sweep("arena", {"red.death_rate": [0, 5]}, ticks=80, boids=12, measure=lambda w: {"n": w.tick})
    world, seen = game.create("arena", **values), []
    for _ in range(81):
        seen.append(world.measures("red"))
        last = world.measures("blue")
        world.step()
    reds = [each["count"] for each in seen]
    assert (lives["first_extinction"], dies["first_extinction"]) == (None, reds.index(0))
    assert dies["red.mean_count"] == pytest.approx(statistics.fmean(reds[40:]), abs=1e-6)
    assert dies["red.mean_polarisation"] == pytest.approx(
        statistics.fmean(s["polarisation"] for s in seen[41:]), abs=1e-5
    )
    assert (dies["blue.flocks"], list(dies.items())[-1]) == (last["flocks"], ("n", 80))
    old = "seed tick seconds red blue green particles catches polarisation rotation flocks mean_polarisation"
    assert " ".join(dies).startswith(f"red.death_rate {old} mean_rotation hash ")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"measure": 3}, "must be a function"),
        ({"measure": lambda world: world.boids.speed}, "must return a number"),
        ({"measure": lambda world: {"seed": 1}}, "column 'seed' already"),
        ({"rules": [Turn]}, "instance"),
        ({"rules": [Turn()], "turn.sharpness": 2}, "from 0 to 1"),
    ],
)
def test_a_bad_rule_or_measure_is_refused(options, words):
    with pytest.raises(game.InputError, match=words):
        game.sweep("empty", {}, ticks=1, **options)
