"""Open a scene in the window, or with no scene the menu."""

import argparse

from game.app import loop
from game.cli.options import add_world_arguments, values_of
from game.scenes import catalogue
from game.sim.base.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_arguments(parser, optional=True)


def run(arguments: argparse.Namespace) -> int:
    if arguments.what is not None:
        return loop.run(catalogue.scene_for(arguments.what, arguments.seed, values_of(arguments.set)))
    if arguments.set or arguments.seed is not None:
        raise InputError("--seed and --set need a scene to apply to, as in 'flockyard play arena --seed 7'.")
    return loop.run()
