"""The `bench` command."""

import json
import os

from game.cli import bench, main
from game.compute import accelerator
from game.scenes.sandbox import SandboxScene


def test_it_times_one_tick_a_frame_after_settling_and_leaves_the_players_files_alone(capsys, home, monkeypatch):
    drawn_at, draw = [], SandboxScene.draw

    def spy(scene, view, blend):
        drawn_at.append((scene.state.tick, view.get_abs_parent().size))
        draw(scene, view, blend)

    monkeypatch.setattr(SandboxScene, "draw", spy)
    assert main(["bench", "arena", "--set", "boids=30", "--frames", "5", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert list(result) == ["boids", "particles", "backend", "frame_ms", "frame_ms_p99", "tick_ms", "draw_ms", "ui_ms"]
    assert (result["boids"], result["particles"], result["backend"]) == (30, 0, accelerator.wanted())
    assert 0 < max(result["tick_ms"], result["draw_ms"], result["ui_ms"]) < result["frame_ms"] <= result["frame_ms_p99"]
    assert drawn_at[-5:] == [(tick, bench.SIZE) for tick in range(601, 606)]
    assert (home.exists(), os.environ["FLOCKYARD_HOME"]) == (False, str(home))


def test_no_frames_is_refused(capsys):
    assert main(["bench", "arena", "--frames", "0"]) == 2
    assert "from 1 to" in capsys.readouterr().err
