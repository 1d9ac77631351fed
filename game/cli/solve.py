"""Records a three-star solution for every built-in challenge, or for those named: `python -m game.cli.solve`."""

import sys

from game.arcade.challenge import MOST_STARS, Challenge, referee_in
from game.arcade.replay import Replay
from game.arcade.solvers import SOLVERS, attempt
from game.compute import accelerator
from game.storage import atomic
from game.storage.assets import asset
from game.storage.toml import challenges, solutions

TRIES = 60
GOLDEN = 0.618034  # its multiples cover the range of styles evenly, however many are tried


def solve(challenge: Challenge) -> Replay | None:
    """The first run of the level's solver that earns every star, if there is one."""
    for number in range(TRIES):
        simulation = attempt(challenge, SOLVERS[challenge.name], (0.5 + number * GOLDEN) % 1)
        verdict = referee_in(simulation.state).verdict
        if verdict and verdict.stars == MOST_STARS:
            return Replay.of(simulation)
    return None


def main(names: list[str]) -> int:
    """Return 1 if a level was not solved, and 2 if a name is unknown. An unsolved level keeps its old replay."""
    levels = {challenge.name: challenge for challenge in challenges.built_in()}
    if unknown := [name for name in names if name not in levels]:
        print(f"There is no challenge {unknown[0]!r}. Allowed: {', '.join(levels)}.", file=sys.stderr)
        return 2
    accelerator.prepare()
    failed = False
    for name in names or levels:
        if replay := solve(levels[name]):
            (path,) = (each for each in asset("challenges").glob("*.toml") if challenges.name_of(each) == name)
            atomic.write(path, solutions.replaced(path.read_text(encoding="utf-8"), replay))
            print(f"{name}: {len(replay.moves)} moves in {replay.ticks} ticks")
        else:
            print(f"{name}: no three-star run in {TRIES} tries", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
