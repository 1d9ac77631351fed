"""Checks the version of Python, and that the packages the game needs are installed.

This module imports no package until it knows that it is installed, and must itself load on an old Python.
"""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys

OLDEST_PYTHON = (3, 11)
_PACKAGES = {
    "numpy": "numpy",
    "platformdirs": "platformdirs",
    "charset_normalizer": "charset-normalizer",
    "tomli": "tomli",
    "tomli_w": "tomli-w",
    "tomlkit": "tomlkit",
    "PIL": "Pillow",
    "tqdm": "tqdm",
}
_WINDOW_PACKAGES = {"pygame": "pygame-ce", "pygame_gui": "pygame_gui"}


class SetupError(Exception):
    """Something is wrong with the installation. The message says how to fix it."""


def check_python() -> None:
    """Exit with a one-line message if Python is too old. Otherwise an import would fail with a confusing error."""
    if sys.version_info < OLDEST_PYTHON:
        needed, found = (".".join(map(str, version[:2])) for version in (OLDEST_PYTHON, sys.version_info))
        problem = f"Flockyard needs Python {needed} or newer, and this is Python {found}."
        print(f"flockyard: {problem} Install a newer Python, or see docs/installing.md.", file=sys.stderr)
        sys.exit(2)


def pip_command(*arguments: str) -> str:
    """The command for a user to type, which runs pip with these arguments for the Python that is running now.

    A plain `python` may be another Python, because the README never activates `.venv`.
    """
    # An environment that uv has made has no pip.
    if importlib.util.find_spec("pip") is None and shutil.which("uv"):
        words = ["uv", "pip", *arguments, "--python", sys.executable]
    else:
        words = [sys.executable, "-m", "pip", *arguments]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def check(window: bool = False) -> None:
    """Raise `SetupError` for a missing package; with `window`, also for what drawing needs."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # its banner would go to standard output
    if window and importlib.util.find_spec("pygame") and not getattr(importlib.import_module("pygame"), "IS_CE", False):
        raise SetupError(
            "Flockyard needs pygame-ce, but classic pygame is installed in its place. To swap them, run:\n"
            f"  {pip_command('uninstall', 'pygame')}\n"
            f"  {pip_command('install', '--force-reinstall', 'pygame-ce')}"
        )
    needed = _PACKAGES | _WINDOW_PACKAGES if window else _PACKAGES
    missing = [package for module, package in needed.items() if importlib.util.find_spec(module) is None]
    if missing:
        raise SetupError(
            f"Flockyard needs {', '.join(missing)}. To install what is missing, run:\n"
            f"  {pip_command('install', *missing)}"
        )
