"""Turns the zones of a challenge's goal into markers."""

from game.arcade.challenge import referee_in
from game.arcade.goals import Zone
from game.render.appearance import species_colour
from game.render.palette import ACCENT, DIM, FIELD, Colour, mix
from game.render.view import Marker
from game.sim.simulation import Simulation

INACTIVE = mix(FIELD, DIM, 0.8)


def markers_for(simulation: Simulation, colour_blind: bool = False) -> list[Marker]:
    referee = referee_in(simulation.state)
    zones = referee.goal.zones(simulation.state, referee.progress, simulation.timeline.origin)

    def colour(zone: Zone) -> Colour:
        if zone.species is not None:
            return species_colour(simulation.state.species, zone.species, colour_blind)
        return ACCENT if zone.active else INACTIVE

    return [
        Marker(zone.centre, zone.radius, colour(zone), zone.active, zone.label, zone.share, zone.facing)
        for zone in zones
    ]
