"""What every test shares: no real screen, sound card or home folder, and a way to run on each back end."""

import contextlib
import importlib.util
import os
import signal

import pytest

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

from game.compute import accelerator

# A shell starts a background job with Ctrl+C ignored, and the programs that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("FLOCKYARD_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def default_backend():
    accelerator.switch_to(accelerator.wanted())


@pytest.fixture
def link():
    """`link(path, target)` makes a symbolic link, or skips the test where that takes special rights, as on Windows."""

    def link(path, target):
        with contextlib.suppress(OSError):
            path.symlink_to(target, target_is_directory=target.is_dir())
        if not path.is_symlink():
            pytest.skip("symbolic links cannot be made here")
        return path

    return link


@pytest.fixture
def needs_numba(default_backend):
    if importlib.util.find_spec("numba") is None:
        pytest.skip("numba is not installed")
    accelerator.switch_to("numba")


@pytest.fixture(params=accelerator.BACKENDS)
def backend(request, default_backend):
    """Runs the test once on each back end."""
    if request.param == "numba":
        request.getfixturevalue("needs_numba")
    accelerator.switch_to(request.param)
    return request.param
