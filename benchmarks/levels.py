"""How forgiving the levels are, and how hard: `python -m benchmarks.levels`, for all of them or for those named.

A building puzzle's solution is tried with each piece moved a little. A flying level is tried by a bot that reacts late.
With `--random 200`, each building puzzle is instead tried with that many random builds of one or two parts.
"""

import argparse
import dataclasses
import functools
import math
import random
import statistics
from collections.abc import Callable

from game.arcade.bots.builds import build_of
from game.arcade.bots.pieces import Piece
from game.arcade.bots.solvers import SOLVERS, attempt, styles, verdict_of
from game.arcade.budget import PaintBudget, PlaceBudget, WireBudget
from game.arcade.challenge import Challenge, Verdict, things_of
from game.arcade.players_build import Connection, PlayersBuild, own_part
from game.compute import accelerator
from game.sim.base.settings import Setting, Value
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.storage.toml import challenges

TRIES = 10
SLIP = 4  # pixels
VIEW = (1280, 600)  # pixels between the top bar and the tools of a 1280 × 720 window
LATE = TICKS_PER_SECOND // 4
MOST_DRAWS = 1000  # of a random build, to find one that the level allows


def allowed(level: Challenge, draw: Callable[[], PlayersBuild | None]) -> PlayersBuild:
    """The first random build that the referee accepts. A player who is refused tries again too."""
    for _ in range(MOST_DRAWS):
        if (build := draw()) and not build.add_to(level.begin()):
            return build
    raise SystemExit(f"{level.name}: the referee refused {MOST_DRAWS} builds in a row.")


def slipped(level: Challenge, rng: random.Random) -> PlayersBuild:
    """The level's own build, with every placed thing and every stroke moved by `SLIP` in a random direction."""
    width, height = level.scenario.size
    slip = SLIP * max(width / VIEW[0], height / VIEW[1])
    build = build_of(level)
    parts = []
    for part in build.parts:
        x, y = part.position
        across, down = _random_step(slip, rng)
        parts.append(part.moved_to((x + across, y + down)))
    strokes = []
    for stroke in build.strokes:
        across, down = _random_step(slip, rng)
        path = tuple((x + across / width, y + down / height) for x, y in stroke.path)
        strokes.append(dataclasses.replace(stroke, path=path))
    return PlayersBuild(tuple(parts), build.wires, tuple(strokes))


def random_build(level: Challenge, rng: random.Random) -> PlayersBuild:
    """One or two parts, of random tools, with random places, angles, settings and wires."""
    build = PlayersBuild()
    for _ in range(rng.randint(1, 2)):
        build = allowed(level, functools.partial(_with_random_part, build, level, rng))
    return build


def _with_random_part(build: PlayersBuild, level: Challenge, rng: random.Random) -> PlayersBuild | None:
    """The build with one more part, or None if the tool that was drawn has nothing to work on."""
    width, height = level.scenario.size
    x, y = rng.uniform(0, width), rng.uniform(0, height)
    match tool := rng.choice(level.tools):
        case PlaceBudget():
            settings = {each.name: _random_value(each, rng) for each in tool.adjustable_settings()}
            length = getattr(tool, "length", 0) * _random_share(rng)
            part = Piece(x, y, rng.uniform(-180, 180), settings=settings, length=length).made_with(tool)
            return dataclasses.replace(build, parts=(*build.parts, part))
        case PaintBudget():
            across, down = _random_step(tool.length * _random_share(rng), rng)
            stroke = tool.stroke_along(((x / width, y / height), ((x + across) / width, (y + down) / height)))
            return dataclasses.replace(build, strokes=(*build.strokes, stroke))
        case WireBudget():
            own = {own_part(index): part for index, part in enumerate(build.parts)}
            sources = [id for id, each in (things_of(level.scenario) | own).items() if each.sends_signal]
            pairs = [(source, target) for source in sources for target in (*tool.open, *own) if source != target]
            if pairs:
                wire = Connection(*rng.choice(pairs), inverted=rng.random() < 0.5)
                return dataclasses.replace(build, wires=(*build.wires, wire))
    return None


def _random_step(length: float, rng: random.Random) -> Point:
    angle = rng.uniform(0, math.tau)
    return length * math.cos(angle), length * math.sin(angle)


def _random_share(rng: random.Random) -> float:
    """How much of a tool's greatest length is used. Half of the time it is all of it, as it is for a player."""
    return min(rng.uniform(0.3, 1.7), 1)


def _random_value(setting: Setting, rng: random.Random) -> Value:
    if setting.choices:
        return rng.choice(setting.choices)
    share = rng.random() ** (2 if setting.curved else 1)  # as on its slider, low values get more room
    value = setting.low + share * (setting.high - setting.low)
    return round(value) if setting.kind == "whole" else value


def flown_late(level: Challenge, style: float) -> Verdict:
    """The verdict on a flight in which every command is given `LATE` ticks after the bot chose it."""
    return verdict_of(attempt(level, SOLVERS[level.name], style, LATE))


def report_forgiveness(level: Challenge) -> None:
    if not level.goal.mode.acts_during_run:
        how = "moved"
        builds = [allowed(level, functools.partial(slipped, level, random.Random(seed))) for seed in range(TRIES)]
        verdicts = [verdict_of(level.built_with(build)) for build in builds]
    elif level.is_flown:
        how = "late"
        verdicts = [flown_late(level, style) for style in styles(TRIES)]
    else:
        return
    marks = [each.mark for each in verdicts if each.stars]
    median = level.goal.mark_in_words(statistics.median_low(marks)) if marks else "-"
    print(f"{level.name:<18}{how:<7}won {len(marks):>2} of {TRIES}, median {median}", flush=True)


def report_luck(level: Challenge, count: int) -> None:
    """Print how many random builds win, and each one that does. A build that is drawn twice is run once."""
    builds = [random_build(level, random.Random(seed)) for seed in range(count)]
    winners = [build for build in dict.fromkeys(builds) if verdict_of(level.built_with(build)).stars]
    print(f"{level.name:<18}random won {sum(map(builds.count, winners)):>2} of {count}", flush=True)
    for build in winners:
        print(f"  {build}")


def main() -> None:
    levels = {level.name: level for level in challenges.built_in()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="LEVEL", help="all the levels, if none is named")
    parser.add_argument("--random", type=int, default=0, metavar="BUILDS", help="try this many random builds")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in levels]:
        parser.error(f"There is no challenge {unknown[0]!r}. Allowed: {', '.join(levels)}.")
    accelerator.prepare()
    for name in arguments.names or levels:
        if not arguments.random:
            report_forgiveness(levels[name])
        elif not levels[name].goal.mode.acts_during_run:
            report_luck(levels[name], arguments.random)


if __name__ == "__main__":
    main()
