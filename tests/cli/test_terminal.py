"""Standard streams that fail, and signals."""

import contextlib
import errno
import io
import os
import signal
import subprocess
import sys
import time

import pytest

from game.cli import main, terminal
from tests.commands import ROOT, is_half_written, posix_signals, python

needs_full_device = pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")


class Failing(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, text):
        raise OSError(self.number, os.strerror(self.number))


def test_a_closed_pipe_ends_the_command_with_no_traceback():
    with python("main.py", "list") as child:
        child.stdout.close()
        said = child.stderr.read()
    assert child.returncode == 141
    assert said == "" or (sys.platform == "win32" and said.count("\n") == 1 and "pipe" in said)


@pytest.mark.parametrize("words", ["list", "--version", "run --help", "run empty --ticks 1", "bugs --json"])
@pytest.mark.parametrize(("number", "code", "reason"), [(errno.EINVAL, 141, "pipe"), (errno.ENOSPC, 2, "No space")])
def test_windows_closed_pipe_and_a_full_disk_get_one_line_from_any_command(capsys, words, number, code, reason):
    with contextlib.redirect_stdout(Failing(number)):
        assert main(words.split()) == code
    (line,) = capsys.readouterr().err.splitlines()
    assert "standard output" in line and reason in line


@needs_full_device
def test_python_adds_no_complaint_of_its_own_as_it_exits():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "main.py", "--version"]
        done = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "flockyard: Cannot write to standard output: No space left on device.\n",
    )


@pytest.mark.parametrize("stream", [Failing(errno.EPIPE), None])
def test_the_work_does_not_depend_on_standard_error(tmp_path, capsys, stream):
    with contextlib.redirect_stderr(stream):
        code = main(["run", "empty", "--ticks=2", f"--csv={tmp_path / 'a.csv'}", f"--save={tmp_path / 'a.flock'}"])
    assert (code, sorted(os.listdir(tmp_path))) == (0, ["a.csv", "a.flock"])
    assert capsys.readouterr().out.startswith("tick")


@pytest.mark.slow
@posix_signals
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_run_with_no_traceback_and_no_litter(tmp_path, number):
    words = ("run", "arena", "--ticks", 10**8, "--csv", tmp_path / "run.csv")
    child = python("main.py", *words, FLOCKYARD_BACKEND="numpy")
    while child.poll() is None and not is_half_written(tmp_path):
        time.sleep(0.02)
    child.send_signal(number)
    assert child.communicate() == ("", "Stopped.\n")
    assert (child.returncode, list(tmp_path.iterdir())) == (128 + number, [])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_while_finished_work_is_written(number):
    written = []
    with default_sigterm(), pytest.raises(KeyboardInterrupt), terminal.stoppable(), terminal.uninterrupted():
        signal.raise_signal(number)
        written.append("rows")
    assert written == ["rows"]


@contextlib.contextmanager
def default_sigterm():
    """SDL may have put a handler of its own in place, in an earlier test."""
    before = signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
