"""Open a scene in the window, or with no scene the menu."""

import argparse

from game.app import launch
from game.cli.options import add_world_arguments, values_of
from game.cli.rules import add_rule_argument, explaining_failures, rule_files
from game.scenes import catalogue
from game.sim.base.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_arguments(parser, optional=True)
    add_rule_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.what is not None:
        with explaining_failures():  # opening a save replays a little of it
            scene = catalogue.scene_for(arguments.what, arguments.seed, values_of(arguments.set), rule_files(arguments))
        return launch.run(scene)
    if arguments.set or arguments.rule or arguments.seed is not None:
        raise InputError("--rule, --seed and --set need a scene to apply to, as in 'flockyard play arena --seed 7'.")
    return launch.run()
