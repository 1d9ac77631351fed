"""How score attack treats a simple bot, and a player who does nothing: `python -m benchmarks.score_attack`."""

import statistics

from game.arcade import score_attack
from game.arcade.bots import play_score_attack
from game.compute import accelerator
from game.sim.base.units import TICKS_PER_SECOND
from game.storage.toml.challenges import score_attack_arena

SEEDS = range(20)
LIMIT = 600 * TICKS_PER_SECOND


def main() -> None:
    """Print a table with the median and the range of each figure."""
    accelerator.prepare()
    print("| player | score | catches | wave | seconds | beaten | prey wiped out |\n|---|---|---|---|---|---|---|")
    for player, hands_off in (("chase and flee", False), ("no input", True)):
        runs = [score_attack.begin(score_attack_arena(), seed) for seed in SEEDS]
        games = [play_score_attack(run, LIMIT, hands_off) for run in runs]
        figures = [[getattr(game, name) for game in games] for name in ("score", "catches", "wave")]
        figures.append([run.tick // TICKS_PER_SECOND for run in runs])
        cells = [f"{statistics.median(each):g} ({min(each)}–{max(each)})" for each in figures]
        cells += [f"{sum(getattr(game, name) for game in games)} of {len(games)}" for name in ("is_over", "doomed")]
        print(f"| {player} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
