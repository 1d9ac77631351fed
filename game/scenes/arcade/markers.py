"""Turns the zones of a challenge's goal into markers."""

from game.arcade.challenge import referee_in
from game.render.palette import ACCENT, DIM, FIELD, mix
from game.render.view import Marker
from game.sim.simulation import Simulation

INACTIVE = mix(FIELD, DIM, 0.8)


def markers_for(simulation: Simulation) -> list[Marker]:
    referee = referee_in(simulation.state)
    zones = referee.goal.zones(simulation.state, referee.progress, simulation.timeline.origin)
    return [
        Marker(centre, radius, ACCENT if active else INACTIVE, active, label, share, facing)
        for centre, radius, label, share, active, facing in zones
    ]
