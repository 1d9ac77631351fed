"""Flockyard: an arcade sandbox about things that chase, flock and fly. The names in `__all__` are its public API."""

import importlib
from typing import TYPE_CHECKING

from game.preflight import check_python as _check_python
from game.version import __version__ as __version__

_check_python()

from game.sim.base.errors import InputError  # noqa: E402 (an old Python must not get this far)

if TYPE_CHECKING:
    from game.api import (
        Action,
        Boids,
        Perception,
        Pursuit,
        Rule,
        World,
        create,
        layer,
        load,
        memory,
        play,
        setting,
        sweep,
    )

__all__ = [
    "Action",
    "Boids",
    "InputError",
    "Perception",
    "Pursuit",
    "Rule",
    "World",
    "create",
    "layer",
    "load",
    "memory",
    "play",
    "setting",
    "sweep",
]


def __getattr__(name: str) -> object:
    """Import the API on first use, so that the command line can start, and explain itself, when numpy is missing."""
    if name not in __all__:
        raise AttributeError(f"module 'game' has no attribute {name!r}")
    return getattr(importlib.import_module("game.api"), name)


def __dir__() -> list[str]:
    return __all__
