"""What many obstacles cost, as ratios of processor time within one run: `python -m benchmarks.obstacles`."""

import random
import statistics
import time
from collections.abc import Callable, Iterable

import pygame

import game
from game.compute import accelerator
from game.render.views import view_for
from game.sim.editing.commands import Command, Edit, Move, Place
from game.sim.entities import Emitter, Entity, Obstacle, Wall
from game.sim.simulation import Simulation


def cost(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def tick(simulation: Simulation) -> float:
    simulation.step(5)
    return statistics.median(cost(simulation.step) for _ in range(15))


def frame(simulation: Simulation) -> float:
    """A tick, and a picture of 1920 × 1080."""
    view, surface = view_for(simulation), pygame.Surface((1920, 1080), depth=32)
    return tick(simulation) + statistics.median(
        cost(lambda: view.draw(surface, view.simulation.state)) for _ in range(7)
    )


def edits(simulation: Simulation, commands: Iterable[Command]) -> list[float]:
    return [cost(lambda: simulation.do(command)) for command in commands]  # noqa: B023 (called at once)


def field(boids: int) -> Simulation:
    world = game.create("empty", boids=boids)
    return world.simulation


def build(simulation: Simulation, entities: Iterable[Entity]) -> None:
    simulation.do(Edit(dict(enumerate(entities, simulation.state.next_entity))))


def rocks(simulation: Simulation) -> list[Obstacle]:
    chance, (width, height) = random.Random(1), simulation.state.size
    return [Obstacle((chance.random() * width, chance.random() * height), 0.012 * height) for _ in range(256)]


def report(what: str, milliseconds: float, against: str, baseline: float) -> None:
    print(f"{what}: {milliseconds:.1f} ms, {milliseconds / baseline:.1f}× {against}")


def drawing() -> None:
    costs = edits(field(20_000), (Place(Wall((1 + 0.04 * k, 2 + 0.01 * k), half=(0.02, 0.005))) for k in range(170)))
    last, first = statistics.median(costs[-20:]), statistics.median(costs[:20])
    report("the last pieces of a wall of 170, among 20,000 boids", last, "the first", first)


def maze() -> None:
    simulation, chance = field(20_000), random.Random(1)
    open_field, (width, height) = tick(simulation), simulation.state.size
    halves = [(width / 40, 0.0), (0.0, height / 20)]
    corners = [((x + 0.5) * width / 20, (y + 0.5) * height / 10) for x in range(20) for y in range(10)]
    build(simulation, (Wall(corner, half=chance.choice(halves)) for corner in corners))
    report("a tick of 20,000 boids in a maze of 200 walls", tick(simulation), "an open field", open_field)


def spray() -> None:
    simulation = field(0)
    build(simulation, [Emitter((0.75, 0.5), radius=0.5, rate=100, burst=5000, speed=5, cone=360, bounce=1)] * 4)
    open_field = frame(simulation)
    build(simulation, rocks(simulation))
    report("a frame of 20,000 fast particles among 256 rocks", frame(simulation), "an open field", open_field)


def dragging() -> None:
    simulation = field(200_000)
    build(simulation, rocks(simulation))
    move = statistics.median(edits(simulation, (Move(0, (3 + 0.05 * k, 3.0)) for k in range(7))))
    report("dragging one of 256 rocks among 200,000 boids", move, "a tick", tick(simulation))


if __name__ == "__main__":
    accelerator.prepare()
    for measurement in (drawing, maze, spray, dragging):
        measurement()
