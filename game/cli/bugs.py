"""Solve the bug problem without a window, and export its picture or its positions."""

import argparse
import json

from game.cli.options import add_output, values_of
from game.cli.outputs import Outputs
from game.pursuit.course import Course, PursuitSettings
from game.pursuit.theory import Theory
from game.render.pursuit.export import png, svg
from game.render.pursuit.look import PursuitLook, read_values
from game.storage import atomic
from game.storage.pursuit_table import csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, declared in PursuitSettings.declared().items():
        default = "one on every corner" if name == "bugs" else declared.default
        text = f"{declared.help} It is {declared.allowed}. Default: {default}."
        parser.add_argument(f"--{name}", metavar="N", help=text)
    text = f"Change the picture. Names: {', '.join(PursuitLook.declared())}."
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=text)
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    add_output(parser, "--png", "Write the finished picture, 1600 pixels square.")
    add_output(parser, "--svg", "Write the finished picture as vector paths.")
    add_output(parser, "--csv", "Write every bug's position at every step.")


def run(arguments: argparse.Namespace) -> None:
    """Run the bugs to the end, write the files asked for, and print the run's figures beside the theory."""
    given = {name: value for name in PursuitSettings.declared() if (value := getattr(arguments, name)) is not None}
    settings, look = read_values(values_of(arguments.set) | given)
    with Outputs([arguments.png, arguments.svg, arguments.csv], quiet=True) as outputs:
        course = Course(settings)
        steps = course.last_step
        outputs.write(arguments.png, lambda path: atomic.write(path, png(course, steps, look)))
        outputs.write(arguments.svg, lambda path: atomic.write(path, svg(course, steps, look)))
        outputs.write(arguments.csv, lambda path: atomic.write(path, csv(course, steps)))
        _report(course, arguments.json)


def _report(course: Course, as_json: bool) -> None:
    steps = course.last_step
    theory = Theory.of(course)
    assert theory is not None, "the bugs start on the corners"
    figures = {
        "steps": steps,
        "path_length": course.walked(steps),
        "estimated_length": theory.estimate(course, steps),
        "theory_length": theory.length(),
        "gap": course.gap(steps),
        "turns": course.turns(steps),
    }
    if as_json:
        print(json.dumps(figures))
    else:
        for name, value in figures.items():
            print(f"{name.replace('_', ' '):<18}{round(value, 3):g}")
