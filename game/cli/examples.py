"""Copy the examples of rules in Python, with their worlds and pictures, into a folder. No file is ever replaced."""

import argparse

from game.cli.options import output_path
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.assets import examples_folder
from game.storage.paths import shown

FOLDER = "flockyard-examples"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text = f"It is made if it is not there. Default: {FOLDER}."
    parser.add_argument("folder", type=output_path, nargs="?", default=FOLDER, metavar="FOLDER", help=text)


def run(arguments: argparse.Namespace) -> None:
    folder = arguments.folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {shown(folder)}: {error.strerror}.") from error
    for example in sorted(each for each in examples_folder().iterdir() if each.is_file()):
        if (copy := folder / example.name).exists():
            print(f"{shown(copy)} is there already, and is left as it is")
        else:
            with atomic.replacing(copy) as draft:
                draft.write_bytes(example.read_bytes())
    print(f"The examples are in {shown(folder)}. Start with README.md.")
