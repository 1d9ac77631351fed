"""The command line. Each command is a module here with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import contextlib
import importlib
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from game import preflight
from game.cli import terminal
from game.sim.base.errors import InputError, unknown
from game.storage.paths import as_path, shown
from game.version import __version__

# Exit codes.
RULE_FAILED = 1
BAD_INPUT = 2
SIGNALLED = 128  # plus the signal's number
CLOSED_PIPE = 141

COMMANDS = {
    "play": "open a built-in scene, a scenario file or a save in the window",
    "run": "run a world with no window, and print, save or record the result",
    "bugs": "solve the bug problem with no window",
    "sweep": "run many settings and seeds on all cores",
    "bench": "time whole frames of a scene",
    "list": "show the built-in names and every setting",
    "examples": "copy the examples of rules in Python into a folder",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Report a bad argument in one line, like all other bad input. argparse would print the whole usage."""
        raise InputError(f"{message[:1].upper()}{message[1:500].rstrip('.')}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    with terminal.guarded_streams(), warnings.catch_warnings():
        warnings.showwarning = lambda message, *place: print(f"flockyard: {message}", file=sys.stderr)
        try:
            try:
                return _run(sys.argv[1:] if argv is None else argv)
            finally:
                sys.stdout.flush()
        except (InputError, preflight.SetupError) as error:
            print(f"flockyard: {error}", file=sys.stderr)
            return BAD_INPUT
        except terminal.RuleFailed as failure:
            print(failure, file=sys.stderr)
            return RULE_FAILED
        except terminal.OutputFailed as failure:
            if str(failure):
                print(f"flockyard: {failure}", file=sys.stderr)
            return CLOSED_PIPE if failure.closed_pipe else BAD_INPUT
        except KeyboardInterrupt as interruption:
            print(f"Stopped. {interruption}".strip(), file=sys.stderr)
            return SIGNALLED + (interruption.number if isinstance(interruption, terminal.Stopped) else signal.SIGINT)


def _run(words: Sequence[str]) -> int:
    """Import and run the chosen command, after checking that the packages that it needs are installed."""
    if words and words[0].startswith("-"):
        _overview().parse_args(words)
    name, *rest = words or ["play"]
    if name not in COMMANDS:
        if any(mark in name for mark in "./\\"):
            raise InputError(f"A file needs a command before it, as in: flockyard play {shown(as_path(name))}")
        raise unknown("command", name, COMMANDS)
    # Turn off numpy's use of huge memory pages, before it loads. The system can take so long to supply one that saving
    # a large keyframe stalls the game.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    preflight.check(window=name in ("play", "bench"))
    command = importlib.import_module(f"game.cli.{name}")
    parser = _Parser(f"flockyard {name}", description=command.__doc__, allow_abbrev=False)
    command.add_arguments(parser)
    with contextlib.nullcontext() if name == "play" else terminal.stoppable():  # the window handles signals itself
        return command.run(parser.parse_args(rest)) or 0


def _overview() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        "flockyard",
        usage="flockyard [COMMAND] ...",
        description="An arcade sandbox about things that chase, flock and fly. With no command, it opens the menu.",
        epilog=f"commands:\n{commands}\n\n'flockyard COMMAND --help' gives a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Flockyard {__version__}")
    return parser
