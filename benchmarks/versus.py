"""Whether skill wins in Versus: `python -m benchmarks.versus [SEEDS] [equal] [strong] [idle]`.

Each seed is one round, and the seeds take the grounds in turn.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from game.arcade.bots.versus import STRENGTHS, Bot, Strength
from game.arcade.versus import referee
from game.arcade.versus.flocks import SEATS
from game.compute import accelerator
from game.storage.toml import grounds

EASY, FAIR, HARD = STRENGTHS


class Result(NamedTuple):
    winner: int
    leader_at_half_time: int | None
    scores: list[int]


def play(strengths: Sequence[Strength | None], seed: int) -> Result:
    """One round between these bots. A seat with None is idle: its pilot gets no orders."""
    every = grounds.built_in()
    simulation = referee.begin(every[seed % len(every)], seed)
    state = simulation.state
    game = referee.round_in(state)
    bots = [Bot(seat, each, seed) for seat, each in enumerate(strengths) if each]
    leader = None
    while game.winner is None:
        for bot in bots:
            for order in bot.orders(state):
                simulation.do(order)
        simulation.step()
        if state.tick == referee.ROUND // 2:
            leader = game.leader
    return Result(game.winner, leader, [each.score for each in game.sides])


def one_against_two(one: Strength | None, two: Strength, seat: int) -> list[Strength | None]:
    return [one if each == seat else two for each in range(SEATS)]


def equal(seeds: int) -> None:
    results = [play([FAIR] * SEATS, seed) for seed in range(seeds)]
    wins = [sum(each.winner == seat for each in results) for seat in range(SEATS)]
    comebacks = sum(each.leader_at_half_time not in (None, each.winner) for each in results)
    print(f"Three Fair bots win {wins} of {seeds}. The leader at half time loses {comebacks}.", flush=True)


def strong(seeds: int) -> None:
    for seat in range(SEATS):
        wins = sum(play(one_against_two(HARD, EASY, seat), seed).winner == seat for seed in range(seeds))
        print(f"From seat {seat}, a Hard bot beats two Easy ones in {wins} of {seeds}.", flush=True)


def idle(seeds: int) -> None:
    """The idle pilot takes the seats in turn."""
    wins = sum(play(one_against_two(None, EASY, seed % SEATS), seed).winner == seed % SEATS for seed in range(seeds))
    print(f"An idle pilot beats two Easy bots in {wins} of {seeds}.", flush=True)


def main(seeds: str = "60", *names: str) -> None:
    accelerator.prepare()
    for trial in (equal, strong, idle):
        if trial.__name__ in names or not names:
            trial(int(seeds))


if __name__ == "__main__":
    main(*sys.argv[1:])
