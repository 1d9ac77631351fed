"""Choosing a back end, and the cache of compiled kernels."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.compute import accelerator
from game.sim.base import kernels
from game.sim.base.errors import InputError

KERNEL = """
from game.compute import accelerator
from game.sim.base.kernels import kernel
from helper import answer

@kernel
def ask(x: int) -> int:
    return answer(x)

accelerator.switch_to("numba")
print(ask(1))
"""
HELPER = "from game.sim.base.kernels import formula\n\n@formula\ndef answer(x):\n    return x + {}\n"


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


def test_the_cache_is_never_stale_and_survives_damage(needs_numba, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    (tmp_path / "main.py").write_text(KERNEL)

    def ask(addend):
        (tmp_path / "helper.py").write_text(HELPER.format(addend))
        return int(subprocess.check_output([sys.executable, tmp_path / "main.py"], env=environment))

    assert (ask(10), ask(20)) == (11, 21)
    indexes = list(tmp_path.rglob("*.nbi"))
    assert indexes
    for index in indexes:
        index.write_bytes(index.read_bytes()[:9])
    assert ask(20) == 21


def test_the_window_starts_on_numpy_and_changes_over_when_the_kernels_are_ready(needs_numba, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numba")
    monkeypatch.setattr(kernels.KERNELS[0], "compiled", None)
    accelerator.prepare_in_background()
    assert accelerator.backend() == "numpy"
    patience = time.monotonic() + 400  # only a failing test waits this long
    while accelerator.backend() == "numpy" and time.monotonic() < patience:
        time.sleep(0.05)
    assert accelerator.backend() == "numba" and all(each.compiled for each in kernels.KERNELS)
