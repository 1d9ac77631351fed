"""Every kind of entity answers the same questions about its geometry."""

import math

import numpy as np
import pytest

import game
from game.sim.base.space import Space
from game.sim.entities import FORCES, PARTS, Barrier, Emitter, Fan, Force, Gate, Obstacle, Portal, Wall
from game.sim.entities.force import force_table, pull_at

KINDS = [Obstacle, Wall, Emitter, *FORCES.values(), *PARTS.values()]


def sample(kind):
    """One at (0.25, 0.5), whose second anchor, if it has one, is at (0.75, 0.25)."""
    entity = kind((0.25, 0.5))
    return entity.with_anchor(1, (0.75, 0.25)) if len(entity.anchors()) > 1 else entity


@pytest.mark.parametrize("kind", KINDS)
def test_moving_one_anchor_leaves_the_others(kind):
    entity = sample(kind)
    for index in range(len(entity.anchors())):
        expected = list(entity.anchors())
        expected[index] = (0.125, 0.875)
        assert list(entity.with_anchor(index, (0.125, 0.875)).anchors()) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_the_bounds_are_the_box_round_the_anchors(kind):
    two = issubclass(kind, Barrier | Portal)
    assert sample(kind).bounds() == (((0.25, 0.25), (0.75, 0.5)) if two else ((0.25, 0.5), (0.25, 0.5)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_quarter_turn_turns_every_anchor_and_the_direction(kind):
    entity = sample(kind)
    turned = entity.turned(90, (0.5, 0.5))
    assert list(turned.anchors()) == [(1 - y, x) for x, y in entity.anchors()]
    if "direction" in entity.declared():
        assert turned.direction == entity.direction + 90


def test_a_fan_is_no_force_and_a_gate_no_wall():
    assert not issubclass(Fan, Force) and not issubclass(Gate, Wall)


@pytest.mark.parametrize("obstacle", [Obstacle((0.7, 0.5), 0.1), Wall.between((0.6, 0.4), (0.8, 0.6))])
def test_the_tuned_look_ahead_equals_the_obstacle_s_own_push(obstacle, backend):
    world = game.create("empty", edges="wrap")
    if isinstance(obstacle, Wall):
        world.add_wall(*(np.divide(each, world.size) for each in obstacle.anchors()))
    else:
        world.add_obstacle(np.divide(obstacle.position, world.size), obstacle.radius)
    random = np.random.default_rng(1)
    world.add_boids("red", random.uniform(0.3, 0.7, (300, 2)), random.uniform(-math.pi, math.pi, 300))
    world.set("field_of_view", 360)
    reach = world.get("red.sensing_range")
    boids = world.simulation.state.boids
    pairs = zip(boids.position.tolist(), boids.direction.tolist(), strict=True)
    plain = np.array([obstacle.push_on(position, facing, reach)[:2] for position, facing in pairs])
    assert np.count_nonzero(plain.any(axis=1)) > 30
    assert np.allclose(world.simulation.sensed()[0].obstacle_push, plain, atol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_mirror_reflects_every_anchor_and_a_second_undoes_it(kind):
    entity = sample(kind)
    image = entity.mirrored((0.625, 0.5))
    assert set(image.anchors()) == {(1.25 - x, y) for x, y in entity.anchors()}
    assert image.mirrored((0.625, 0.5)) == entity


def test_a_mirrored_gate_is_passed_the_mirrored_way():
    x, y = sample(Gate).forward
    assert sample(Gate).mirrored((0.5, 0.5)).forward == pytest.approx((-x, y))


@pytest.mark.parametrize("force", [*map(sample, FORCES.values()), Fan((0.25, 0.5), direction=30.0)])
def test_a_mirrored_force_pushes_as_its_mirror_image(force):
    box = Space((1.0, 1.0), False).box
    x, y, _ = pull_at((0.3, 0.6, 0.0), 0.0, force_table([force]), box)
    assert x and y
    assert pull_at((0.7, 0.6, 0.0), 0.0, force_table([force.mirrored((0.5, 0.5))]), box) == pytest.approx((-x, y, 0))
