"""What is installed on each kind of computer, and what the user is told when something is missing."""

import importlib.util
import shutil
import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from game import preflight
from game.sim.base.errors import InputError
from game.storage import video
from tests.commands import ROOT

REQUIRED = {each.name: each for each in map(Requirement, (ROOT / "requirements.txt").read_text().splitlines())}


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.15", True),
        ("linux", "x86_64", "3.16", False),
        ("linux", "armv7l", "3.11", False),
        ("darwin", "arm64", "3.13", True),
        ("darwin", "x86_64", "3.13", False),
        ("win32", "AMD64", "3.11", True),
        ("win32", "ARM64", "3.11", False),
        ("win32", "ARM64", "3.14", True),
        ("win32", "ARM64", "3.15", False),
    ],
)
def test_numba_is_asked_for_only_where_it_has_a_wheel(system, machine, python, has_wheel):
    computer = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    assert REQUIRED["numba"].marker.evaluate(computer) is has_wheel


def test_pygame_on_sdl_3_is_not_installed():
    assert "3.0.0" not in REQUIRED["pygame-ce"].specifier


def test_the_readmes_commands_check_python_first_and_replace_an_old_environment():
    commands = [line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "-m venv" in line]
    assert len(commands) == 4
    for command in commands:
        check, create, *_ = command.split(" && ")
        assert check.endswith("main.py --version")
        assert "--clear" in create


def test_the_version_check_stops_an_old_python_and_needs_no_packages():
    def check(setup):
        script = f"import runpy, sys; {setup}; runpy.run_path('main.py', run_name='__main__')"
        command = [sys.executable, "-S", "-E", "-c", script, "--version"]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert check("pass").returncode == 0
    old = check("sys.version_info = (3, 9, 6)")
    assert old.returncode == 2
    assert "needs Python 3.11 or newer, and this is Python 3.9" in old.stderr


@pytest.mark.parametrize(
    ("system", "has_pip", "command"),
    [
        ("linux", True, "'/my games/python' -m pip install tqdm"),
        ("win32", True, '"/my games/python" -m pip install tqdm'),
        ("linux", False, "uv pip install tqdm --python '/my games/python'"),
    ],
)
def test_advice_installs_into_the_python_that_is_running(monkeypatch, system, has_pip, command):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/my games/python")
        patch.setattr(sys, "platform", system)
        patch.setattr(shutil, "which", lambda name: name)
        patch.setattr(importlib.util, "find_spec", lambda name: has_pip or None)
        advice = preflight.pip_command("install", "tqdm")
    assert advice == command


def test_each_missing_package_comes_with_that_advice(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(preflight.SetupError) as missing:
        preflight.check()
    with pytest.raises(InputError) as no_mp4:
        video.check_available("mp4")
    assert sys.executable in str(missing.value)
    assert sys.executable in str(no_mp4.value)
