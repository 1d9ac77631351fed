"""Choosing a back end, and falling back on numpy."""

import os
import subprocess
import sys
import time

import pytest

import game
from game.compute import accelerator
from game.sim.base import kernels
from game.sim.base.errors import InputError
from tests.commands import ROOT

LOADING = "raise OSError('libllvmlite is damaged')"
BAD_KERNEL = "from game.sim.base.kernels import kernel\n@kernel\ndef bad(x: int) -> int:\n    return open(x)\n"
ONE_KERNEL = "from game.sim.base.kernels import kernel\n@kernel\ndef good(x: int) -> int:\n    return x\n"
IN_BACKGROUND = """
import threading
from game.compute import accelerator
accelerator.prepare_in_background()
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
print(accelerator.backend())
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
        (f"import bad\n{PLAYING}", {"bad.py": BAD_KERNEL}, "TypingError"),
        (f"import game; game.create('arena').step(); import bad\n{PLAYING}", {"bad.py": BAD_KERNEL}, "TypingError"),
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
def test_the_window_starts_on_numpy_and_changes_over_when_the_kernels_are_ready(needs_numba, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numba")
    monkeypatch.setattr(kernels.KERNELS[0], "compiled", None)
    accelerator.prepare_in_background()
    assert accelerator.backend() == "numpy"
    patience = time.monotonic() + 400  # only a failing test waits this long
    while accelerator.backend() == "numpy" and time.monotonic() < patience:
        time.sleep(0.05)
    assert accelerator.backend() == "numba" and all(each.compiled for each in kernels.KERNELS)
