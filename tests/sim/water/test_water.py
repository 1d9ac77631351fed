"""Water pools, flows and stays behind walls, and acts on the rest of the world."""

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import game
from benchmarks import water
from game.compute import accelerator
from game.sim.editing.commands import EraseWater
from game.sim.water import drops
from game.sim.water.step import TOP_SPEED


@pytest.fixture
def fast(needs_numba):
    """Water is too slow on numpy for runs of several seconds."""
    accelerator.switch_to("numba")


def pond(count=700, seconds=2.5, **settings):
    """A tank 0.3 wide, from x = 0.6."""
    world = water.dry_world()
    water.walls(world, (0.6, 0.5), (0.6, water.FLOOR), (0.9, water.FLOOR), (0.9, 0.5))
    water.pour(world, 0.75, 0.72, count, **settings)
    water.run(world, seconds)
    return world


@pytest.mark.slow
def test_joined_vessels_come_to_one_level_and_to_rest(fast):
    result = water.vessels()
    assert result["inside"] == 3000 and result["difference of levels"] < 0.03 and result["mean speed"] < 0.01


@pytest.mark.slow
def test_twice_the_drops_stand_twice_as_high(fast):
    assert water.heights()["ratio"] == pytest.approx(2, rel=0.1)


@pytest.mark.slow
def test_a_jet_leaves_at_torricellis_speed(fast):
    assert list(water.jet().values()) == [pytest.approx(1, rel=0.25)]


@pytest.mark.slow
@settings(
    max_examples=20,
    phases=[Phase.generate],
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    database=None,
)
@given(
    gravity=st.sampled_from([-3, 0, 0.6, 3]) | st.floats(-3, 3),
    rate=st.sampled_from([300, 5000, 200_000]),
    speed=st.floats(0, 6),
    thickness=st.sampled_from([0.0005, 0.006, 0.02]),
    viscosity=st.floats(0, 1),
    lean=st.floats(-0.03, 0.03),
)
def test_no_drop_leaves_a_closed_box_and_nothing_explodes(fast, gravity, rate, speed, thickness, viscosity, lean):
    world = water.dry_world()
    world.set("gravity", gravity)
    corners = [(0.45, 0.4), (0.55, 0.4), (0.55 + lean, 0.55), (0.45 + lean, 0.55)]
    for k in range(4):
        world.add_wall(corners[k - 1], corners[k], radius=thickness)
    tap = world.add_emitter("water", (0.5, 0.47), rate=rate, speed=speed, cone=360, viscosity=viscosity)
    world.step(45)
    world.remove(tap)
    world.step(45)
    x, y = world.particles.position.T
    upright = x - lean * (y - 0.4) / 0.15
    assert len(x) > 100 and ((upright > 0.45) & (upright < 0.55) & (y > 0.4) & (y < 0.55)).all()
    speeds = np.hypot(*world.particles.velocity.T)
    assert speeds.max() <= TOP_SPEED and speeds.mean() < 0.3


def test_drops_do_not_feel_each_other_through_the_thinnest_wall(fast):
    def left_side(pour_on_the_right):
        world = water.dry_world()
        world.add_wall((0.5, 0), (0.5, 1), radius=0.0005)
        for x in (0.48, 0.52)[: 1 + pour_on_the_right]:
            world.add_emitter("water", (x, 0.93), rate=12_000, supply=40, radius=0.025)
        world.step(40)
        places = world.particles.position
        return sorted(places[places[:, 0] < 0.5].tolist())

    assert left_side(True) == left_side(False)


def busy():
    world = game.create("arena", seed=2, boids=40)
    world.set_species("red", water="keep_in")
    world.set_species("blue", water="keep_out")
    world.add_layer("grass", fill=1, growth=0.5, decay=0.5, nutrition=0.1)
    world.add_wall((0.9, 0.3), (1.0, 0.35), radius=0.001)
    world.add_emitter("water", (0.98, 0.2), rate=900, radius=0.03)
    world.add_emitter("water", (0.96, 0.1), viscosity=1, supply=40)
    world.add_emitter("fire", (0.97, 0.28))
    world.add_part("vortex", (0.9, 0.2))
    world.add_part("portal", (0.02, 0.4), (0.3, 0.2))
    world.add_part("drain", (0.93, 0.27), radius=0.01)
    return world


def test_water_runs_the_same_after_a_seek_a_save_and_an_export_and_on_numpy(tmp_path, fast):
    world = busy()
    world.reset()
    world.export(tmp_path / "wet.toml")
    world.step(25)
    world.save(tmp_path / "wet.flock")
    world.step(10)
    end = world.state_hash()
    assert any(source.emitter.kind == "steam" for source in world.simulation.state.sources)
    for other in (game.load(tmp_path / "wet.flock"), game.create(tmp_path / "wet.toml")):
        other.step(35 - other.tick)
        assert other.state_hash() == end
    world.seek(0)
    accelerator.switch_to("numpy")
    world.step(35)
    assert world.state_hash() == end


