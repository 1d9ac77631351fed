"""What Help suggests in a sandbox world: the world's own hint, and then ideas that follow from what is in it."""

from collections.abc import Iterator

from game.sim.entities import Emitter
from game.sim.model.state import State
from game.sim.simulation import Simulation

MOST_THINGS = 6


def things_to_try(simulation: Simulation) -> list[str]:
    ideas = [simulation.scenario.hint, *_ideas_for(simulation.state)]
    return [idea for idea in ideas if idea][:MOST_THINGS]


def _ideas_for(state: State) -> Iterator[str]:
    """The ideas that few worlds allow come first, and those that suit any world come last."""
    emitters = state.family(Emitter).values()
    has_boids = len(state.boids) > 0
    has_wires = any(entity.wired_from for entity in state.entities.values())
    has_water = any(emitter.liquid for emitter in emitters)
    is_flat = len(state.size) == 2

    if not (has_boids or state.entities or state.layers):
        yield "Anything can be made here. Spawn some boids, then press Space"
        yield "Make a species of your own: press Edit species, and add one"
    if has_wires:
        yield "Pause to see the wires. Right click one to cut it, and play on to see what stops"
    if has_water:
        yield "Dam the water with Wall, or drop a Rock in its way"
    if state.layers:
        yield f"Paint more {state.layers[0].name} somewhere new, and watch what changes"
    if not is_flat:
        yield "Turn the wheel to zoom in, and drag with the right button to look from another side"
    if has_boids and (hunt := _a_hunt(state)):
        hunter, prey = hunt
        yield f"{hunter} hunts {prey}. Take sides: Lure the hunters away, or Spawn more {prey}"
    if any(not emitter.liquid for emitter in emitters):
        yield "Click an emitter with Select, and change its speed and its colours in the panel"
    if has_boids:
        yield "Press P to fly a boid yourself"
    if is_flat and not state.layers:
        yield "Start a food chain: under Edit species, add a grazer and a hunter"
    if is_flat and not has_water:
        yield "Fill a pool: draw a bowl with Wall, and put an Emitter of water above it"
    if is_flat and not has_wires:
        yield "Make a door: from Parts, place a Button, and drag a Wire from it to a wall"
    if has_boids:
        yield "Hold Scare in the middle of a flock, and watch what it does when you let go"
    yield "Change anything, then drag the timeline back to see how it was before"


def _a_hunt(state: State) -> tuple[str, str] | None:
    """The names of a living species and of a living species that it hunts, if there is such a pair."""
    alive = state.counts()
    for species in state.species:
        for prey in species.hunts:
            if alive[species.name] and alive.get(prey):
                return species.name.capitalize(), prey.capitalize()
    return None
