"""What a user's rule can do: settings, memory and chance that rewind and save, and errors that harm nothing."""

import numpy as np
import pytest

import game
from game.sim.boids.custom.mistakes import failure_of
from game.storage.flock import saves


class Restless(game.Rule):
    patience = game.setting(0.5, 0.0, 1.0, "How much of its mood it keeps.")
    friends = game.setting(3, 1, 9)
    mood = game.memory(1.0)
    home = game.memory(vector=True)

    def apply(self, boids, perception):
        i, _, offset, _ = perception.nearest(self.friends)
        self.mood = self.patience * self.mood + perception.random.random(len(boids))
        np.add.at(self.home, i, offset)
        return self.home * self.mood[:, None]


class Counting(game.Rule):
    ticks = game.memory(100)

    def apply(self, boids, perception):
        self.ticks += 1
        self.seen = perception.tick, perception.world_size, self.ticks.copy()
        return 0 * boids.direction


def restless():
    world = game.create("arena", seed=2, boids=40, birth_rate=1, death_rate=1)
    world.add_rule(Restless())
    world.step(20)
    world.set("restless.patience", 0.9)
    return world


def test_memory_and_chance_give_one_hash_straight_through_after_a_seek_and_from_a_save(tmp_path):
    straight, sought, saved = restless(), restless(), restless()
    straight.step(30)
    sought.step(25)
    sought.seek(7)
    assert sought.get("restless.patience") == 0.5
    sought.step(43)
    saved.save(tmp_path / "run.flock")
    saved = game.load(tmp_path / "run.flock", rules=[Restless()])
    saved.step(30)
    assert straight.state_hash() == sought.state_hash() == saved.state_hash()
    assert len(set(straight.boids.table()["restless.mood"].tolist())) > 20


def test_memory_follows_its_boid_and_a_new_boid_starts_afresh():
    world, rule = game.create("empty"), Counting()
    world.add_rule(rule)
    for x in (0.1, 0.3, 0.5):
        world.add_boids("red", [(x, 0.5)])
        world.step(2)
    world.remove_boids(world.boids.id == 1)
    world.step()
    assert (rule.seen[:2], rule.seen[2].tolist()) == ((6, (1.5, 1.0)), [107, 103])


def test_chance_differs_by_tick_seed_and_rule():
    draws = []

    class Dice(game.Rule):
        def apply(self, boids, perception):
            draws.extend([perception.random.random(), perception.random.random()])
            return 0 * boids.direction

    for seed in (0, 1):
        world = game.create("arena", seed=seed, boids=3)
        world.add_rule(Dice())
        world.add_rule(Dice())
        world.step(2)
    assert len(set(draws)) == 16


def test_a_setting_is_checked_starts_as_the_instance_has_it_and_survives_a_reset():
    world, rule = game.create("empty"), Restless()
    rule.friends = 5
    world.add_rule(rule)
    world.set("Restless.Patience", "0.25")
    world.reset()
    assert (world.get("restless.friends"), world.get("restless.patience"), Restless().friends) == (5, 0.25, 3)
    for name, value, cause in [("friends", 2.5, "whole number from 1 to 9"), ("patiense", 0, "restless.patience")]:
        with pytest.raises(game.InputError, match=cause):
            world.set(f"restless.{name}", value)
    with pytest.raises(game.InputError, match="from its low to its high"):
        game.setting(2.0, 0, 1)


def test_a_rule_at_weight_0_is_not_called_and_a_removed_one_leaves_nothing():
    world, plain, rule = game.create("arena", boids=9), game.create("arena", boids=9), Counting()
    name = world.add_rule(rule, weight=0)
    world.step(2)
    assert not hasattr(rule, "seen")
    world.set(name, 1)
    world.step(2)
    world.remove_rule(name)
    plain.step(4)
    assert world.state_hash() == plain.state_hash()
    world.seek(3)
    assert world.get(name) == 1
    with pytest.raises(game.InputError, match="counting"):
        world.remove_rule("countin")


def test_a_rule_keeps_its_name_though_a_later_setting_has_it_too():
    world = game.create("arena", boids=9)
    assert world.add_rule(type("Affinity", (Counting,), {})(), weight=-2) == "affinity"
    world.step()
    assert world.get("affinity") == -2


@pytest.mark.parametrize(
    "meddle",
    [
        lambda world, rule, boids: world.set("wind", 1),
        lambda world, rule, boids: world.step(),
        lambda world, rule, boids: world.seek(0),
        lambda world, rule, boids: world.reset(),
        lambda world, rule, boids: boids.speed.fill(0),
        lambda world, rule, boids: setattr(boids, "speed", 0),
        lambda world, rule, boids: setattr(rule, "patience", 0),
    ],
)
def test_a_rule_that_tries_to_change_the_world_is_told_so(meddle):
    class Meddler(Restless):
        def apply(self, boids, perception):
            meddle(world, self, boids)

    world = game.create("arena", boids=9)
    world.add_rule(Meddler())
    before = world.state_hash()
    with pytest.raises(game.InputError, match="cannot change the world"):
        world.step()
    assert world.state_hash() == before


class Typo(Restless):
    def apply(self, boids, perception):
        self.mood += 1
        return boids.positon


def test_an_error_keeps_its_type_names_its_place_and_leaves_no_half_tick():
    world = restless()
    world.simulation.replace_rule("restless", Typo())
    before = world.state_hash()
    with pytest.raises(AttributeError) as caught:
        world.step()
    failure = failure_of(caught.value)
    assert (failure.rule, failure.file, failure.line) == ("restless", __file__, Typo.apply.__code__.co_firstlineno + 2)
    assert "positon" in failure.message and world.state_hash() == before


def test_replaced_code_keeps_settings_and_memory_and_the_past_replays_under_the_old(tmp_path):
    class Calm(Restless):
        def apply(self, boids, perception):
            return self.home

    world = restless()
    world.step(3)
    earlier = world.state_hash()
    world.step(3)
    moods = world.boids.table()["restless.mood"]
    world.simulation.replace_rule("restless", Calm())
    assert world.get("restless.patience") == 0.9 and np.array_equal(world.boids.table()["restless.mood"], moods)
    world.step(3)
    end = world.state_hash()
    with pytest.warns(UserWarning, match="not its past"):
        world.save(tmp_path / "run.flock")
    assert game.load(tmp_path / "run.flock", rules=[Calm()]).state_hash() == end
    world.seek(23)
    assert world.state_hash() == earlier
    world.step(6)
    assert world.state_hash() == end


def test_a_save_can_be_opened_without_its_rule(tmp_path):
    world = restless()
    world.save(tmp_path / "run.flock")
    simulation, notice = saves.load(tmp_path / "run.flock", missing_ok=True)
    assert "'Restless'" in notice and np.array_equal(simulation.state.boids.position, world.boids.location)
    simulation.step(2)
    assert not simulation.state.custom_weights and not simulation.state.boids.remembered()
