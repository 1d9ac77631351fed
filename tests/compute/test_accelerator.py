"""Choosing a back end, and falling back on numpy."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
import time

import pygame
import pytest

import game
from game.compute import accelerator, compiler
from game.compute.background import Backlog
from game.render.views import view_for
from game.sim.base import kernels
from game.sim.base.errors import InputError
from tests.commands import ROOT

LOADING = "raise OSError('libllvmlite is damaged')"
BAD_KERNEL = "from game.sim.base.kernels import kernel\n@kernel\ndef bad(x: int) -> int:\n    return open(x)\n"
ONE_KERNEL = "from game.sim.base.kernels import kernel\n@kernel\ndef good(x: int) -> int:\n    return x\n"
IN_BACKGROUND = """
import threading
from game.compute import accelerator
from game.sim.base import kernels
accelerator.prepare_in_background()
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
print("numba" if kernels.fast(*kernels.KERNELS) else "numpy")
"""
UNTIL_SETTLED = """
import time, game, {0}
from game.compute import accelerator
from game.sim.base import kernels
game.create("empty").step(0)
while not (kernels.fast({0}.{1}) or accelerator.failure()):
    time.sleep(0.01)
"""
PLAYING = """
import game
for _ in range(2):
    world = game.create("arena", boids=60)
    world.step(3)
print(world.state_hash())
"""


def run_script(folder, script, files, cwd=ROOT, **environment):
    """In a new Python that can import `files`, with no back end forced."""
    for name, text in (files | {"script.py": script}).items():
        (folder / name).write_text(text)
    path = os.pathsep.join(map(str, [folder, ROOT, *filter(None, [os.environ.get("PYTHONPATH")])]))
    environment = os.environ | {"PYTHONPATH": path, "FLOCKYARD_BACKEND": ""} | environment
    command = [sys.executable, folder / "script.py"]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def test_an_unknown_back_end_is_refused(monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "cuda")
    with pytest.raises(InputError, match="numba, numpy"):
        accelerator.wanted()


def test_without_numba_the_game_falls_back_unless_it_was_forced(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.delenv("FLOCKYARD_BACKEND", raising=False)
    assert accelerator.wanted() == "numpy"
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numba")
    with pytest.raises(InputError, match="not installed"):
        accelerator.wanted()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "files", "reason"),
    [
        (PLAYING, {"llvmlite.py": LOADING}, "libllvmlite is damaged"),
        (UNTIL_SETTLED.format("bad", "bad") + PLAYING, {"bad.py": BAD_KERNEL}, "TypingError"),
        (
            f"import game; game.create('arena').step()\n{UNTIL_SETTLED.format('bad', 'bad')}{PLAYING}",
            {"bad.py": BAD_KERNEL},
            "TypingError",
        ),
    ],
    ids=["loading", "compiling", "compiling a late import"],
)
def test_when_numba_fails_the_api_says_so_once_and_gives_the_same_run(needs_numba, tmp_path, script, files, reason):
    world = game.create("arena", boids=60)
    world.step(3)
    done = run_script(tmp_path, script, files)
    assert (done.returncode, done.stdout.strip(), done.stderr.count("\n")) == (0, world.state_hash(), 1), done.stderr
    assert reason in done.stderr and "numpy" in done.stderr


@pytest.mark.slow
def test_a_forced_numba_that_fails_is_refused(needs_numba, tmp_path):
    done = run_script(tmp_path, PLAYING, {"llvmlite.py": LOADING}, FLOCKYARD_BACKEND="numba")
    assert "InputError: FLOCKYARD_BACKEND is numba" in done.stderr


@pytest.mark.slow
def test_when_numba_fails_in_the_background_the_game_says_so_once(needs_numba, tmp_path):
    done = run_script(tmp_path, f"import one\n{IN_BACKGROUND}", {"one.py": ONE_KERNEL, "llvmlite.py": LOADING})
    assert (done.stdout, done.stderr.count("\n")) == ("numpy\n", 1) and "libllvmlite is damaged" in done.stderr


@pytest.mark.slow
def test_a_random_py_in_the_current_folder_does_not_stop_the_compiling(needs_numba, tmp_path):
    (homework := tmp_path / "homework").mkdir()
    (homework / "random.py").write_text("raise SystemExit(1)")
    done = run_script(tmp_path, f"import one\n{IN_BACKGROUND}", {"one.py": ONE_KERNEL}, cwd=homework)
    assert (done.stdout, done.stderr) == ("numba\n", "")


@pytest.mark.slow
@pytest.mark.parametrize("terminal", [True, False])
def test_a_wait_for_the_compiler_is_announced_on_a_terminal(needs_numba, tmp_path, terminal):
    script = f"import one, sys; sys.stderr.isatty = lambda: {terminal}\n"
    script += "from game.compute import accelerator; accelerator.prepare()"
    settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    said = [run_script(tmp_path, script, {"one.py": ONE_KERNEL}, **settings).stderr[:9] for _ in range(1 + terminal)]
    assert said == (["Compiling", ""] if terminal else [""])


@pytest.mark.slow
def test_the_window_has_imported_every_kernel_before_it_starts_so_none_is_compiled_in_play(tmp_path):
    script = "import game.app.loop; from game.sim.base import kernels; print(len(kernels.KERNELS))"
    written = sum(file.read_text("utf-8").count("\n@kernel\n") for file in (ROOT / "game").rglob("*.py"))
    assert int(run_script(tmp_path, script, {}).stdout) == written > 0


@pytest.mark.slow
def test_the_window_starts_on_numpy_and_changes_over_when_a_kernel_is_ready(needs_numba, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numba")
    first = kernels.KERNELS[0]
    monkeypatch.setattr(first, "compiled", None)
    with compiler._lock:  # so that the other thread cannot be quicker than this one
        accelerator.prepare_in_background()
        assert not kernels.fast(first)
    patience = time.monotonic() + 400  # only a failing test waits this long
    while not kernels.fast(*kernels.KERNELS) and time.monotonic() < patience:
        time.sleep(0.05)
    assert all(each.compiled for each in kernels.KERNELS)


def test_the_kernels_that_were_asked_for_lately_come_first():
    begun, may_go_on, order = threading.Event(), threading.Event(), []

    def deal_with(kernel):
        order.append(kernel)
        begun.set()
        may_go_on.wait()

    backlog = Backlog(deal_with)
    backlog.ask_for("abcd", urgent=False)
    begun.wait()
    backlog.ask_for("dac")
    thread = backlog._thread
    may_go_on.set()
    thread.join()
    assert order == list("adcb")


@pytest.mark.slow
def test_with_an_empty_cache_a_short_script_waits_for_nothing_and_gives_the_same_run(needs_numba, tmp_path):
    script = f"{PLAYING}world.picture(); import sys; print('numba' in sys.modules)"
    world = game.create("arena", boids=60)
    world.step(3)
    done = run_script(tmp_path, script, {}, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    assert (done.stdout.split()[-2:], done.stderr) == ([world.state_hash(), "False"], "")


@pytest.mark.slow
def test_a_long_script_changes_over_and_the_next_one_has_the_kernel_at_once(needs_numba, tmp_path):
    start = "import game, one; from game.sim.base import kernels; game.create('empty').step(0)\n"
    script = f"{start}print(kernels.fast(one.good))\n{UNTIL_SETTLED.format('one', 'good')}print(one.good(7))"
    cache = str(tmp_path / "cache")
    runs = [run_script(tmp_path, script, {"one.py": ONE_KERNEL}, NUMBA_CACHE_DIR=cache) for _ in range(2)]
    assert [(done.stdout.split(), done.stderr) for done in runs] == [(["False", "7"], ""), (["True", "7"], "")]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["sys.exit()", "os._exit(0)"])
def test_no_compiler_outlives_a_script(needs_numba, tmp_path, ending):
    """The compiler is made to hang while it imports a module. It holds a socket open, which closes when it ends."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        hanging = f"""{ONE_KERNEL}
