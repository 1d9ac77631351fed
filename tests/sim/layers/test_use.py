"""What boids do with layers: they seek, avoid, eat and lay them, and become other species on them."""

import numpy as np
import pytest

import game

STILL = {"min_speed": 0, "max_speed": 0}
ALONE = {"hunts": [], "cohesion": 0, "alignment": 0, "separation": 0}


def scattered(count=200, **settings):
    world = game.create("empty", seed=1)
    world.set_species("red", **ALONE | settings)
    random = np.random.default_rng(1)
    world.add_boids("red", random.random((count, 2)), random.uniform(-3, 3, count))
    return world


def test_boids_on_one_cell_share_it_in_proportion_to_their_bites():
    world = game.create("empty", catch_radius=0, **STILL)
    world.add_layer("grass", fill=0.3, nutrition=1)
    world.set_species("red", eats={"grass": 30})
    world.set_species("blue", eats={"grass": 15})
    world.add_boids("red", [(0.503, 0.503), (0.103, 0.103)])
    world.add_boids("blue", [(0.504, 0.504), (0.903, 0.903)])
    world.step()
    assert world.boids.energy - 0.5 == pytest.approx([0.2, 0.3, 0.1, 0.25], abs=1e-6)
    assert world.layers["grass"][50, 75] == 0


def test_what_the_boids_gain_is_what_the_grass_loses(backend):
    world = scattered(hunger=0.01)
    world.add_layer("grass", fill=1, nutrition=0.01)
    world.set_species("red", eats={"grass": 20})
    world.step(60)
    lost = (1 - world.layers["grass"].astype(np.float64)).sum()
    assert lost > 1000 and (world.boids.energy - 0.49).sum() == pytest.approx(0.01 * lost, rel=1e-4)


def test_each_boid_lays_its_rate():
    world = scattered()
    world.add_layer("trail")
    world.set_species("red", lays={"trail": 2})
    world.step(30)
    assert world.layers["trail"].sum() == pytest.approx(200, rel=1e-5)


@pytest.mark.parametrize("diffusion", [0, 0.002])
@pytest.mark.parametrize("strength", [1, -1])
def test_seekers_gather_on_a_patch_and_avoiders_keep_off_it(strength, diffusion, backend):
    world = scattered(wander=0.5)
    world.add_layer("patch", diffusion=diffusion, growth=600, decay=500 * diffusion)
    world.paint("patch", (0.5, 0.5), radius=0.3)  # a fifth of the world
    world.set_species("red", seeks={"patch": strength})
    world.step(600)
    on_it = (np.hypot(*(world.boids.location - (0.75, 0.5)).T) < 0.3).mean()
    assert on_it > 0.6 if strength > 0 else on_it < 0.02


def test_a_faint_layer_steers_as_a_strong_one_does():
    def pull(value):
        world = scattered()
        world.add_layer("scent")
        world.paint("scent", (0.5, 0.5), radius=0.3, value=value)
        world.set_species("red", seeks={"scent": 1})
        return world.simulation.sensed().perception.layer_pull

    assert pull(1).any() and np.allclose(pull(1), pull(1e-6))


def test_a_boid_becomes_another_species_where_a_layer_is_above_a_half():
    world = game.create("empty", **STILL)
    world.add_layer("mud")
    world.paint("mud", (0.2, 0.5), value=0.6)
    world.paint("mud", (0.5, 0.5), value=0.5)
    world.set_species("red", becomes_on={"mud": "blue"})
    world.set_species("blue", becomes_on={"mud": "green"})
    world.add_boids("red", [(0.2, 0.5), (0.5, 0.5), (0.8, 0.5)])
    world.step()
    assert world.boids.species.tolist() == [1, 0, 0]  # one change in a tick


def test_skipping_the_neighbours_changes_nothing(monkeypatch):
    def run():
        world = scattered(wander=1)
        for name in ("blue", "green"):
            world.remove_species(name)
        world.add_layer("trail", decay=1, diffusion=0.0005)
        world.set_species("red", lays={"trail": 5}, seeks={"trail": 1})
        world.add_obstacle((0.5, 0.5))
        world.step(30)
        return world.state_hash()

    with monkeypatch.context() as patch:
        patch.setattr("game.sim.neighbours.sense.find_neighbours", pytest.fail)
        skipped = run()
    monkeypatch.setattr("game.sim.neighbours.sense.needs_neighbours", lambda state: True)
    assert run() == skipped
