"""Records a three-star solution for every built-in challenge, or for those named: `python -m game.cli.solve`."""

import sys
from collections.abc import Iterable

from game.arcade.bots.builds import build_of
from game.arcade.bots.solvers import SOLVERS, attempt, styles, verdict_of
from game.arcade.challenge import MOST_STARS, Challenge
from game.arcade.replay import Replay
from game.compute import accelerator
from game.sim.simulation import Simulation
from game.storage import atomic
from game.storage.assets import asset
from game.storage.toml import challenges, solutions

TRIES = 30


def solve(challenge: Challenge) -> Replay | None:
    """A replay of the first run of the level's solver or build that earns three stars, or None if no run does."""
    runs: Iterable[Simulation]
    if challenge.goal.mode.acts_during_run:
        runs = (attempt(challenge, SOLVERS[challenge.name], style) for style in styles(TRIES))
    else:
        runs = [challenge.built_with(build_of(challenge))]
    return next((Replay.of(run) for run in runs if verdict_of(run).stars == MOST_STARS), None)


def main(names: list[str]) -> int:
    """Return 1 if a level was not solved, and 2 if a name is unknown. An unsolved level keeps its old replay."""
    levels = {challenge.name: challenge for challenge in challenges.built_in()}
    if unknown := [name for name in names if name not in levels]:
        print(f"There is no challenge {unknown[0]!r}. Allowed: {', '.join(levels)}.", file=sys.stderr)
        return 2
    accelerator.prepare_on_demand()
    failed = False
    for name in names or levels:
        if replay := solve(levels[name]):
            (path,) = (each for each in asset("challenges").glob("*.toml") if challenges.name_of(each) == name)
            atomic.write(path, solutions.replaced(path.read_text(encoding="utf-8"), replay))
            print(f"{name}: {len(replay.moves)} moves in {replay.ticks} ticks")
        else:
            print(f"{name}: no three-star run", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
