"""A species' size scales its boids, and the marks round them, in both views."""

import numpy as np
import pytest

from game.render.view import Display, Highlights
from game.render.views import view_for
from game.sim.editing.commands import AddBoids
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from tests.pictures import add_boid, blank_view, changed, distances, lit, picture, zoom


def test_each_species_is_drawn_at_its_own_size(backend):
    view = blank_view(Species("white"), Species("large", size=3), Species("small", size=0.5))
    zoom(view, 4, (300, 200))
    for name, x in (("small", 0.55), ("white", 0.75), ("large", 0.95)):
        add_boid(view, (x, 0.5), species=name)
    across = lit(picture(view), 100)[:, 0]
    small, usual, large = (np.ptp(across[abs(across - view.to_screen((x, 0.5))[0]) < 60]) for x in (0.55, 0.75, 0.95))
    assert large / usual == pytest.approx(3, rel=0.2)
    assert small / usual == pytest.approx(0.5, rel=0.2)


def test_a_large_boid_is_picked_by_its_wing_and_its_ring_clears_it(backend):
    view = blank_view(Species("white", size=5), Species("small"))
    add_boid(view, (0.75, 0.5))
    add_boid(view, (0.75, 0.59), species="small")
    large = int(view.simulation.state.boids.id[0])
    assert view.boid_at((300, 220)) == large  # the small boid is nearer, but out of its own reach
    plain = picture(view)
    ring = changed(plain, picture(view, highlights=Highlights(boid=large)))
    assert distances(ring, (300, 200)).min() > 5 * 0.0108 * 400


def test_the_flash_of_a_catch_grows_with_the_boid(backend):
    radii = []
    for size in (1, 4):
        view = blank_view(Species("white", size=size))
        view.calm = True
        add_boid(view, (0.75, 0.5))
        before = picture(view)
        view.simulation.state.boids.caught_at[0] = 0
        radii.append(distances(changed(before, picture(view)), (300, 200)).mean())
    assert radii[1] / radii[0] == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize(("size", "length", "has_trail"), [(0.4, 0.4, False), (0.5, 0.4, True), (0.2, 1.0, True)])
def test_a_tiny_species_has_a_trail_only_if_trails_are_long(backend, size, length, has_trail):
    view = blank_view(Species("white", size=size, min_speed=0.3, max_speed=0.3))
    view.display = Display(trail_length=length)
    add_boid(view, (0.5, 0.5))
    for _ in range(30):
        view.simulation.step()
        view.watch()
    spots = lit(picture(view), 60)
    assert (np.ptp(spots[:, 0]) > 10) == has_trail


def test_a_plane_is_drawn_at_the_size_of_its_species(backend):
    areas = []
    for size in (1, 3):
        red = Species("red", colour="#FF0000", size=size)
        view = view_for(Simulation(Scenario("box", (red,), WorldSettings(boids=0), dimensions=3)))
        middle = np.array([view.simulation.state.size], np.float32) / 2
        view.simulation.do(AddBoids("red", middle, np.zeros(1, np.float32)))
        image = picture(view)
        areas.append(np.count_nonzero((image[..., 0] > 110) & (image[..., 0] > 2.5 * image[..., 1])))
    assert np.sqrt(areas[1] / areas[0]) == pytest.approx(3, rel=0.2)
