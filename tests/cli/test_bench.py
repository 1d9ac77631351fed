"""The `bench` command."""

import json
import os

import pytest

from game.cli import main
from game.compute import accelerator
from game.scenes.sandbox.scene import SandboxScene
from tests.commands import assert_refused, flockyard


@pytest.mark.parametrize(("words", "size"), [([], (1280, 720)), (["--size", "1920x1080"], (1920, 1080))])
def test_it_times_one_tick_a_frame_after_settling_and_leaves_the_players_files_alone(
    capsys, home, monkeypatch, words, size
):
    drawn_at, draw = [], SandboxScene.draw

    def spy(scene, view, blend):
        drawn_at.append((scene.state.tick, view.get_abs_parent().size))
        draw(scene, view, blend)

    monkeypatch.setattr(SandboxScene, "draw", spy)
    assert main(["bench", "arena", "--set", "boids=30", "--frames", "5", "--json", *words]) == 0
    result = json.loads(capsys.readouterr().out)
    assert list(result) == ["boids", "particles", "backend", "frame_ms", "frame_ms_p99", "tick_ms", "draw_ms", "ui_ms"]
    assert (result["boids"], result["particles"], result["backend"]) == (30, 0, accelerator.wanted())
    assert 0 < max(result["tick_ms"], result["draw_ms"], result["ui_ms"]) < result["frame_ms"] <= result["frame_ms_p99"]
    assert drawn_at[-5:] == [(tick, size) for tick in range(601, 606)]
    assert (home.exists(), os.environ["FLOCKYARD_HOME"]) == (False, str(home))


def test_no_frames_is_refused(capsys):
    assert main(["bench", "arena", "--frames", "0"]) == 2
    assert "from 1 to" in capsys.readouterr().err


@pytest.mark.parametrize("size", ["1920", "big", "0x0", "959x600", "1920x99999", "1920x1080x3", "19.2x10.8"])
def test_a_size_that_no_window_has_is_refused(size):
    assert_refused(flockyard("bench", "arena", "--size", size), "--size", "960x600", size)
