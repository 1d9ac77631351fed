"""How bots do at score attack: `python -m benchmarks.score_attack [classic|onslaught|upgrades] [SEEDS] [SECONDS]`.

`classic` compares Classic's bot with no input, `onslaught` compares Onslaught's good bot with a random one, and
`upgrades` gives the good bot's score with each upgrade.

With `onslaught 3 90`, the random bot is beaten within the 90 s, and the good one still has three lives:

    Seed    Good bot    Random bot    Ratio
    0       43,000      2,820         15
    1       34,980      1,450         24
    2       45,760      6,410         7

With `upgrades 4 20`, the best upgrade in seeds 0 to 3 is Quick fling, Wide beak, Wide beak and Swift wings. One wave is
too short to rank them: luck alone moves a score by thousands.
"""

import statistics
import sys
from collections.abc import Sequence

from game.arcade import score_attack
from game.arcade.bots import onslaught as bots
from game.arcade.bots.chaser import play_score_attack
from game.arcade.onslaught import referee
from game.arcade.onslaught.upgrades import UPGRADES
from game.compute import accelerator
from game.sim.base.units import TICKS_PER_SECOND
from game.storage.toml import waves
from game.storage.toml.challenges import score_attack_arena

LIMIT = 600 * TICKS_PER_SECOND
TRIAL = 40 * TICKS_PER_SECOND  # for which each upgrade is tried


def spread(figures: Sequence[int]) -> str:
    return f"{statistics.median(figures):,.0f} ({min(figures):,}–{max(figures):,})"


def classic(seeds: range, ticks: int = LIMIT) -> None:
    print("| player | score | catches | wave | seconds | beaten | prey wiped out |\n|---|---|---|---|---|---|---|")
    for player, hands_off in (("chase and flee", False), ("no input", True)):
        runs = [score_attack.begin(score_attack_arena(), seed) for seed in seeds]
        games = [play_score_attack(run, ticks, hands_off) for run in runs]
        cells = [spread([getattr(game, name) for game in games]) for name in ("score", "catches", "wave")]
        cells.append(spread([run.tick // TICKS_PER_SECOND for run in runs]))
        cells += [f"{sum(getattr(game, name) for game in games)} of {len(games)}" for name in ("is_over", "doomed")]
        print(f"| {player} | {' | '.join(cells)} |")


def onslaught(seeds: range, ticks: int = LIMIT) -> None:
    """A good bot should score at least five times what a random one does."""
    print("| seed | good bot | its wave | random bot | its wave |\n|---|---|---|---|---|")
    scores = []
    for seed in seeds:
        players = bots.good_bot, bots.random_bot(seed)
        good, poor = (bots.play(referee.begin(waves.built_in(), seed), bot, ticks) for bot in players)
        scores.append((good.score, poor.score))
        print(f"| {seed} | {good.score:,} | {good.number} | {poor.score:,} | {poor.number} |", flush=True)
    best, worst = zip(*scores, strict=True)
    print(
        f"good {spread(best)}, random {spread(worst)}: {statistics.median(best) / statistics.median(worst):.1f} times"
    )


def upgrades(seeds: range, ticks: int = TRIAL) -> None:
    """The good bot's score when it starts with two of the same upgrade. None should be best in every seed."""
    print(f"| seed | {' | '.join(UPGRADES)} | best |\n{'|---' * (len(UPGRADES) + 2)}|")
    for seed in seeds:
        scores = {}
        for name in UPGRADES:
            run = referee.begin(waves.built_in(), seed)
            for _ in range(2):
                referee.game_in(run.state).grant(run.state, name)
            scores[name] = bots.play(run, bots.good_bot, ticks).score
        cells = " | ".join(f"{score:,}" for score in scores.values())
        print(f"| {seed} | {cells} | {max(scores, key=scores.__getitem__)} |", flush=True)


def main() -> None:
    accelerator.prepare()
    words = sys.argv[1:]
    seeds, *seconds = [int(word) for word in words if word.isdecimal()] or [20]
    tables = classic, onslaught, upgrades
    for table in [each for each in tables if each.__name__ in words] or tables:
        table(range(seeds), *(each * TICKS_PER_SECOND for each in seconds[:1]))


if __name__ == "__main__":
    main()
