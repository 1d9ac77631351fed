"""Starts the programs that work in the background: the compiler and the video encoders."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Sequence
from typing import IO

Stream = int | IO[bytes]


def start_in_background(
    command: Sequence[str], stdin: Stream, stdout: Stream, stderr: Stream
) -> "subprocess.Popen[bytes]":
    """Start a program at low priority, so that it does not slow the game, and out of reach of the terminal's Ctrl+C."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True, creationflags=flags
    )
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + 5)
    return process
