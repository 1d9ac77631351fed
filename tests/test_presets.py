"""Known results of flocking and of ecology come out of the ordinary rules."""

import numpy as np
import pytest

import game
from benchmarks import ecology
from game.sim.analysis import measures
from game.sim.neighbours.sense import needs_neighbours

SETTLING = 300
SAMPLES = 300  # the order swings slowly near the transition, so its mean needs a long run


def vicsek_model(noise, seed):
    """The mean polarisation of Vicsek's model, in units of the range, with nothing of the game in it."""
    chance = np.random.default_rng(seed)
    count = 400
    side = 10
    place = chance.uniform(0, side, (2, count))
    heading = chance.uniform(-np.pi, np.pi, count)
    orders = []
    for _ in range(SETTLING + 10 * SAMPLES):
        x, y = (np.abs(axis[:, None] - axis) for axis in place.astype(np.float32))
        near = (np.minimum(x, side - x) ** 2 + np.minimum(y, side - y) ** 2 < 1).astype(np.float32)
        sines, cosines = ((near * each(heading).astype(np.float32)).sum(axis=1) for each in (np.sin, np.cos))
        heading = np.arctan2(sines, cosines) + chance.uniform(-noise / 2, noise / 2, count)
        place = (place + 0.03 * np.array([np.cos(heading), np.sin(heading)])) % side
        orders.append(abs(np.exp(1j * heading).mean()))
    return np.mean(orders[SETTLING:])


def vicsek_preset(noise, seed):
    world = game.create("vicsek", seed, wander=noise)
    orders = []
    world.step(SETTLING)
    for _ in range(SAMPLES):
        world.step(10)
        orders.append(abs(np.exp(1j * world.boids.heading).mean()))
    return np.mean(orders)


def test_the_vicsek_preset_has_the_classic_proportions():
    world = game.create("vicsek")
    reach = world.get("sensing_range")
    assert (len(world.boids), world.get("agility"), world.get("count_self")) == (400, 1, True)
    assert 400 * reach**2 / np.prod(world.size) == pytest.approx(4)
    assert np.allclose(world.boids.speed / 60 / reach, 0.03)


@pytest.mark.slow
def test_vicsek_is_ordered_at_low_noise_and_disordered_at_high():
    assert vicsek_preset(0.5, seed=0) > 0.95
    assert vicsek_preset(5, seed=0) < 0.15


