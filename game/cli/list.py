"""Show the built-in scenes, the kinds of emitter, and every setting with its default and range."""

import argparse
import textwrap
from collections.abc import Iterator

from game.pursuit.course import PursuitSettings
from game.render.pursuit.look import PursuitLook
from game.sim.base.settings import Setting, Settings
from game.sim.entities import PARTS, Emitter, Force, Obstacle, Vortex, Wall
from game.sim.model.layer import BrushStroke, Layer
from game.sim.model.releases import ErasedArea, Flock
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds

HANDED_OUT = {"colour": "that of its name, else the first free one from red on", "shape": "the next in the list"}
SECTIONS: tuple[tuple[str, str, type[Settings]], ...] = (
    ("World", "Under `[world]`, or `--set edges=field`.", WorldSettings),
    ("Species", "Under `[species.red]`, or `--set red.agility=0.3`. Without a species, for all of them.", Species),
    ("Layers", "Under `[layers.grass]`, or `--set grass.growth=0.2`.", Layer),
    ("Paint", "Under `[[paint]]`.", BrushStroke),
    ("Flocks", 'Under `[[flocks]]`, or under `[[releases]]` with `kind = "flock"`.', Flock),
    ("Erased areas", 'Under `[[releases]]`, with `kind = "erase"`.', ErasedArea),
    ("Obstacles", "Under `[[obstacles]]`.", Obstacle),
    ("Walls", "Under `[[walls]]`.", Wall),
    ("Forces", "Under `[[forces]]`.", Force),
    ("Vortex", 'Under `[[forces]]` with `kind = "vortex"`.', Vortex),
    ("Emitters", "Under `[[emitters]]`, or as keywords of `add_emitter`. Each kind has defaults of its own.", Emitter),
    *(
        (kind.capitalize(), f'Under `[[parts]]` with `kind = "{kind}"`, or as keywords of `add_part`.', part)
        for kind, part in PARTS.items()
    ),
    ("Bug problem", "With `bugs`, or `play bugs --set sides=10`.", PursuitSettings),
    ("Bug picture", "With `--set`, for `bugs` or `play bugs`.", PursuitLook),
)
_NOT_SCENARIOS = {
    "bugs": "The bug problem: each bug walks toward the next.",
    "versus": "A game for up to three players. It works with play and bench only.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--markdown", action="store_true", help="Print the settings as the manual's reference page.")


def run(arguments: argparse.Namespace) -> None:
    print("\n".join(_markdown() if arguments.markdown else _plain()))


def _plain() -> Iterator[str]:
    yield "Built-in names"
    about = {name: scenarios.load(name).about for name in scenarios.built_in()}
    for name, text in sorted((about | _NOT_SCENARIOS).items()):
        yield _entry(name, text)
    yield f"\nKinds of emitter\n  {', '.join(emitter_kinds())}"
    for title, usage, owner in SECTIONS:
        yield f"\n{title} settings. {usage.replace('`', '')}"
        for each in owner.declared().values():
            yield _entry(each.name, f"{_meaning(each)} Default {_default(each)}; {each.allowed}.")


def _markdown() -> Iterator[str]:
    yield "# Settings\n"
    yield "Made from the declarations by `python main.py list --markdown > docs/settings.md`."
    yield "`u` is the world unit: the default arena is 1.5 by 1. A scenario may start from other values than these."
    for title, usage, owner in SECTIONS:
        yield f"\n## {title}\n\n{usage}\n\n| name | default | allowed | meaning |\n|---|---|---|---|"
        for each in owner.declared().values():
            yield f"| `{each.name}` | {_default(each)} | {each.allowed} | {_meaning(each)} |"


def _entry(name: str, text: str) -> str:
    return textwrap.fill(text, 110, initial_indent=f"  {name:<17}", subsequent_indent=" " * 19) or f"  {name}"


def _default(setting: Setting) -> str:
    if setting is Species.declared().get(setting.name) and setting.name in HANDED_OUT:
        return HANDED_OUT[setting.name]
    value = setting.default
    text = str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)
    return f"{text} {setting.unit}".strip()


def _meaning(setting: Setting) -> str:
    only = f" Only in {setting.only_in}D." if setting.only_in else ""
    return f"{setting.help}{only}{'' if setting.live else ' It takes effect at the start.'}"
