"""Pictures and videos, with no window and from the window."""

import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image, ImageSequence

import game
from game.app import capture
from game.scenes.sandbox.scene import SandboxScene
from game.scenes.scene import Scene
from game.sim.editing.commands import AddBoids, Place
from game.sim.entities import Lure
from game.sim.simulation import Simulation
from game.storage import video
from game.storage.toml import scenarios
from tests.commands import assert_refused, flockyard
from tests.driver import Driver
from tests.pictures import changed, distances

ONE_BOID = """
[species.red]
min_speed = 0.6
max_speed = 0.6

[[flocks]]
position = [0.2, 0.5]
count = 1
spread = 0
"""


def decoded(path):
    """A video's frames as (n, rows, columns, 3), and its length in seconds."""
    if path.suffix == ".gif":
        with Image.open(path) as gif:
            frames = [(np.asarray(each.convert("RGB")), each.info["duration"]) for each in ImageSequence.Iterator(gif)]
        return np.array([pixels for pixels, _ in frames]), sum(duration for _, duration in frames) / 1000
    reader = pytest.importorskip("imageio_ffmpeg").read_frames(str(path))
    facts = next(reader)
    frames = np.array([np.frombuffer(frame, np.uint8).reshape(*facts["size"][::-1], 3) for frame in reader])
    return frames, len(frames) / facts["fps"]


def red_spot(pixels):
    """Where the strongly red pixels are, as shares of the width and the height."""
    rows, columns = np.nonzero((pixels[..., 0] > 180) & (pixels[..., 2] < 140))
    return columns.mean() / pixels.shape[1], rows.mean() / pixels.shape[0]


