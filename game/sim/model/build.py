"""The build: what a player has made, as opposed to the run, which is what happens to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from game.sim.entities import Entity
from game.sim.model.layer import BrushStroke, Layer
from game.sim.model.releases import Flock, Release
from game.sim.model.species import Species
from game.sim.model.state import RuleSetting, State
from game.sim.model.world_settings import WorldSettings


@dataclass(frozen=True)
class Build:
    """A value that edits change and time does not. Its fields are those of `State` with the same names.

    `Simulation.latest_build` is the one that Reset, Export and undo use, wherever the timeline stands.
    """

    settings: WorldSettings
    species: tuple[Species, ...]
    entities: Mapping[int, Entity]  # without the forces that a player is only holding
    custom_weights: Mapping[str, tuple[float, ...]]
    rule_settings: Mapping[str, RuleSetting]
    flocks: tuple[Flock, ...] | None
    releases: tuple[Release, ...]
    layers: tuple[Layer, ...]
    strokes: tuple[BrushStroke, ...]

    @classmethod
    def of(cls, state: State) -> Self:
        """The build as it stood at this moment of a run."""
        return cls(
            state.settings,
            state.species,
            state.built_entities,
            dict(state.custom_weights),
            dict(state.rule_settings),
            state.flocks,
            state.releases,
            state.layers,
            state.strokes,
        )
