"""Chooses between the 2D and the 3D view."""

from game.render.flat import FlatView
from game.render.terrarium import TerrariumView
from game.render.view import View
from game.sim.simulation import Simulation


def view_for(simulation: Simulation) -> View:
    """A new view of the kind that the world needs."""
    return TerrariumView(simulation) if simulation.state.space.dimensions == 3 else FlatView(simulation)
