"""The option `--rule`, and what a command says when a user's rule fails."""

import argparse
import contextlib
import os
import traceback
from collections.abc import Iterator

from game.cli.terminal import RuleFailed
from game.sim.boids.custom.mistakes import failure_of
from game.storage.rule_files import RuleFile


def add_rule_argument(parser: argparse.ArgumentParser) -> None:
    text = "Run this Python file, and add each game.Rule that it defines at weight 1. May be repeated."
    parser.add_argument("--rule", action="append", default=[], metavar="FILE.py", help=text)


def rule_files(arguments: argparse.Namespace) -> list[RuleFile]:
    """The files given with `--rule`. A file that is named twice counts once."""
    files = (RuleFile(path) for path in arguments.rule)
    return list({os.path.realpath(file.path): file for file in files}.values())


@contextlib.contextmanager
def explaining_failures() -> Iterator[None]:
    """Turn a rule's error into `RuleFailed`. That holds only text, so a worker process can always send it back."""
    try:
        yield
    except Exception as error:
        if failure := failure_of(error):
            raise RuleFailed(f"{''.join(traceback.format_exception(error))}flockyard: {failure}") from None
        raise
