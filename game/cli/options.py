"""The arguments that several commands share, and their progress bar."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar

from game.sim.base.errors import InputError, brief
from game.sim.base.rng import check_seed
from game.sim.base.settings import Setting
from game.storage.paths import as_path

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")

WHAT = "A built-in name (see 'flockyard list'), a scenario file or a save."


def add_world_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    """Add the arguments that choose a world: WHAT, `--seed` and `--set`."""
    parser.add_argument("what", metavar="WHAT", nargs="?" if optional else None, help=WHAT)
    text = "The same seed gives the same run."
    parser.add_argument("--seed", type=seed, metavar="N", help=text)
    add_set(parser)


def add_set(parser: argparse.ArgumentParser) -> None:
    text = "Change a setting, such as boids=900 or red.agility=0.3. May be repeated."
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=text)


def add_output(parser: argparse.ArgumentParser, option: str, text: str, required: bool = False) -> None:
    parser.add_argument(option, type=output_path, metavar="FILE", help=text, required=required)


def values_of(pairs: Iterable[str], option: str = "--set") -> dict[str, str]:
    """Turn `NAME=VALUE` words into a dictionary, in the order that they take effect.

    If a name is repeated, its last value counts.
    """
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.rpartition("=")
        if not equals:
            raise InputError(f"{option} needs NAME=VALUE, such as wander=0.5, not {brief(pair)}.")
        values.pop(name.strip().lower(), None)
        values[name.strip().lower()] = value
    return values


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """An argparse `type` that accepts a whole number from `low` to `high`."""
    return _reporting(lambda text: int(Setting("it", 0, "", low, high).check(text)))


def seed(text: str) -> int:
    return _reporting(check_seed)(text)


def output_path(text: str) -> Path:
    return _reporting(as_path)(text)


def _reporting(convert: Callable[[str], T]) -> Callable[[str], T]:
    """Wrap an argparse `type` so that its error message is kept. argparse would replace that of a `ValueError`."""

    def converted(text: str) -> T:
        try:
            return convert(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return converted


def progress(total: int, unit: str, always: bool = False) -> "tqdm[NoReturn]":
    """A bar on standard error. Unless `always`, it appears only on a terminal, and only if the work takes a while."""
    from tqdm import tqdm  # imported here because it takes 0.1 s, and the window does not need it

    if always:
        return tqdm(total=total, unit=unit, mininterval=0.25 if total > 100 else 0)  # with few steps, show every one
    return tqdm(total=total, unit=unit, delay=1, leave=False, disable=None)