@pytest.mark.parametrize("kind", ["water", "fountain"])
@pytest.mark.parametrize("supply", [0, 7])
def test_an_emitter_gives_its_supply_and_no_more(kind, supply):
    world = game.create("empty")
    world.add_emitter(kind, (0.5, 0.5), supply=supply, burst=3)
    world.step(10)
    assert len(world.particles) == supply


def test_drops_outlive_their_lifetime_until_they_are_erased_or_drained(fast):
    world = pond(100, 1, lifetime=0.05)
    assert len(world.particles) == 100
    world.simulation.do(EraseWater((0.6, 0.9), 0.15))
    left = len(world.particles)
    drain = world.add_part("drain", (0.55, 0.9), radius=0.2)
    world.step(2)
    assert 0 < left < 100 and (len(world.particles), world.things[drain].count) == (0, left)


def test_at_the_limit_the_taps_stop_and_a_crowd_that_is_made_liquid_is_cut_down(monkeypatch):
    monkeypatch.setattr(drops, "MAX_DROPS", 50)
    world = game.create("empty")
    spray = world.add_emitter("snow", (0.5, 0.5), rate=6000, radius=0.2)
    world.step()
    world.set_emitter(spray, liquid=True)
    world.step(2)
    assert len(world.particles) == 50 and drops.is_at_limit(world.simulation.state)


def test_honey_runs_down_a_ramp_far_more_slowly_than_water(fast):
    def speed(viscosity):
        world = water.dry_world()
        world.add_wall((0.05, 0.3), (0.9, 0.8))
        world.add_emitter("water", (0.15, 0.32), speed=0, supply=150, viscosity=viscosity)
        world.step(90)
        return world.particles.velocity[:, 0].mean()

    assert 0 < speed(1) < speed(0) / 4


@pytest.mark.slow
def test_water_puts_out_fire_with_steam_and_waters_the_grass(fast):
    world = pond()
    world.add_emitter("fire", water.normalised(world, 0.75, 0.86), radius=0.01)
    world.add_layer("grass", fill=1, growth=0.1, decay=1, nutrition=0.1)
    water.run(world, 3)
    state = world.simulation.state
    kinds = {state.sources[k].emitter.kind for k in state.particles.live[-1].astype(int) // 2}
    assert kinds == {"water", "steam"}
    grass = world.layers["grass"]
    assert grass[86, 92] > 2 * grass[86, 120] == 2 * grass[10, 10]


@pytest.mark.slow
def test_a_fire_against_the_outside_of_a_tank_burns_on(fast):
    world = pond()
    world.add_emitter("fire", water.normalised(world, 0.912, 0.87), radius=0.005, direction=180)
    water.run(world, 1)
    assert len(world.particles) > 1000 and len(world.simulation.state.sources) == 2  # none of them is steam


@pytest.mark.slow
def test_fish_keep_in_a_pond_against_a_lure_and_other_boids_keep_out(fast):
    world = pond(seconds=8)  # until its waves have died down
    world.set("catch_radius", 0)
    world.set_species("red", water="keep_in")
    world.set_species("blue", water="keep_out")
    world.add_boids("red", [water.normalised(world, x, 0.85) for x in np.linspace(0.65, 0.85, 10)], -1.5)
    world.add_boids("blue", [water.normalised(world, x, 0.7) for x in np.linspace(0.65, 0.85, 10)], 1.5)
    world.add_part("lure", (0.5, 0.6), radius=0.5, acts_on=["red"])
    world.add_part("lure", (0.5, 0.88), radius=0.5, acts_on=["blue"])
    for _ in range(30):
        world.step(10)
        surface = np.quantile(water.places(world)[:, 1], 0.05)
        y = world.boids.position[:, 1]
        assert y[:10].min() > surface - 0.025 and y[10:].max() < surface + 0.025


def test_water_is_refused_in_3d():
    with pytest.raises(game.InputError, match="only in a 2D world"):
        game.create("terrarium", boids=0).add_emitter("water", (0.5, 0.5))


@pytest.mark.slow
def test_a_door_that_keeps_shutting_in_a_pond_pushes_no_drop_through_its_walls(fast):
    world = water.dry_world()
    water.walls(world, (0.6, 0.6), (0.6, 0.9), (0.9, 0.9), (0.9, 0.6), (0.6, 0.6))
    water.pour(world, 0.75, 0.72, 700)
    door = world.add_obstacle(water.normalised(world, 0.62, 0.88), radius=0.05)
    world.wire(world.add_part("clock", (0.1, 0.1), period=0.5), door)
    water.run(world, 5)
    x, y = water.places(world).T
    assert len(x) == 700 and ((x > 0.6) & (x < 0.9) & (y > 0.6) & (y < 0.9)).all()