@pytest.mark.parametrize(
    ("kind", "size", "rate"), [("gif", (800, 534), 20), pytest.param("mp4", (1280, 854), 30, marks=pytest.mark.slow)]
)
def test_a_video_of_a_run_has_its_size_length_and_motion(tmp_path, kind, size, rate):
    if kind == "mp4":
        pytest.importorskip("imageio_ffmpeg")
    (tmp_path / "one.toml").write_text(ONE_BOID)
    clip, picture = tmp_path / f"run.{kind}", tmp_path / "end.png"
    result = flockyard("run", tmp_path / "one.toml", "--ticks", 30, f"--{kind}", clip, "--png", picture)
    frames, seconds = decoded(clip)
    assert (frames.shape, seconds) == ((rate // 2, *size[::-1], 3), 0.5)
    flown = [(0.2 + 0.6 / 1.5 * k / rate, 0.5) for k in range(len(frames))]
    assert np.allclose([red_spot(frame) for frame in frames], flown, atol=0.015)
    assert np.allclose(red_spot(np.asarray(Image.open(picture))), (0.4, 0.5), atol=0.015)
    assert "30/30" in result.stderr


def test_without_the_extra_mp4_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert_refused(flockyard("run", "arena", "--mp4", tmp_path / "run.mp4"), "video", "pip install")


def test_an_encoder_that_fails_is_reported_and_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "_gif_command", lambda *_: [sys.executable, "-c", "exit('No space left on device')"])
    (path := tmp_path / "run.gif").write_text("old")
    with (
        pytest.raises(game.InputError, match=r"run\.gif.*: No space"),
        video.writing(path, "gif", (500, 500)) as writer,
    ):
        writer.add(bytes(10**6))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


class Slide(Scene):
    """A red square that crosses the view in a second."""

    ticks = 0

    def tick(self):
        self.ticks += 1

    def draw(self, view, blend):
        view.fill((0, 0, 60))
        view.fill((255, 0, 0), (view.width * (0.1 + 0.8 * self.ticks / 60) - 20, view.height / 2 - 20, 40, 40))


def test_f12_saves_the_window_under_a_new_name_each_time_and_says_where(home):
    with Driver(Slide()) as player:
        player.press("f12", "f12")
        while not (toasts := player.toasts()):
            player.send()
    pictures = list((home / "captures").iterdir())
    assert len(pictures) == 2
    assert any(toasts[0] == f"Saved {each.name} in {each.parent}" for each in pictures)
    pixels = np.asarray(Image.open(pictures[0]))
    assert (pixels.shape, red_spot(pixels)) == ((720, 1280, 3), pytest.approx((0.1, 0.5), abs=0.01))


@pytest.mark.parametrize("kind", ["gif", pytest.param("mp4", marks=pytest.mark.slow)])
def test_a_recording_keeps_to_real_time_through_a_resize_and_a_stalled_encoder(home, monkeypatch, kind):
    if kind == "mp4":
        pytest.importorskip("imageio_ffmpeg")
    gate, add = threading.Event(), video.VideoWriter.add
    monkeypatch.setattr(video.VideoWriter, "add", lambda writer, frame: gate.wait(60) and add(writer, frame))
    with Driver(Slide(), size=(961, 601)) as player:
        player.app.shell.preferences.change("record_as", kind)
        player.press("f9")
        player.frames(30)
        player.resize(1281, 801)
        player.frames(29)
        gate.set()
    frames, seconds = decoded(*(home / "captures").iterdir())
    assert seconds == pytest.approx(1, abs=0.05)
    assert red_spot(frames[0])[0] < red_spot(frames[4])[0] < red_spot(frames[-1])[0]


def test_the_indicator_shows_while_recording_but_is_not_in_the_video(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    monkeypatch.setitem(capture.LONGEST_RECORDING, "gif", 0.25)
    with Driver(Slide()) as player:
        corner = player.ui.view.right - 30, player.ui.view.top + 13
        player.press("f9")
        assert player.app.shell.screen.get_at(corner)[:3] != (0, 0, 60)
        player.frames(20)
        assert player.app.shell.screen.get_at(corner)[:3] == (0, 0, 60)
    frames, _ = decoded(*(home / "captures").glob("*.gif"))
    assert np.allclose(frames[:, :40, -150:], (0, 0, 60), atol=4)


def test_a_folder_that_cannot_be_written_stops_the_recording_with_a_message(home):
    home.mkdir()
    (home / "captures").write_text("a file in the way")
    with Driver(Slide()) as player:
        player.press("f9")
        while player.app.shell.capture.recording:
            player.send()
        assert "Cannot write" in player.toasts()[0]


def sandbox(name, *entities, **settings):
    simulation = Simulation(scenarios.load(name).tuned(settings))
    for entity in entities:
        simulation.do(Place(entity))
    scene = SandboxScene(simulation)
    scene.playback.paused = True
    return scene


def saved_picture(home):
    """The only picture that was taken, which is then deleted."""
    (path,) = (home / "captures").iterdir()
    with Image.open(path) as picture:
        pixels = np.asarray(picture).astype(int)
    path.unlink()
    return pixels


@pytest.mark.parametrize(("name", "place"), [("empty", (0.7, 0.5)), ("terrarium", (0.7, 0.7, 0.6))])
def test_a_picture_shows_a_lure_but_neither_its_range_nor_that_it_is_selected(home, name, place):
    with Driver(sandbox(name, boids=0)) as player:
        player.press("f12")
    without = saved_picture(home)
    with Driver(sandbox(name, Lure(place, radius=0.4), boids=0)) as player:
        workspace = player.scene.workspace
        workspace.selection.select(entity=max(workspace.state.entities))
        player.press("f12")
        middle = workspace.view.to_screen(place)
    differences = changed(saved_picture(home), without)[:, ::-1]
    assert 5 < distances(differences, middle).max() < 65


@pytest.mark.parametrize("window", [(960, 600), (1280, 720)])
def test_a_4k_picture_shows_what_the_view_shows(home, window):
    with Driver(sandbox("empty"), size=window) as player:
        view = player.scene.workspace.view
        player.scene.simulation.do(AddBoids("red", np.array([(0.3, 0.7)], np.float32), np.zeros(1, np.float32)))
        player.send()
        player.click("Share")
        player.click("4K picture")
        width, height = player.ui.view.size
        assert view.size == (width, height)
        x, y = view.to_screen((0.3, 0.7))
    pixels = saved_picture(home)
    assert pixels.shape[:2] == (2160, round(2160 * width / height))
    assert red_spot(pixels) == pytest.approx((x / width, y / height), abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("window", [(1280, 720), (1920, 1080)])
def test_ten_seconds_of_the_arena_as_a_gif_are_under_8_mb(home, window):
    with Driver(SandboxScene(Simulation(scenarios.load("arena"))), size=window) as player:
        player.app.shell.preferences.change("record_as", "gif")
        player.press("f9")
        recording = player.app.shell.capture.recording
        for _ in range(199):
            while recording._spare.empty():  # a skipped frame would make the file smaller
                time.sleep(0.01)
            player.frames(seconds=0.05)
    (path,) = (home / "captures").iterdir()
    with Image.open(path) as gif:
        assert (gif.n_frames, gif.width) == (200, 800)
    assert path.stat().st_size < 8_000_000
