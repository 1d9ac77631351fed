"""Why one boid turns: whom it sees, and what each rule asks of it."""

from dataclasses import dataclass

import numpy as np

from game.sim.base.units import Indices, Point
from game.sim.base.vec3 import load_all
from game.sim.boids.steering import heeded_rules
from game.sim.neighbours.sense import tags_by_row
from game.sim.neighbours.sensor import IN_SIGHT, sensor_of, sensor_table, sight
from game.sim.simulation import Simulation


@dataclass(frozen=True)
class Inspection:
    """The other boids are given as rows."""

    row: int
    flockmates: Indices  # all that it senses
    in_view: Indices  # those of them that it aligns with
    prey: Indices
    threats: Indices
    steering: dict[str, Point]  # the weighted vector of each rule that has anything to say


def inspect(simulation: Simulation, row: int) -> Inspection:
    state = simulation.state
    boids = state.boids
    sensor = sensor_of(boids.species[row], sensor_table(state.species, state.settings.catch_radius))
    offset = load_all(state.space.offset(boids.position[row], boids.position).T)
    _, noticed, ahead = sight(offset, load_all(boids.direction[row, :, None]), sensor)
    noticed[row] = False
    rows = np.flatnonzero(noticed).astype(np.int32)
    tags = tags_by_row(simulation.neighbours().scan)
    mates, prey, threats = (rows[tags[rows] & mask != 0] for mask in (sensor.mates, sensor.prey, sensor.threats))
    if not tags[row] >> IN_SIGHT:
        prey = threats = rows[:0]
    rules = heeded_rules(state, simulation.sensed().perception, simulation.rules_now(), {})
    own = {name: vectors[row] * weights.take(row, mode="clip") for name, vectors, weights in rules}
    steering = {name: tuple(vector.tolist()) for name, vector in own.items() if vector.any()}
    return Inspection(row, mates, mates[ahead[mates]], prey, threats, steering)
