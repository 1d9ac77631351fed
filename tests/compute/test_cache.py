"""The cache of compiled kernels is never stale, is shared by copies of the same code, and does not grow for ever."""

import importlib
import os
import sys
import time

import numpy as np
import pytest

from game.compute import cache, compiler
from game.sim.base import kernels

SOURCES = {
    "limits": """
import enum
import numpy as np
from typing import NamedTuple

TOP = 1
TABLE = np.zeros(2000, np.int64)
TABLE[1000] = 2
NESTED = ((0, 3), 0)

class Kind(enum.IntEnum):
    ROCK = 4

class Pair(NamedTuple):
    first: int
    second: int

class Box(NamedTuple):
    near: int
    far: int
""",
    "helper": """
import limits
from limits import NESTED, TABLE, Kind, Pair
from game.sim.base.kernels import formula

@formula
def inner(x, extra=5):
    return x + extra + limits.TOP + TABLE[1000] + NESTED[0][1] + Kind.ROCK.value + Pair(6, 0).first + 7

@formula
def answer(x):
    return inner(x)
""",
    "asking": """
import helper
from limits import Box

def ask(box: Box) -> int:
    return helper.answer(box.near)
""",
}


@pytest.fixture
def ask(needs_numba, tmp_path, monkeypatch):
    """Compiles a new copy of `SOURCES`, with one change. Returns its answer, and whether it came from the cache."""
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(cache, "_folder", tmp_path / "cache")
    monkeypatch.setattr(kernels, "FORMULAS", [*kernels.FORMULAS])

    def ask(old="", new=""):
        (copy := tmp_path / f"copy-{len(os.listdir(tmp_path))}").mkdir()
        for name, text in SOURCES.items():
            (copy / f"{name}.py").write_text(text.replace(old, new))
        monkeypatch.syspath_prepend(copy)
        try:
            module = importlib.import_module("asking")
            compiled = compiler.compiled(module.ask)
            direct = compiled.get_overload(compiled.signatures[0])  # a plain call takes each `Box` for the first one
            return direct(module.Box(8, 0)), bool(compiled.stats.cache_hits)
        finally:
            for name in SOURCES:
                del sys.modules[name]

    return ask


CHANGES = {
    "a constant reached through its module": ("TOP = 1", "TOP = 11", 46),
    "the middle of a long array": ("TABLE[1000] = 2", "TABLE[1000] = 12", 46),
    "a nested tuple": ("(0, 3)", "(0, 13)", 46),
    "an enumeration": ("ROCK = 4", "ROCK = 14", 46),
    "a default argument": ("extra=5", "extra=15", 46),
    "a named tuple's fields": ("first: int\n    second: int", "second: int\n    first: int", 30),
    "an argument's fields": ("near: int\n    far: int", "far: int\n    near: int", 28),
    "a number in a formula's formula": ("+ 7", "+ 17", 46),
    "an operator": ("+ 7", "- 7", 22),
}


@pytest.mark.slow
def test_a_change_to_anything_that_a_kernel_is_made_from_is_noticed(ask):
    assert ask() == (sum(range(9)), False)
    for what, (old, new, answer) in CHANGES.items():
        assert ask(old, new) == (answer, False), what


def test_a_copy_elsewhere_with_other_comments_and_docstrings_shares_the_cache(ask):
    ask()
    assert ask("\nimport", "\n# A remark.\nimport") == (36, True)


@pytest.mark.slow
def test_checking_bounds_makes_another_kernel(ask, monkeypatch):
    ask()
    monkeypatch.setattr("numba.config.BOUNDSCHECK", 1)
    monkeypatch.setattr(compiler, "_circumstances", compiler._circumstances.__wrapped__)
    assert ask() == (36, False)


@pytest.mark.slow
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_entry_is_survived_and_then_replaced(ask, files):
    ask()
    (file,) = cache.folder().rglob(files)
    file.write_bytes(file.read_bytes()[:9])
    assert [ask(), ask()] == [(36, False), (36, True)]


@pytest.mark.slow
def test_a_cache_that_does_not_work_is_reported_once(ask, monkeypatch, caplog):
    def fail(*_):
        raise AttributeError("numba has changed")

    monkeypatch.setattr(compiler.CacheLocator, "get_source_stamp", fail)
    monkeypatch.setattr(compiler, "_has_reported", False)
    assert [ask(), ask()] == [(36, False)] * 2
    assert ["numba has changed" in each.message for each in caplog.records] == [True]


@pytest.mark.slow
def test_the_private_parts_of_numba_that_we_use_still_do_their_jobs(needs_numba):
    """`_nrt=False` turns reference counting off, so no array can be made. `magic_tuple` names the processor."""
    import llvmlite.binding
    import numba

    assert numba.njit(lambda: len(np.zeros(3)))() == 3
    with pytest.raises(Exception, match="NRT"):
        numba.njit(**compiler._FORMULA_OPTIONS)(lambda: len(np.zeros(3)))()
    assert llvmlite.binding.get_host_cpu_name() in compiler._circumstances()[1]


@pytest.mark.slow
def test_entries_that_have_long_gone_unused_are_removed(ask):
    ask()
    ask("TOP = 1", "TOP = 2")
    for entry in cache.folder().iterdir():
        os.utime(entry, (time.time() - cache.KEPT_FOR - 60,) * 2)
    ask()
    cache.prune()
    assert len(list(cache.folder().iterdir())) == 1 and ask() == (36, True)
