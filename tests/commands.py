"""Runs the command line, in this process or in a new one."""

import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from game.cli import main

ROOT = Path(__file__).parents[1]

posix_signals = pytest.mark.skipif(sys.platform == "win32", reason="on Windows one process cannot signal another")


def flockyard(*words):
    """Run a command in this process, which is quick. The result has `returncode`, `stdout` and `stderr`."""
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            code = main([str(word) for word in words])
        except SystemExit as leaving:
            code = leaving.code
    return subprocess.CompletedProcess(words, code, out.getvalue(), err.getvalue())


def python(*words, **environment):
    """Start another Python in the checkout, and return its `Popen`."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    return subprocess.Popen([sys.executable, *map(str, words)], cwd=ROOT, env=os.environ | environment, **pipes)


def assert_refused(result, *mentions):
    """Exit code 2, nothing on standard output, and one line that mentions all of these."""
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), result.stderr
    assert all(str(each) in result.stderr for each in mentions), result.stderr


def is_half_written(folder):
    """Whether a file is being written in this folder now."""
    with contextlib.suppress(FileNotFoundError):
        return any(draft.stat().st_size for draft in folder.glob(".draft*"))
    return False
