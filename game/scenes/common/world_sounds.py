"""The sounds that any world makes, whichever scene shows it: a boost, a switch and rushing water."""

from typing import NamedTuple

import numpy as np

from game.sim.base.particle_pool import VELOCITY
from game.sim.entities import PushButton
from game.sim.model.state import State
from game.sim.water.drops import drops_of
from game.ui.sounds import Speaker

RUSHING = 0.3  # u/s; a drop that is slower than this makes no sound
RUSHES = (1000, 250, 8)  # how many drops must be rushing for a flood, a stream and a trickle
WATER_TICKS = 7  # between two counts of the rushing drops


class _Heard(NamedTuple):
    """What is remembered of one tick, to find what has changed in the next."""

    tick: int
    boosting: frozenset[int]  # the ids of the boids that are boosting
    pressed: frozenset[tuple[int, int]]  # the id of each button that is down, and the tick at which it comes up
    off: frozenset[int]  # the ids of the things that are switched off


class WorldSounds:
    """Listens to a world. A scene calls `after_tick` only for the ticks that it plays, so a rewind is silent."""

    def __init__(self) -> None:
        self._last: _Heard | None = None

    def forget(self) -> None:
        """Another run has begun."""
        self._last = None

    def after_tick(self, state: State, speaker: Speaker) -> None:
        before = self._last
        now = _Heard(state.tick, _boosting(state), _pressed(state), frozenset(state.off))
        self._last = now
        if state.tick % WATER_TICKS == 0:
            _play_water(state, speaker)
        if before is None or before.tick != now.tick - 1:  # time has jumped, so the differences did not just happen
            return
        if now.boosting - before.boosting:
            speaker.play("boost")
        if now.pressed - before.pressed:
            speaker.play("switch")  # with no source, so that a player's press never fades
        for id in (now.off ^ before.off) & state.entities.keys():
            speaker.play("switch", step=0 if id in now.off else 2, source=id)


def _boosting(state: State) -> frozenset[int]:
    return frozenset(pilot.id for pilot in state.pilots if pilot.boosting and pilot.fuel > 0)


def _pressed(state: State) -> frozenset[tuple[int, int]]:
    signals = ((id, state.signals[id]) for id in state.family(PushButton))
    return frozenset((id, signal.pressed_until) for id, signal in signals if signal.on)


def _play_water(state: State, speaker: Speaker) -> None:
    """Each size of rush is a source of its own. So a running tap fades away, and a dam that bursts is still heard."""
    velocity = state.particles.live[VELOCITY][:, drops_of(state)]
    rushing = np.count_nonzero(np.linalg.norm(velocity, axis=0) > RUSHING)
    for rush in RUSHES:
        if rushing >= rush:
            speaker.play("water", step=state.tick % 3, source=rush)
