"""How water looks. The drops are laid out by hand, so that no test waits for them to settle."""

import numpy as np
import pytest

from game.sim.base.particle_pool import AGE, FIELDS, LIFETIME, MASS, SIZE, STYLE, VELOCITY
from game.sim.entities import Emitter
from game.sim.model.state import Source
from game.sim.water.pressure import REACH
from game.sim.water.wetness import STEAM, STEAM_ID
from tests.pictures import SCALE, blank_view, changed, distances, picture, zoom

APART = 0.0066  # drops at rest


def add(view, emitter, places, speed=0.0, id=0):
    state = view.simulation.state
    born = np.zeros((FIELDS, len(places)), np.float32)
    born[:2] = state.space.confined(places).T
    born[VELOCITY][0] = speed
    born[LIFETIME] = born[MASS] = 1
    born[SIZE] = emitter.size
    born[STYLE] = 2 * len(state.sources)
    state.sources.append(Source(id, emitter, emitter.position))
    state.particles.add(born)


def liquid(colour="#3C9BF0"):
    return Emitter((0.0, 0.0)).changed({"liquid": True, "colour": colour, "size": 0.005})


def block(left, top, side=20, apart=APART):
    return np.array([(left + apart * x, top + apart * y) for x in range(side) for y in range(side)])


@pytest.mark.parametrize("notches", [0, 5, 12])
def test_a_pool_is_one_even_translucent_body_at_any_zoom(backend, notches):
    view = blank_view()
    zoom(view, notches, (300, 200))
    dry = picture(view)
    add(view, liquid(), block(0.69, 0.44))
    middle = np.s_[285:315, 185:215]
    bare = (dry[middle] == np.median(dry[middle], axis=(0, 1))).all(axis=2)  # not the field's dots
    blue = picture(view)[middle][bare][:, 2]
    assert 110 < blue.min() < 160  # the dark field shows through
    assert np.ptp(blue) <= 8


def test_the_surface_is_a_sharp_edge_with_a_bright_rim_when_close(backend):
    view = blank_view()
    zoom(view, 12, (300, 200))
    dry = picture(view)
    add(view, liquid(), block(0.69, 0.5))
    gain = (picture(view) - dry)[300, :, 2]
    assert gain.argmax() - np.flatnonzero(gain > 8)[0] <= 4
    assert gain.max() > 1.4 * gain[-1] > 100


def test_each_liquid_has_its_colour_and_is_lighter_where_fast(backend):
    view = blank_view()
    add(view, liquid(), block(0.2, 0.2))
    add(view, liquid(), block(0.6, 0.2), speed=1)
    add(view, liquid("#E0A020"), block(1.0, 0.2))
    still, fast, honey = picture(view)[[105, 265, 425], 105]
    assert still[2] > still[0] + 50
    assert honey[0] > honey[2] + 50
    assert fast[0] > still[0] + 35


def test_a_lone_drop_is_a_speck_of_spray(backend):
    view = blank_view(size=(1500, 1000))
    dry = picture(view)
    add(view, liquid(), [(0.5, 0.5)])
    spots = changed(picture(view), dry)
    assert len(spots) > 4
    assert distances(spots, (500, 500)).max() < 4  # as an ordinary dot it would have a radius of 5


def test_crowded_water_does_not_show_beyond_the_thinnest_wall(backend):
    view = blank_view(size=(1500, 1000))
    dry = picture(view)
    add(view, liquid(), block(0.5 + REACH / 2, 0.4, apart=0.75 * APART))  # as near as drops get to a wall at 0.5
    assert 499.5 <= changed(picture(view), dry)[:, 0].min() < 504


def test_a_pool_is_whole_across_the_seams(backend):
    view = blank_view()
    dry = picture(view)
    add(view, liquid(), block(-0.06, -0.06))
    gain = (picture(view) - dry)[..., 2]
    for x in (3, -4):
        for y in (3, -4):
            assert gain[x, y] == pytest.approx(gain[12, 12], abs=15)
    assert 80 < gain[12, 12] < 140


def test_steam_shows_beside_water_though_it_has_no_emitter(backend):
    view = blank_view()
    add(view, liquid(), block(0.2, 0.2))
    before = picture(view)
    add(view, STEAM, [(1.0, 0.5)] * 5, id=STEAM_ID)
    view.simulation.state.particles.live[AGE, -5:] = 0.4
    spots = changed(picture(view), before)
    assert len(spots) > 10
    assert distances(spots, (SCALE, SCALE / 2)).max() < 20
