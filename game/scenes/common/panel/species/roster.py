"""The changes that a player makes to a world's species. Each is one step of the undo list."""

import dataclasses
import itertools
import math
from typing import Any

from game.editing.tools import Workspace
from game.scenes.common.seeds import other_seed
from game.sim.base.units import Point
from game.sim.editing.commands import Spawn
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies
from game.sim.model.species import COLOURS, Species, index_of, new_species
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.scenario import Scenario
from game.sim.surprise import mutate, surprise
from game.ui.widgets.sliders import one_gesture

Origin = tuple[str, int | None]  # a scenario's description and seed, which stay the same through tuning and resets

SMALLEST_FLOCK = 40  # the fewest boids that a new species starts with
GOLDEN_ANGLE = 2.4  # radians; flocks released this far apart round the middle never land on one another


class Roster:
    """Adds, removes and changes species. It also remembers how the world and each species began, for Defaults."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.chosen: str | None = None  # the name of the species being tuned, or None for all
        self._surprises: dict[Origin, Scenario] = {}
        self._began_as: dict[tuple[Origin, str], Species] = {}  # the first form of added or renamed species

    @property
    def species(self) -> tuple[Species, ...]:
        return self.workspace.state.species

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.species]

    @property
    def index(self) -> int | None:
        """The index of the chosen species, or None if all are chosen or it no longer exists."""
        return self.names.index(self.chosen) if self.chosen in self.names else None

    def named(self, name: str) -> Species:
        return self.species[index_of(name, self.species)]

    @property
    def first_build(self) -> Scenario:
        """The world as it was opened, or as Surprise me made it."""
        return self._surprises.get(self._origin, self.workspace.opened.scenario)

    @property
    def _origin(self) -> Origin:
        scenario = self.workspace.simulation.scenario
        return scenario.about, scenario.seed

    def first_of(self, name: str) -> Species:
        """A species as it began, under whatever name it had then."""
        own = (each for each in self.first_build.species if each.name == name)
        return next(own, None) or self._began_as.get((self._origin, name)) or Species(name)

    def add(self) -> None:
        """Add a species, choose it, and release a flock of it.

        It copies the body and senses of the first species, because those are known to suit this world.
        """
        workspace = self.workspace
        state = workspace.state
        taken = {*self.names, *state.custom_weights, *(each.name for each in self.first_build.species)}
        colours = {each.colour for each in self.species}
        unused = (name for name, code in COLOURS.items() if code not in colours)
        numbered = (f"species {number}" for number in itertools.count(len(self.species) + 1))
        name = next(each for each in itertools.chain(unused, numbered) if each not in taken)
        body = (each.name for each in Species.declared().values() if each.group in ("Body", "Senses"))
        species = new_species(name, self.species).changed({key: getattr(self.species[0], key) for key in body})
        count = min(max(len(state.boids) // (2 * len(self.species)), SMALLEST_FLOCK), MAX_BOIDS - len(state.boids))
        spread = min(0.02 * math.sqrt(count), min(state.size) / 3)
        with one_gesture(workspace.gesture):
            workspace.do(AddSpecies(species))
            if count:
                workspace.do(Spawn(name, self._release_place(), count, round(spread, 3)))
        self._began_as[self._origin, name] = species
        self.chosen = name

    def _release_place(self) -> Point:
        workspace = self.workspace
        angle = GOLDEN_ANGLE * len(self.species)
        width, depth = workspace.state.size[:2]
        place = round(width * (0.5 + 0.28 * math.cos(angle)), 3), round(depth * (0.5 + 0.22 * math.sin(angle)), 3)
        return workspace.locator.at_flying_height(workspace.locator.ground_under(place))

    def remove(self, name: str) -> None:
        place = index_of(name, self.species)
        self.workspace.do(RemoveSpecies(name))
        self.chosen = self.names[max(place - 1, 0)]

    def rename(self, name: str, words: str) -> None:
        new = words.strip().lower()
        first = self.first_of(name)
        self.change(name, name=new)
        self._began_as[self._origin, new] = first
        self.chosen = new

    def change(self, species: str, **fields: Any) -> None:
        old = self.named(species)
        if (new := dataclasses.replace(old, **fields)) != old:
            self.workspace.do(ReplaceSpecies(species, new))

    def hunts(self, hunter: str, prey: str) -> bool:
        return any(each.name == hunter and prey in each.hunts for each in self.species)

    def toggle_hunt(self, hunter: str, prey: str) -> None:
        before = self.named(hunter).hunts
        self.change(hunter, hunts=tuple(each for each in self.names if (each in before) != (each == prey)))

    def attraction(self, name: str, to: str) -> float:
        return next((dict(each.attraction).get(to, 0.0) for each in self.species if each.name == name), 0.0)

    def attract(self, name: str, to: str, pull: float) -> None:
        self.change(name, attraction=tuple((dict(self.named(name).attraction) | {to: pull}).items()))

    def surprise(self) -> None:
        """Replace the world with a random one."""
        simulation = self.workspace.simulation
        seed = other_seed(simulation.seed)
        build = surprise(simulation.build(), seed)
        self._surprises[build.about, build.seed] = build
        self.workspace.replace(simulation.restarted(seed, build), "the surprise")

    def mutate(self) -> None:
        with one_gesture(self.workspace.gesture):
            for each in mutate(self.species, other_seed(0)):
                self.workspace.do(ReplaceSpecies(each.name, each))