@pytest.mark.slow
@pytest.mark.parametrize("noise", [1.5, 2.5, 3.5])
def test_vicsek_agrees_with_a_separate_model_in_between(noise):
    assert vicsek_preset(noise, seed=1) == pytest.approx(vicsek_model(noise, seed=1), abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_mill_settles_into_a_turning_ring(seed):
    world = game.create("mill", seed)
    world.step(900)
    for _ in range(5):
        world.step(60)
        assert measures.rotation(world.simulation.state) > 0.65
        assert measures.polarisation(world.simulation.state) < 0.35


def test_each_of_the_five_hunts_two_and_is_hunted_by_the_other_two():
    cast = game.create("five").simulation.state.species
    hunts = np.array([[prey.name in hunter.hunts for prey in cast] for hunter in cast], int)
    assert hunts.sum(axis=1).tolist() == [2] * 5
    assert np.array_equal(hunts + hunts.T, 1 - np.eye(5))


def test_the_falcons_never_take_over_the_murmuration():
    world = game.create("murmuration", boids=1000)
    before = world.counts()
    world.step(200)
    assert world.counts() == before
    assert before["starling"] > 100 * before["falcon"] > 0


@pytest.mark.slow
def test_wolves_boom_on_the_sheep_and_then_starve():
    world = game.create("wolves", 1, boids=600)
    counts = []
    for _ in range(30):
        world.step(60)
        counts.append(list(world.counts().values()))
    sheep, wolves = np.array(counts).T
    assert sheep.argmax() < wolves.argmax() and wolves.max() > 2 * wolves[-1] > 0


def test_ten_times_the_boids_get_ten_times_the_pasture():
    usual = game.create("wolves")
    large = game.create("wolves", boids=10 * len(usual.boids))
    assert np.prod(large.size) == pytest.approx(10 * np.prod(usual.size), rel=0.01)


def test_the_machine_has_every_part_and_sorts_its_boids():
    world = game.create("machine")
    assert {"fan", "drain", "portal", "gate", "nest"} <= {thing.kind for thing in world.things.values()}
    world.step(600)
    state = world.simulation.state
    x, y = (state.boids.position / state.size).T
    assert set(state.boids.species[(x > 0.6) & (y < 0.5)]) == {0}
    assert set(state.boids.species[(x > 0.6) & (y > 0.5)]) == {1}
    assert 0 < world.counts()["red"] < 200  # of the 220 released so far


@pytest.mark.slow
def test_the_lock_of_clockwork_lets_boids_through_ten_at_a_time():
    world = game.create("clockwork")
    beyond_the_lock = set()
    for batch in range(1, 4):
        for _ in range(16):  # the lock's clock takes 8 seconds
            world.step(30)
            beyond_the_lock |= set(world.boids.id[world.boids.position[:, 0] > 0.62].tolist())
        assert len(beyond_the_lock) == 10 * batch


def test_clockwork_fires_its_rockets_from_left_to_right():
    world = game.create("clockwork")
    launched = []
    for _ in range(120):
        world.step()
        launched += world.particles.position[world.particles.age < 0.99 / 60].tolist()
    on_the_pads = [x for x, y in launched if y > 0.37]  # the stars are born higher up
    assert on_the_pads == pytest.approx([0.2, 0.37, 0.54, 0.71, 0.88], abs=0.02)


@pytest.mark.slow
def test_the_overflow_of_waterworks_opens_the_tank_which_puts_out_the_fire():
    world = game.create("waterworks")
    door = 3

    def flames():
        """Those that have burnt for a moment. A drop does not age, and steam lives for longer."""
        return np.count_nonzero((world.particles.age > 0.2) & (world.particles.lifetime < 1.2))

    def drops_in_the_pond():
        x, y = world.particles.position.T
        return np.count_nonzero((x < 0.66) & (y > 0.7) & (y < 0.9))

    world.step(360)
    assert world.things[door].on
    assert flames() > 100
    at_first = drops_in_the_pond()
    world.step(840)
    assert not world.things[door].on
    assert flames() == 0
    assert drops_in_the_pond() > at_first + 200
    assert world.boids.position[:, 1].min() > 0.7  # the fish are still in the pond


# `python -m benchmarks.ecology` repeats the experiments below with many seeds.


@pytest.mark.slow
def test_the_meadow_lives_on_grass_and_hunger_alone():
    world = ecology.start(ecology.preset("meadow"), seed=0)
    assert not any(each.birth_rate or each.death_rate or each.capacity for each in world.simulation.state.species)
    assert ecology.seconds_until_none(world, ["sheep", "wolf"], 90) is None


@pytest.mark.slow
def test_with_no_regrowth_the_sheep_starve():
    assert ecology.starving_time(seed=0) < 60


@pytest.mark.slow
def test_inherited_speed_settles_near_one_value_from_a_slow_start_and_a_fast_one():
    slow = ecology.inherited_speeds(0.03, seed=0, minutes=4)
    fast = ecology.inherited_speeds(0.12, seed=0, minutes=4)
    assert slow[0] < slow[-1] == pytest.approx(fast[-1], rel=0.1)
    assert fast[-1] < 0.8 * fast[0]


@pytest.mark.slow
def test_trails_triple_what_the_ants_bring_home():
    assert ecology.loads(0, 60, lays_trail=True) >= 3 * ecology.loads(0, 60, lays_trail=False) > 0


@pytest.mark.slow
def test_most_ants_take_the_short_way_round():
    assert min(ecology.short_way_shares(seed=1).values()) > 0.8


@pytest.mark.slow
def test_the_slime_grows_a_network_of_thin_veins():
    """Thin: a fifth of the cells hold most of the trail. A network: those cells join up, and span the world."""
    world = game.create("slime", 0, boids=7500, width=2.4, height=1.6)
    world.step(900)
    trail = world.layers["trail"]
    veins = trail > np.quantile(trail, 0.8)
    assert trail[veins].sum() > 0.6 * trail.sum()

    joined = trail == trail.max()
    for _ in range(sum(trail.shape) * 2):  # a flood fill along the veins
        joined |= veins & np.any([np.roll(joined, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    assert joined.sum() > 0.7 * veins.sum()
    assert joined.any(axis=0).all() and joined.any(axis=1).all()


def test_the_slime_needs_no_neighbour_pass():
    state = game.create("slime").simulation.state
    assert len(state.boids) == 30_000 and not needs_neighbours(state)


def test_the_sir_equation_is_solved():
    """With R0 = 2 ln 2, a half solves z = 1 − exp(−R0 z)."""
    assert ecology.predicted_size(2 * np.log(2), susceptible=1) == pytest.approx(0.5)


@pytest.mark.slow
def test_the_epidemic_ends_at_the_size_that_the_sir_equation_predicts():
    size, predicted = ecology.final_sizes(0, ecology.reproduction_number(seed=100))
    assert 0.5 < predicted < 0.9
    assert size == pytest.approx(predicted, abs=0.05)
