"""Finds the files that ship with the game. They are inside the package when installed, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def asset(*parts: str) -> Path:
    return _shipped("assets").joinpath(*parts)


def examples_folder() -> Path:
    return _shipped("docs/examples")


def _shipped(folder: str) -> Path:
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder
