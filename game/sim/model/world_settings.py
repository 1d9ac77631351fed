"""The settings of a world as a whole."""

from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting

MAX_BOIDS = 200_000
MAX_EXTENT = 40.0  # world units; float32 positions are still good to 4e-6 there

_AUTOMATIC = "At 0 it grows with the number of boids."


@stored("WorldSettings")
@dataclass(frozen=True)
class WorldSettings(Settings):
    boids: int = setting(
        600, "How many boids there are at the start.", 0, MAX_BOIDS, group="Start", live=False, curved=True
    )
    width: float = setting(
        0.0,
        f"The world's width. {_AUTOMATIC}",
        0,
        MAX_EXTENT,
        unit="u",
        at_zero="Automatic",
        group="Start",
        live=False,
        curved=True,
        advanced=True,
    )
    height: float = setting(
        0.0,
        f"The world's height. {_AUTOMATIC}",
        0,
        MAX_EXTENT,
        unit="u",
        at_zero="Automatic",
        group="Start",
        live=False,
        curved=True,
        advanced=True,
    )
    depth: float = setting(
        0.0,
        f"The world's depth. {_AUTOMATIC}",
        0,
        MAX_EXTENT,
        unit="u",
        at_zero="Automatic",
        group="Start",
        live=False,
        curved=True,
        only_in=3,
        advanced=True,
    )
    ground: float = setting(
        0.0,
        "The share of the height that is ground: a floor in 2D, hills in 3D.",
        0,
        0.3,
        group="Start",
        live=False,
        caption="Height of the ground",
        at_zero="None",
        advanced=True,
    )
    edges: str = setting(
        "wrap",
        "Whether what leaves at one edge comes back at the other, or is pushed back by soft walls.",
        choices=("wrap", "field"),
        choice_captions=("Wrap round", "Soft walls"),
        group="Surroundings",
    )
    gravity: float = setting(
        0.6, "How hard particles are pulled down. Boids fly, and ignore it.", -3, 3, unit="u/s²", group="Surroundings"
    )
    wind: float = setting(
        0.0, "A steady push to the right, or to the left if negative.", -2, 2, unit="u/s²", group="Surroundings"
    )
    catch_radius: float = setting(
        0.008,
        "How near a hunter must come to catch its prey. At 0 nobody is caught.",
        0,
        0.05,
        unit="u",
        group="Catching",
    )
    recovery: float = setting(
        0.8,
        "How long a boid that was just converted can neither catch nor be caught.",
        0,
        5,
        unit="s",
        group="Catching",
        caption="Rest after a catch",
    )
