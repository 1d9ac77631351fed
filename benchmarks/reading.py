"""What it costs a script to read the positions of a million particles: `python -m benchmarks.reading`."""

import statistics
import timeit

import game
from game.sim.base.particle_pool import MAX_PARTICLES

if __name__ == "__main__":
    world = game.create("empty")
    for _ in range(10):
        world.add_emitter("snow", (0.5, 0.5), rate=200_000, lifetime=20)
    while len(world.particles) < MAX_PARTICLES:
        world.step()
    plain = world.particles.position
    reading, copying = (
        1000 * statistics.median(timeit.repeat(work, number=1, repeat=21))
        for work in (lambda: world.particles.position, lambda: plain.copy(order="K"))
    )
    print(f"{reading:.1f} ms, which is {reading / copying:.1f} times a plain copy of the result")
