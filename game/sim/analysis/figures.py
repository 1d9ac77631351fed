"""A world's figures at one moment, as a row of a table."""

from collections.abc import Container

import numpy as np

from game.sim.analysis import measures
from game.sim.base.settings import Value
from game.sim.base.units import DT
from game.sim.boids.custom.names import RESERVED_NAMES
from game.sim.model.state import State

DIGITS = 6

_OTHER_COLUMNS = ("tick", "seconds", "seed", "hash", "particles", "catches", "polarisation", "rotation", "flocks")


def species_column(name: str, taken: Container[str] = ()) -> str:
    """The heading of the column for a species' count: the species' name, unless another column could have that name.

    Of the settings' names, only those of the first release are always avoided, so that a new setting changes no
    heading.
    """
    clashes = name.removeprefix("mean_") in _OTHER_COLUMNS or name in RESERVED_NAMES or name in taken
    return f"{name}.count" if clashes else name


def layer_column(name: str, taken: Container[str] = ()) -> str:
    """The heading of the column for a layer's mean, chosen in the same way."""
    return name if species_column(name, taken) == name else f"{name}.mean"


def layer_means(state: State) -> dict[str, float]:
    """The mean value of each layer's cells, by the layer's name."""
    return {name: float(cells.values.mean(dtype=np.float64)) for name, cells in state.cells.items()}


def figures(state: State, taken: Container[str] = ()) -> dict[str, Value | None]:
    """One row of a table: the time, each species' count, the measures of the flocks, the layers and rules' records."""
    return {
        "tick": state.tick,
        "seconds": round(state.tick * DT, DIGITS),
        **{species_column(name, taken): count for name, count in state.counts().items()},
        "particles": len(state.particles),
        "catches": state.catches,
        **_of_flocks(state),
        **{layer_column(name, taken): round(mean, DIGITS) for name, mean in layer_means(state).items()},
        **state.records,
    }


def species_figures(state: State, index: int) -> dict[str, Value | None]:
    alone = measures.of_species(state, index)
    return {"count": len(alone.boids), **_of_flocks(alone)}


def _of_flocks(state: State) -> dict[str, Value]:
    return {
        "polarisation": round(measures.polarisation(state), DIGITS),
        "rotation": round(measures.rotation(state), DIGITS),
        "flocks": measures.flock_count(state),
    }
