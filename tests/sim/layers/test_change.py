"""Growth, diffusion and decay against their closed forms, and what stops or burns a layer."""

import math

import numpy as np
import pytest

import game
from game.sim.layers.grid import MAX_CELLS, grid_for
from game.sim.model.layer import Layer


def spot(world_settings=(), **settings):
    world = game.create("empty", **dict(world_settings))
    world.add_layer("scent", **settings)
    world.paint("scent", (0.5, 0.5), radius=0.03)
    return world


def variances(world):
    values = world.layers["scent"].astype(np.float64)
    result = []
    for axis, extent in zip((0, 1), world.size, strict=True):
        weights = values.sum(axis=axis)
        places = (np.arange(len(weights)) + 0.5) * extent / len(weights)
        result.append(np.cov(places, aweights=weights, ddof=0))
    return np.array(result)


@pytest.mark.parametrize("diffusion", [1e-6, 0.0005, 0.0012, 0.0015, Layer.declared()["diffusion"].high])
@pytest.mark.parametrize("size", [{}, {"width": 1.234, "height": 0.987}])
def test_a_spot_s_variance_grows_by_2_d_t_on_each_axis(diffusion, size, backend):
    world = spot(size, diffusion=diffusion)
    before = variances(world)
    world.step(12)
    assert variances(world) - before == pytest.approx([2 * diffusion * 12 / 60] * 2, rel=0.002)


@pytest.mark.parametrize("decay", [0.001, 0.3, 5, Layer.declared()["decay"].high])
def test_decay_is_exponential(decay):
    world = spot(decay=decay)
    world.step(30)
    assert world.layers["scent"].max() == pytest.approx(math.exp(-decay / 2), rel=1e-4)


def test_growth_goes_back_up_to_the_paint_and_never_down():
    world = spot(growth=2)
    values = world.simulation.state.cells["scent"].values
    values[50, 75], values[0, 0] = 0, 3
    world.step(30)
    assert (values[50, 75], values[0, 0], values[0, 1]) == pytest.approx((1 - math.exp(-1), 3, 0), rel=1e-5)


@pytest.mark.parametrize("edges", ["wrap", "field"])
def test_the_fastest_diffusion_keeps_the_total_and_makes_no_new_peak(edges):
    world = spot({"edges": edges}, diffusion=Layer.declared()["diffusion"].high)
    world.paint("scent", (0, 0), radius=0)
    world.add_obstacle((0.55, 0.5), 0.05)
    world.add_wall((0.2, 0.1), (0.5, 0.6))
    total = world.layers["scent"].sum(dtype=np.float64)
    world.step(40)
    values = world.layers["scent"]
    assert values.sum(dtype=np.float64) == pytest.approx(total, rel=1e-5)
    assert values.min() >= 0 and values.max() <= 1
    assert (values[-1, -1] > 1e-3 * values[0, 0]) == (edges == "wrap")


@pytest.mark.parametrize("radius", [0.0005, 0.006, 0.05])
def test_a_slanting_wall_of_any_thickness_stops_diffusion_until_it_is_removed(radius, backend):
    world = spot({"edges": "field"}, diffusion=0.005)
    wall = world.add_wall((0.55, 0), (0.7, 1), radius)
    world.step(30)
    x, y = grid_for(world.size).centres().T
    beyond = (x / 1.5 > 0.55 + 0.15 * y + 1e-4).reshape(100, 150)
    assert not world.layers["scent"][beyond].any() and world.layers["scent"][50, 86] > 1e-3
    world.remove(wall)
    world.step(30)
    assert world.layers["scent"][beyond].sum() > 0.1


def test_nothing_spreads_into_a_rock():
    world = spot(diffusion=0.005)
    world.add_obstacle((0.6, 0.5), 0.06)
    world.step(30)
    assert not world.layers["scent"][47:53, 87:93].any() and world.layers["scent"][50, 98] > 0


def test_fire_burns_only_what_can_be_eaten():
    world = game.create("empty")
    world.add_layer("grass", fill=1, nutrition=0.1)
    world.add_layer("zone", fill=1)
    world.add_emitter("fire", (0.5, 0.5))
    world.add_emitter("fountain", (0.1, 0.5))
    world.step(60)
    grass = world.layers["grass"]
    assert grass[45:50, 74:76].max() == 0 and grass[:, :50].min() == 1 and world.layers["zone"].min() == 1


@pytest.mark.parametrize("size", [(0.05, 0.05), (5, 5), (6, 5), (40, 0.05), (40, 40)])
def test_past_the_limit_the_cells_grow(size):
    grid = grid_for(size)
    assert grid.rows * grid.columns <= MAX_CELLS
    assert grid.width == pytest.approx(max(0.01, math.sqrt(size[0] * size[1] / MAX_CELLS)), rel=0.01)
