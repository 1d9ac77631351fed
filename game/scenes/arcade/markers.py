"""The markers of a challenge: the zones of its goal, and labels for fog and food that have not appeared yet."""

from game.arcade.challenge import referee_in
from game.arcade.goal import Zone
from game.render.appearance import species_colour
from game.render.palette import ACCENT, DIM, FIELD, TEXT, Colour, mix
from game.render.view import Marker
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.entities import Effect
from game.sim.model.state import State
from game.sim.simulation import Simulation

INACTIVE_ZONE = mix(FIELD, DIM, 0.8)
LABEL_TICKS = TICKS_PER_SECOND  # how long fog and food are labelled at the start of a run
EFFECT_LABELS: dict[str, tuple[str, Colour]] = {Effect.COVER: ("FOG", TEXT), Effect.FOOD: ("FOOD", ACCENT)}


def markers_for(simulation: Simulation, colour_blind: bool = False) -> list[Marker]:
    """A marker for each zone of the goal, such as a pen, a cup or a ring."""
    referee = referee_in(simulation.state)
    zones = referee.goal.zones(simulation.state, referee.progress, simulation.timeline.origin)

    def colour(zone: Zone) -> Colour:
        if zone.species is not None:
            return species_colour(simulation.state.species, zone.species, colour_blind)
        return ACCENT if zone.active else INACTIVE_ZONE

    return [
        Marker(zone.centre, zone.radius, colour(zone), zone.active, zone.label, zone.share, zone.facing)
        for zone in zones
    ]


def opening_labels(state: State) -> list[Marker]:
    """Label the emitters of fog and food. The player plans a route at the start, before their particles appear."""
    if state.tick >= LABEL_TICKS:
        return []
    labels = []
    for emitter in state.emitters:
        if emitter.effect in EFFECT_LABELS:
            label, colour = EFFECT_LABELS[emitter.effect]
            labels.append(Marker(emitter.position, emitter.radius, colour, label=label))
    return labels
