"""How forgiving the levels are: `python -m benchmarks.levels`, for all of them or for those named.

A building puzzle's solution is tried with each piece moved a little. A flying level is tried by a bot that reacts late.
"""

import math
import random
import statistics
import sys

from game.arcade.bots.builds import build_of
from game.arcade.bots.solvers import SOLVERS, attempt, styles, verdict_of
from game.arcade.challenge import Challenge, Verdict
from game.compute import accelerator
from game.sim.base.units import TICKS_PER_SECOND
from game.storage.toml import challenges

TRIES = 10
SLIP = 4  # pixels
VIEW = (1280, 636)  # pixels between the top and bottom bars of a 1280 × 720 window
LATE = TICKS_PER_SECOND // 4


def slipped(level: Challenge, seed: int) -> Verdict:
    """The verdict on the level's own build, with every piece moved by `SLIP` in a random direction."""
    rng = random.Random(seed)
    slip = SLIP * max(extent / pixels for extent, pixels in zip(level.scenario.size, VIEW, strict=True))
    pieces = []
    for piece in build_of(level):
        x, y = piece.position
        angle = rng.uniform(0, math.tau)
        pieces.append(piece.moved_to((x + slip * math.cos(angle), y + slip * math.sin(angle))))
    return verdict_of(level.built_with(pieces))


def flown_late(level: Challenge, style: float) -> Verdict:
    """The verdict on a flight in which every command is given `LATE` ticks after the bot chose it."""
    return verdict_of(attempt(level, SOLVERS[level.name], style, LATE))


def main(names: list[str]) -> None:
    accelerator.prepare()
    for level in challenges.built_in():
        if names and level.name not in names:
            continue
        if not level.goal.mode.acts_during_run:
            how = "moved"
            verdicts = [slipped(level, seed) for seed in range(TRIES)]
        elif level.is_flown:
            how = "late"
            verdicts = [flown_late(level, style) for style in styles(TRIES)]
        else:
            continue
        marks = [each.mark for each in verdicts if each.stars]
        median = level.goal.mark_in_words(statistics.median_low(marks)) if marks else "-"
        print(f"{level.name:<18}{how:<7}won {len(marks):>2} of {TRIES}, median {median}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
