"""What each source of wires sends, now and in the next tick."""

import dataclasses
from collections.abc import Callable

import numpy as np

from game.sim.base.particle_pool import POSITION
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.entities import Clock, Drain, Entity, PushButton, Relay, Sensor
from game.sim.model.signal import Signal
from game.sim.model.species import index_of
from game.sim.model.state import State


def is_sending(state: State, id: int) -> bool:
    """Whether the source with this id is on."""
    source = state.entities[id]
    if isinstance(source, Drain):
        return state.counters.get(id, 0) >= source.at_least
    return state.signals[id].on


def is_powered(entity: Entity, sending: Callable[[int], bool]) -> bool:
    """Whether a thing's wires let it work. `sending` says whether the source with an id is on."""
    wires = [sending(id) for id in entity.wires] + [not sending(id) for id in entity.inverted_wires]
    return not wires or (all(wires) if entity.needs == "all" else any(wires))


def first_signal(entity: Entity, tick: int) -> Signal | None:
    """The signal of a thing that has just been placed, or None if it needs none."""
    if isinstance(entity, Clock):
        return Signal(on=entity.is_on_at(tick))
    return Signal() if isinstance(entity, Sensor | PushButton | Relay) else None


def next_signal(state: State, id: int) -> Signal:
    """A source's signal for the tick that is about to begin. One that its own wires have switched off sends nothing."""
    signal = state.signals[id]
    works = id not in state.off
    match source := state.entities[id]:
        case Relay():
            return _through_relay(source, signal, works and bool(source.wired_from), state.tick)
        case Sensor():
            state.counters[id] = _count_in(source, state)
            is_on = state.counters[id] >= source.at_least
        case Clock():
            is_on = source.is_on_at(state.tick)
        case _:
            is_on = state.tick < signal.pressed_until
    return dataclasses.replace(signal, on=is_on and works)


def _through_relay(relay: Relay, signal: Signal, input: bool, tick: int) -> Signal:
    if signal.input is None:
        # It starts as if every source had always been off. So an inverted wire does not flip a toggle at the start.
        at_rest = bool(relay.wired_from) and is_powered(relay, lambda id: False)
        settled = at_rest and relay.mode == "toggle"
        signal = Signal(input=settled, delayed_input=settled)
    due = signal.due
    if input != signal.input:
        due = (*due, tick + round(relay.delay * TICKS_PER_SECOND))
    waiting = tuple(each for each in due if each > tick)
    flips = len(due) - len(waiting)
    delayed_input = signal.delayed_input != (flips % 2 == 1)
    is_on = relay.next_output(signal.on, signal.delayed_input, delayed_input)
    return Signal(is_on, input=input, due=waiting, delayed_input=delayed_input)


def _count_in(sensor: Sensor, state: State) -> int:
    boids = state.boids.position
    particles = state.particles.live[POSITION][:2].T
    if sensor.species:
        counted = [boids[state.boids.species == index_of(sensor.species, state.species)]]
    else:
        counted = {"everything": [boids, particles], "boids": [boids], "particles": [particles]}[sensor.counts]
    distances = (state.space.distances(sensor.position, points) for points in counted)
    return sum(int(np.count_nonzero(each < sensor.radius)) for each in distances)