import pathlib, socket, sys, time
if sys.argv[0] == "-c":
    held = socket.create_connection({server.getsockname()})
    pathlib.Path({str(tmp_path / "begun")!r}).touch()
    time.sleep(400)
"""
        script = f"""
import os, sys, time, game, one
from game.sim.base import kernels
game.create("empty").step(0)
while not (kernels.fast(one.good) or os.path.exists({str(tmp_path / "begun")!r})):
    time.sleep(0.01)
{ending}
"""
        done = run_script(tmp_path, script, {"one.py": hanging}, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        assert (done.returncode, done.stderr) == (0, "")
        with server.accept()[0] as held, contextlib.suppress(ConnectionResetError):
            held.settimeout(100)
            assert held.recv(1) == b""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "boids"),
    [
        ("arena", 100),
        ("arena", 3500),
        ("terrarium", 100),
        ("meadow", 100),
        ("cells", 300),
        ("waterworks", 9),
        ("particles", 0),
    ],
)
def test_no_kernel_is_called_before_it_has_been_asked_for(needs_numba, monkeypatch, name, boids):
    """One that was would be compiled on the spot, and the window would freeze. Each is withheld in turn."""

    def refuse(source):
        raise AssertionError(f"{source.__name__} was not asked for")

    world = game.create(name, boids=boids)
    world.step(40)
    view = view_for(world.simulation)
    surface = pygame.Surface((960, 600), depth=32)
    accelerator.switch_to("numba")
    kernels.use(kernels._engine._replace(compile=refuse, request=lambda wanted: None))
    for withheld in kernels.KERNELS:
        with monkeypatch.context() as patch:
            patch.setattr(withheld, "compiled", None)
            world.step()
            view.draw(surface, world.simulation.state)
    twin = game.create(name, boids=boids)
    twin.step(world.tick)
    assert twin.state_hash() == world.state_hash()
