"""Worlds that began under the first rules go on as they did, faults and all. The hashes here never change."""

import pytest

import game
from game.sim.editing.commands import Place, Replace, Spawn
from game.sim.entities import Emitter, Obstacle, Wall
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from tests.sim.worlds import CYCLE

BUILT_IN = {
    "arena": "e539542fdbca1334",
    "downpour": "b09034bbb1a64f98",
    "empty": "b1ad79d48800bd68",
    "five": "0fad8b72ce82edce",
    "mill": "0259a2e2c4b42272",
    "murmuration": "cd32efbc1c367196",
    "particles": "d4d77f88a219292d",
    "skywar": "f280f76c8fec0a93",
    "terrarium": "69072b88b49eaa9c",
    "vicsek": "255e78f64cb73dcf",
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_world_gives_its_first_hash(name):
    scenario = game.create(name).simulation.scenario
    sim = Simulation(scenario, origin=scenario.start(1, 1))
    sim.step(45)
    assert sim.state_hash().startswith(BUILT_IN[name])


@pytest.mark.parametrize("dimensions, edges, hash", [(2, "wrap", "cba9dd9ab62302ab"), (3, "field", "c9a195bf19241180")])
def test_so_does_a_rock_dragged_through_fast_particles_and_many_walls(dimensions, edges, hash):
    scenario = Scenario("test", CYCLE, WorldSettings(boids=300, edges=edges, ground=0.1), dimensions)
    sim = Simulation(scenario, origin=scenario.start(0, 1))

    def at(k):
        return tuple((k * step % 97 + 0.5) / 97 * size for step, size in zip((37, 53, 71), scenario.size, strict=False))

    sim.do(Place(Emitter(at(5), radius=0.2, rate=1200, speed=2, speed_spread=0.9, cone=360)))
    for k in range(40):
        sim.do(Place(Wall(at(k), half=(0.1, 0.02 * (k % 7 - 3), 0)[:dimensions]) if k % 2 else Obstacle(at(k), 0.07)))
    sim.do(Spawn("red", at(9), 100, 0.3))
    for k in range(20):
        sim.do(Replace(1, Obstacle(at(k + 50), 0.2)))
        sim.step()
    assert sim.state_hash().startswith(hash)
