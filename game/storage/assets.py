"""Finds the files that ship with the game."""

from pathlib import Path


def asset(*parts: str) -> Path:
    """The path of a shipped file: `assets` is inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    inside = package / "assets"
    return (inside if inside.is_dir() else package.parent / "assets").joinpath(*parts)
