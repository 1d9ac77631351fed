"""The changes that a player makes to a world's species. Each is one step of the undo list."""

import dataclasses
import itertools
import math
from typing import Any

from game.editing.tools import Workspace
from game.scenes.common.panel.species import ready_made
from game.scenes.common.seeds import other_seed
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.editing.commands import Set, Spawn
from game.sim.editing.layer_commands import AddLayer
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies, Retune
from game.sim.model.build import Build
from game.sim.model.layer import MAX_LAYERS
from game.sim.model.species import COLOURS, MAX_SPECIES, Species, free_name, index_of, new_species
from game.sim.model.world_settings import MAX_BOIDS, WorldSettings
from game.sim.scenario import Scenario
from game.sim.surprise import mutate, surprise
from game.storage.toml import scenarios
from game.storage.toml.species_kinds import Diet, SpeciesKind, meadow, species_kinds
from game.ui.widgets.sliders import one_gesture

Origin = tuple[str, int | None]  # a scenario's description and seed, which stay the same through tuning and resets

SMALLEST_FLOCK = 40  # the fewest boids that a new species starts with
FIRST_RATE_OF_CHANGE = 0.2  # a second, so a boid changes after 5 s on average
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
    def kinds(self) -> tuple[SpeciesKind, ...]:
        """The ready-made species that this world can be given."""
        return species_kinds(len(self.workspace.state.size))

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
        saved = (each for each in self.workspace.opened.state.species if each.name == name)
        return next(own, None) or self._began_as.get((self._origin, name)) or next(saved, Species(name))

    def add(self) -> None:
        """Add a species, choose it, and release a flock of it.

        It copies the body and senses of the first species, because those are known to suit this world.
        """
        workspace = self.workspace
        workspace.catch_up()
        state = workspace.state
        colours = {each.colour for each in self.species}
        unused = (name for name, code in COLOURS.items() if code not in colours)
        numbered = (f"species {number}" for number in itertools.count(len(self.species) + 1))
        name = next(each for each in itertools.chain(unused, numbered) if each not in self._taken)
        body = (each.name for each in Species.declared().values() if each.group in ("Body", "Senses"))
        species = new_species(name, self.species).changed({key: getattr(self.species[0], key) for key in body})
        count = min(max(len(state.boids) // (2 * len(self.species)), SMALLEST_FLOCK), MAX_BOIDS - len(state.boids))
        spread = min(0.02 * math.sqrt(count), min(state.size) / 3)
        with one_gesture(workspace.gesture):
            self._introduce(species)
            if count:
                workspace.do(Spawn(name, self._release_place(), count, round(spread, 3), kept=True))

    def add_ready_made(self, kind: SpeciesKind) -> None:
        """Add a ready-made species and its first flock, and whatever it needs to live on.

        The empty world's three species make way for it, if the player has not used them.
        """
        workspace = self.workspace
        workspace.catch_up()
        unused = self.names if self._has_only_placeholders() else []
        room = MAX_SPECIES - len(self.species)
        if kind.diet is Diet.GRAZERS and not ready_made.grazers(workspace.state) and room < 2:
            raise InputError(f"A hunter needs a grazer too, and a world holds at most {MAX_SPECIES} species.")
        with one_gesture(workspace.gesture):
            self._add_with_food(kind)
            for name in unused:
                workspace.do(RemoveSpecies(name))
        if unused:
            workspace.notify("The three unused species have made way. Undo brings them back")

    def _has_only_placeholders(self) -> bool:
        """Whether the species are those of the empty world, unchanged, and no boid or thing belongs to them.

        What they eat is not counted as a change, because the first stroke of grass sets that.
        """
        state = self.workspace.state
        things = state.entities.values()
        named = any(each.with_species_renamed(name, None) != each for each in things for name in self.names)
        has_boids = len(state.boids) or state.releases or state.settings.boids
        unfed = tuple(dataclasses.replace(each, eats=()) for each in self.species)
        return not (has_boids or named) and unfed == scenarios.load("empty").species

    def _add_with_food(self, kind: SpeciesKind) -> None:
        workspace = self.workspace
        if kind.diet is Diet.GRAZERS:
            if not ready_made.grazers(workspace.state):
                self._add_with_food(next(each for each in self.kinds if each.diet is Diet.LAYERS))
            if not workspace.state.settings.catch_radius:
                workspace.do(Set("catch_radius", WorldSettings.catch_radius))
        elif workspace.flat and not ready_made.edible_layers(workspace.state):
            if len(workspace.state.layers) == MAX_LAYERS:
                raise InputError("A grazer has nothing to eat here. Give a layer Nutrition, or remove one for grass.")
            grass = meadow()
            workspace.do(AddLayer(dataclasses.replace(grass, name=free_name(grass.name, self._taken))))
        species = ready_made.fitted(kind, free_name(kind.species.name, self._taken), workspace.state)
        self._introduce(species)
        for release in ready_made.first_flock(kind, species, workspace.state):
            workspace.do(release)

    def _introduce(self, species: Species) -> None:
        """Add a species and choose it. It gets no part of the starting boids, because it has a flock of its own."""
        workspace = self.workspace
        species = species.changed({"share": 0})
        flocks = workspace.state.flocks
        workspace.do(AddSpecies(species))
        if flocks:  # such a world divides its boids among its flocks, and has just given the new species one
            workspace.do(Retune.to(dataclasses.replace(Build.of(workspace.state), flocks=flocks), workspace.state))
        self._began_as[self._origin, species.name] = species
        self.chosen = species.name

    @property
    def _taken(self) -> set[str]:
        """The names that a new species or layer cannot have."""
        state = self.workspace.state
        return {*self.names, *state.cells, *state.custom_weights, *(each.name for each in self.first_build.species)}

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

    def amount(self, name: str, field: str, other: str) -> float:
        """A species' number for another species or a layer, in a field such as `attraction` or `eats`."""
        return next((dict(getattr(each, field)).get(other, 0.0) for each in self.species if each.name == name), 0.0)

    def set_amount(self, name: str, field: str, other: str, amount: float) -> None:
        amounts = dict(getattr(self.named(name), field)) | {other: amount}
        self.change(name, **{field: tuple(amounts.items())})

    def attraction(self, name: str, to: str) -> float:
        return self.amount(name, "attraction", to)

    def attract(self, name: str, to: str, pull: float) -> None:
        self.set_amount(name, "attraction", to, pull)

    def becomes(self, name: str, other: str) -> bool:
        return any(each.name == name and each.becomes == other for each in self.species)

    def toggle_becoming(self, name: str, other: str) -> None:
        """Let a species turn into another by chance, or stop it. The species is chosen, so that its rate is shown."""
        self.chosen = name
        if self.becomes(name, other):
            self.change(name, becomes="")
        else:
            self.change(name, becomes=other, becomes_rate=self.named(name).becomes_rate or FIRST_RATE_OF_CHANGE)

    def become_on(self, name: str, layer: str, other: str | None) -> None:
        """Let a species turn into another on a layer, or with None stop it."""
        targets = dict(self.named(name).becomes_on) | {layer: other}
        self.change(name, becomes_on=tuple(pair for pair in targets.items() if pair[1]))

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
