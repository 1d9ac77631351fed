"""Times the drawing of boids that lie in heaps, against an ordinary view: `python -m benchmarks.heaps`."""

import pygame

import game
from benchmarks.timing import median_ms
from game.compute import accelerator
from game.render.views import view_for

BOIDS, SIZE = 20_000, (1520, 970)
HEAPS = {"arena": ((0.2, 1), (0.2, 3), (1, 1), (1, 8)), "terrarium": ((0.2, 1), (1, 1))}  # sides and magnifications


def drawing_ms(what: str, magnification: float = 1, **settings: float) -> float:
    """A paused frame of a world. The arena is seen from this close."""
    world = game.create(what, seed=1, boids=BOIDS, **settings)
    world.step(30)
    view, surface = view_for(world.simulation), pygame.Surface(SIZE, depth=32)
    view.restore((0.25, 0.25, magnification))
    accelerator.prepare()
    return median_ms(lambda: view.draw(surface, view.simulation.state), 9)


def main() -> None:
    for what, heaps in HEAPS.items():
        usual = drawing_ms(what)
        print(f"{BOIDS:,} boids, the whole {what}: {usual:.1f} ms")
        for side, magnification in heaps:
            ms = drawing_ms(what, magnification, width=side, height=side, **{"depth": side} if what != "arena" else {})
            print(f"  with sides of {side}, magnified {magnification}×: {ms:.1f} ms, {ms / usual:.1f}× as long")


if __name__ == "__main__":
    main()
