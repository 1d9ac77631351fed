"""Rules that keep a grid."""

import numpy as np
import pytest

import game
from tests.sim.boids.custom.rules import Graze, rule_of


def after(use, **settings):
    """The world after one tick of a rule that does this with its layer, and what that returned."""
    got = []
    rule = rule_of(lambda self, *_: got.append(use(self.moss)) or game.Action(), moss=game.layer(fill=0.5))
    world = game.create("blank", boids=1, rules=[rule], **settings)
    world.step()
    return world, got[0]


def test_a_rule_adds_its_layer_or_uses_the_worlds_own():
    world = game.create("arena", boids=9, rules=[Graze()], **{"moss.decay": 2})
    assert (world.get("moss.growth"), world.get("moss.decay"), world.layers["moss"].min()) == (0.1, 2, 1)
    world = game.create("arena", boids=9)
    world.add_layer("moss", fill=0.25)
    world.add_rule(Graze())
    world.step()
    world.remove_rule("graze")
    assert (world.get("moss.growth"), world.layers["moss"].max()) == (0, 0.25) and world.layers["moss"].min() < 0.1


def test_takers_share_a_cell_and_get_what_it_loses():
    world, got = after(lambda moss: moss.take([(0.5, 0.5), (0.5, 0.5), (0.105, 0.905)], [0.25, 0.75, 0.125]))
    assert got.tolist() == [0.125, 0.375, 0.125]
    assert (0.5 - world.layers["moss"]).sum() == got.sum() and world.layers["moss"][90, 15] == 0.375


def test_a_second_rule_finds_what_the_first_has_left():
    def apply(self, boids, perception):
        self.record(got=self.moss.take((0.5, 0.5), 0.75)[0])
        return game.Action()

    world = game.create("blank", rules=[rule_of(apply, moss=game.layer(fill=1)) for _ in range(2)])
    world.step()
    assert (world.measures()["probe.got"], world.measures()["probe_2.got"]) == (0.75, 0.25)


@pytest.mark.parametrize(("edges", "column"), [("wrap", 0), ("field", 149)])
def test_a_position_outside_the_world_wraps_or_is_brought_in(edges, column):
    world, got = after(lambda moss: moss.add([(1.001, 0.5)] * 2, 1) or moss.at([(1.001, 0.5), (0.5, 0.5)]), edges=edges)
    assert got.tolist() == [2.5, 0.5] and world.layers["moss"][50, column] == 2.5


def test_the_gradient_is_the_rise_in_one_world_unit_at_an_edge_too():
    def slope(moss):
        y, x = np.indices(moss.values.shape) * 0.01
        moss.values = 2 * x + 3 * y
        return moss.gradient([(0.5, 0.5), (0, 0), (0.999, 0.999)])

    np.testing.assert_allclose(after(slope, edges="field")[1], [(2, 3)] * 3, rtol=1e-4)


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda moss: moss.add([(0.5, 0.5)], -1), "must not be negative"),
        (lambda moss: moss.take([(0.5, 0.5)], [1, 2]), r"shape \(1,\)"),
        (lambda moss: moss.at([0.1, 0.2, 0.3]), r"positions of shape \(n, 2\)"),
        (lambda moss: moss.at([(np.nan, 0)]), "NaN"),
        (lambda moss: moss.values.fill(-1), "no cell may be negative"),
        (lambda moss: moss.values.fill(np.nan), "NaN"),
        (lambda moss: setattr(moss, "values", np.ones((150, 100))), r"\(100, 150\), which is \(rows, columns\)"),
    ],
)
def test_a_bad_use_names_its_cause(use, words):
    with pytest.raises(game.InputError, match=words):
        after(use)


def test_a_rule_that_cannot_have_its_layer_is_refused_and_leaves_nothing():
    world = game.create("terrarium", boids=9)
    before = world.state_hash()
    with pytest.raises(game.InputError, match=r"graze needs the layer 'moss'.*only in a 2D world"):
        world.add_rule(Graze())
    assert world.state_hash() == before and not world.simulation.rules
    with pytest.raises(game.InputError, match="Did you mean 'growth'"):
        game.layer(growht=1)


def test_a_removed_layer_is_missed_by_name_and_comes_back_with_a_reset():
    world = game.create("arena", boids=9, rules=[Graze()])
    world.remove_layer("moss")
    with pytest.raises(game.InputError, match=r"no layer 'moss' now. A reset"):
        world.step()
    world.reset()
    world.step()
    assert world.layers["moss"].min() < 1


def test_new_code_changes_only_the_settings_of_its_layer_that_it_declares_differently():
    world = game.create("arena", boids=9, rules=[Graze()], **{"moss.fill": 0.5})
    edited = type("Graze", (Graze,), {"moss": game.layer(fill=1, growth=0.3), "scent": game.layer()})
    world.simulation.replace_rule("graze", edited())
    assert (world.get("moss.fill"), world.get("moss.growth"), list(world.layers)) == (0.5, 0.3, ["moss", "scent"])


def test_the_paint_stays_as_it_was_painted_whatever_is_taken():
    _, got = after(lambda moss: (moss.take((0.5, 0.5), 1), moss.paint.min(), moss.values.min()))
    assert got[1:] == (0.5, 0)
