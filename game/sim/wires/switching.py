"""Switches things on and off, as their wires say."""

import functools

from game.sim.boids.spawning import evict
from game.sim.entities import Obstacle
from game.sim.model.state import State
from game.sim.particles.emission import evict_particles
from game.sim.wires.signals import is_powered, is_sending, next_signal


def pass_signals(state: State) -> None:
    """The last step of a tick. All the new signals are worked out before any of them takes effect."""
    wired = state.derived(_wired)
    if state.signals or wired:
        state.signals = {id: next_signal(state, id) for id in state.signals}
        switch(state)


def switch(state: State) -> None:
    """Bring `state.off` up to date. A door that shuts pushes aside whatever is in its way."""
    sending = functools.partial(is_sending, state)
    off = tuple(id for id in state.derived(_wired) if not is_powered(state.entities[id], sending))
    if off != state.off:
        shuts = any(id not in off and isinstance(state.entities.get(id), Obstacle) for id in state.off)
        state.off = off
        if shuts:
            evict(state)
            evict_particles(state)


def is_on(state: State, id: int) -> bool:
    """For a source of wires, whether it is sending. For any other thing, whether it works.

    A drain can be either. It counts as a source if it has a wire from it, or a count to reach.
    """
    is_source = id in state.signals or getattr(state.entities[id], "at_least", 1) > 1
    if is_source or any(id in state.entities[each].wired_from for each in state.derived(_wired)):
        return is_sending(state, id)
    return id not in state.off


def _wired(state: State) -> list[int]:
    return [id for id, entity in state.entities.items() if entity.wired_from]
