"""Building from Python: things, species, reset, export, and ticks that happen whole or not at all."""

import itertools
import sys

import numpy as np
import pytest

import game
from game.sim import simulation
from game.storage.toml import scenarios


def built():
    world = game.create("arena", seed=5, boids=40)
    world.add_emitter("fountain", (0.2, 0.9), rate=70)
    world.add_wall((0.3, 0.3), (0.7, 0.31))
    world.add_part("portal", (0.1, 0.1), (0.8, 0.7), turn=90)
    world.add_species("gold", hunts=["red"], attraction={"gold": 0.5}, colour="#FFC857", birth_rate=0.5)
    world.add_part("gate", (0.6, 0.6), (0.6, 0.9), passes=["gold"])
    world.add_boids("gold", np.random.default_rng(0).random((30, 2)), np.linspace(-3, 3, 30))
    world.remove_boids(world.boids.id % 9 == 0)
    world.step(12)
    world.remove(world.add_obstacle((1 / 3, 0.8), 0.04) - 5)
    world.add_part("nest", (0.9, 0.2), species="gold")
    world.set("blue.agility", 0.5)
    return world


def test_a_reset_keeps_the_build_and_the_ids():
    world = built()
    things = dict(world.things)
    world.add_boids("red", [(0.5, 0.1)] * 50)  # after the first tick, so part of the run
    world.reset()
    assert (world.tick, dict(world.things), world.get("blue.agility")) == (0, things, 0.5)
    assert [each.kind for each in things.values()] == ["fountain", "wall", "portal", "gate", "rock", "nest"]
    assert things[2].position == (0.5, 0.305) and len(world.boids) == 70 - 8
    with pytest.raises(TypeError):
        world.things[9] = things[2]


def test_a_reset_gives_the_start_again_to_the_bit_and_a_seed_gives_another():
    world = game.create("empty")
    world.add_wall((0.3, 0.3), (0.7, 0.1))
    world.add_boids("red", np.random.default_rng(1).random((50, 2)), 1.0)
    start = world.state_hash()
    world.step(5)
    world.reset()
    assert world.state_hash() == start
    world.reset(seed=9)
    assert world.state_hash() != start and len(world.boids) == 50


@pytest.mark.parametrize("name", [*scenarios.built_in(), None])
def test_an_export_runs_as_the_reset_world_does(name, tmp_path):
    world = game.create(name, seed=3) if name else built()
    untouched = world.state_hash()
    world.export(tmp_path / "world.toml")
    world.reset()
    again = game.create(tmp_path / "world.toml")
    assert again.state_hash() == world.state_hash() and (name is None or untouched == world.state_hash())
    assert game.create(tmp_path / "world.toml", seed=8).simulation.seed == 8


@pytest.mark.parametrize("radius", [0.05, 0.002])
def test_what_is_built_in_a_world_that_grew_keeps_its_size(radius):
    world = game.create("arena", boids=2400)
    rock = world.add_obstacle((0.2, 0.2), radius)
    size = world.size
    world.reset()
    assert (world.size, world.things[rock].settings["radius"], world.things[0].settings["radius"]) == (
        size,
        radius,
        0.2,
    )


def test_an_export_says_what_it_cannot_hold(tmp_path):
    class Still(game.Rule):
        def apply(self, boids, perception):
            return 0 * boids.direction

    world = game.create("empty")
    world.add_rule(Still())
    world.add_boids("red", np.full((10_001, 2), 0.5))
    with pytest.warns(UserWarning, match="rule still or boids placed by hand"):
        world.export(tmp_path / "world.toml")
    assert not len(game.create(tmp_path / "world.toml").boids)


def test_a_scenario_defines_a_kind_of_emitter_which_its_export_keeps(tmp_path):
    (tmp_path / "a.toml").write_text('[kinds.geyser]\nkind = "fountain"\nspeed = 1.5\n[world]\nboids = 0\n')
    world = game.create(tmp_path / "a.toml")
    world.add_emitter("Geyser", (0.5, 0.9), rate=5)
    world.export(tmp_path / "b.toml")
    (thing,) = game.create(tmp_path / "b.toml").things.values()
    assert (thing.kind, *(thing.settings[name] for name in ("speed", "rate", "shape"))) == ("geyser", 1.5, 5, "streak")


