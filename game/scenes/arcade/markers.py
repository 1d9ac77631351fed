"""Turns the zones of a challenge's goal into markers, and names what cannot be seen yet."""

from game.arcade.challenge import referee_in
from game.arcade.goal import Zone
from game.render.appearance import species_colour
from game.render.palette import ACCENT, DIM, FIELD, TEXT, Colour, mix
from game.render.view import Marker
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.model.state import State
from game.sim.simulation import Simulation

INACTIVE = mix(FIELD, DIM, 0.8)
NAMED_FOR = TICKS_PER_SECOND
NAMES = {"cover": ("FOG", TEXT), "food": ("FOOD", ACCENT)}  # by an emitter's effect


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


def opening_labels(state: State) -> list[Marker]:
    """Fog and food are bare circles until their particles have come, which is when a player plans the way."""
    named = [each for each in state.emitters if each.effect in NAMES] if state.tick < NAMED_FOR else []
    return [Marker(each.position, each.radius, NAMES[each.effect][1], label=NAMES[each.effect][0]) for each in named]
