"""Solve the bug problem without a window, and export its picture or its positions."""

import argparse
import json

from game.cli.options import add_output, values_of
from game.pursuit.course import Course, PursuitSettings
from game.pursuit.theory import Theory
from game.render.pursuit.export import png, svg
from game.render.pursuit.look import Look, read_values
from game.storage import atomic
from game.storage.paths import check_writable
from game.storage.pursuit_table import csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, declared in PursuitSettings.declared().items():
        default = "one on every corner" if name == "bugs" else declared.default
        text = f"{declared.help} It is {declared.allowed}. Default: {default}."
        parser.add_argument(f"--{name}", metavar="N", help=text)
    text = f"Change the picture. Names: {', '.join(Look.declared())}."
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=text)
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    add_output(parser, "--png", "Write the finished picture, 1600 pixels square.")
    add_output(parser, "--svg", "Write the finished picture as vector paths.")
    add_output(parser, "--csv", "Write every bug's position at every step.")


def run(arguments: argparse.Namespace) -> None:
    """Walk the run to its end, write the files asked for, and print its figures beside the theory."""
    given = {name: value for name in PursuitSettings.declared() if (value := getattr(arguments, name)) is not None}
    settings, look = read_values(values_of(arguments.set) | given)
    check_writable(arguments.png, arguments.svg, arguments.csv)
    course = Course(settings)
    steps = course.last_step
    if arguments.png:
        atomic.write(arguments.png, png(course, steps, look))
    if arguments.svg:
        atomic.write(arguments.svg, svg(course, steps, look))
    if arguments.csv:
        atomic.write(arguments.csv, csv(course, steps))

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
    if arguments.json:
        print(json.dumps(figures))
    else:
        for name, value in figures.items():
            print(f"{name.replace('_', ' '):<18}{round(value, 3):g}")