def test_kept_views_stay_live():
    world = game.create("arena", boids=20)
    boids, start = world.boids, world.boids.position
    world.step(40)
    later = boids.position
    world.seek(0)
    assert np.array_equal(boids.position, start) and not np.array_equal(later, start)
    world.reset(seed=4)
    assert np.array_equal(boids.position, game.create("arena", seed=4, boids=20).boids.position)


def test_species_are_added_renamed_and_removed_in_a_running_world():
    world = built()
    golds = world.counts()["gold"]
    world.set_species("gold", name="می\u200cخواهم")
    world.remove_species("red")
    assert list(world.counts()) == ["blue", "green", "می\u200cخواهم"] and list(world.counts().values())[2] == golds
    assert [each.hunts for each in world.simulation.state.species] == [("green",), (), ()]
    world.step(3)
    end = world.state_hash()
    world.seek(0)
    world.seek(15)
    assert world.state_hash() == end
    world.reset()
    assert list(world.counts().values())[2] > 20


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        (lambda world: world.add_species("red"), "Two species"),
        (lambda world: world.add_species("all"), "stands for all"),
        (lambda world: world.add_species("gold", hunts=["pink"]), "pink"),
        (lambda world: world.add_species("gold", hunts="gold"), "itself"),
        (lambda world: world.add_species("gold", attraction={"red": 2}), "from -1 to 1"),
        (lambda world: world.add_species("gold", birthrate=1), "birth_rate"),
        (lambda world: world.set("death_rate", -1), "from 0 to 5"),
        (lambda world: world.set("on_catch", "hug"), "convert, eat"),
        (lambda world: world.remove_boids([True]), "each of the 9"),
        (lambda world: world.remove_boids(range(9)), "True or False"),
        (lambda world: world.add_wall((0.5, 0.5), (0.5, 0.5)), "different ends"),
        (lambda world: world.add_part("portal", (0.5, 0.5)), "end"),
        (lambda world: world.add_part("nest", (0.5, 0.5), species="pink"), "pink"),
        (lambda world: world.boids.gene("evad"), "evade"),
        (lambda world: world.reset(seed=-1), "seed"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(deed, cause):
    world = game.create("arena", boids=9)
    before = world.state_hash()
    with pytest.raises(game.InputError, match=cause):
        deed(world)
    assert world.state_hash() == before


def test_a_ninth_species_and_the_removal_of_the_last_are_refused():
    world = game.create("empty")
    for name in "abcde":
        world.add_species(name)
    assert len({each.colour for each in world.simulation.state.species}) == 8
    with pytest.raises(game.InputError, match="1 to 8"):
        world.add_species("f")
    for name in list(world.counts())[1:]:
        world.remove_species(name)
    with pytest.raises(game.InputError, match="at least one"):
        world.remove_species("red")


def test_ctrl_c_at_any_line_of_a_step_leaves_a_whole_tick():
    """The step replays a command too, and crosses a keyframe."""
    clean = game.create("arena", boids=12)
    clean.add_emitter("fountain", (0.2, 0.9))
    clean.step(30)
    clean.add_obstacle((0.2, 0.2))
    clean.step(3)
    end = clean.state_hash()
    clean.seek(29)
    watched = (
        simulation.__file__,
        simulation.advance.__code__.co_filename,
        simulation.Timeline.keep.__code__.co_filename,
    )
    for stop_at in itertools.count():
        world, lines = game.World(clean.simulation.fork()), itertools.count()
        del world.simulation.timeline.keyframes[1:]
        world.simulation.timeline.keep(world.simulation.state)

        def interrupt(frame, event, argument, lines=lines, stop_at=stop_at):
            if event == "line" and next(lines) == stop_at:
                raise KeyboardInterrupt
            return interrupt if frame.f_code.co_filename in watched else None

        try:
            sys.settrace(interrupt)
            world.step()
            break
        except KeyboardInterrupt:
            world.step(33 - world.tick)
            assert world.state_hash() == end, f"at line number {stop_at}"
        finally:
            sys.settrace(None)
    assert stop_at > 50
