"""A world's figures at one moment, as a row of a table."""

from game.sim.analysis import measures
from game.sim.base.settings import Value
from game.sim.base.units import DT
from game.sim.model.species import Species
from game.sim.model.state import State
from game.sim.model.world_settings import WorldSettings

DIGITS = 6

_OTHER_COLUMNS = ("tick", "seconds", "seed", "hash", "particles", "catches", "polarisation", "rotation", "flocks")


def species_column(name: str) -> str:
    """The heading of a species' count: its name, unless another column could have that."""
    taken = name.removeprefix("mean_") in _OTHER_COLUMNS or name in (*Species.declared(), *WorldSettings.declared())
    return f"{name}.count" if taken else name


def figures(state: State) -> dict[str, Value]:
    """One row of a table: the time, the count of each species, and the measures of the flocks."""
    return {
        "tick": state.tick,
        "seconds": round(state.tick * DT, DIGITS),
        **{species_column(name): count for name, count in state.counts().items()},
        "particles": len(state.particles),
        "catches": state.catches,
        "polarisation": round(measures.polarisation(state), DIGITS),
        "rotation": round(measures.rotation(state), DIGITS),
        "flocks": measures.flock_count(state),
    }
