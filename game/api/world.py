"""`World`, the simulation as a script sees it. It checks every argument, then passes the work to `Simulation`."""

import contextlib
import dataclasses
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game import preflight
from game.api.arguments import as_list, as_name, as_numbers, changed_species, check_inside, checked_rule
from game.api.particles import LiveParticles
from game.api.progress import bar
from game.api.things import Thing, things_in
from game.compute import accelerator
from game.sim.analysis.figures import figures, species_figures
from game.sim.analysis.history import History
from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.settings import Value
from game.sim.base.units import Point, Scalars
from game.sim.base.vectors import as_vectors
from game.sim.boids.custom.call import refuse_changes_to
from game.sim.boids.custom.memory import all_memories
from game.sim.boids.custom.settings import take_assignments, use_as_starting_values
from game.sim.boids.rules import Rule
from game.sim.boids.view import Boids
from game.sim.editing import placement, tuning
from game.sim.editing.commands import AddBoids, Place, Press, Remove, RemoveBoids, Replace, Set
from game.sim.editing.layer_commands import AddLayer, Paint, RemoveLayer
from game.sim.editing.releases import DIGITS
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies
from game.sim.entities import FORCES, PARTS, Barrier, Emitter, Entity, Nest, Obstacle, Wall
from game.sim.model.layer import BrushStroke, layer_index, new_layer
from game.sim.model.species import index_of, new_species
from game.sim.simulation import Simulation
from game.storage import worlds
from game.storage.flock import saves
from game.storage.paths import PathLike, as_path
from game.storage.toml import scenario_export
from game.storage.toml.entities import SOURCES, emitter_kinds

if TYPE_CHECKING:
    from PIL.Image import Image

INLINE_SIDE = 640  # pixels, in a notebook

W = TypeVar("W", bound=Barrier)


def _with_settings(entity: Entity, settings: dict[str, object]) -> Entity:
    """A copy of a thing with these settings, which may include `needs`."""
    needs = as_name(settings.pop("needs", entity.needs))
    return dataclasses.replace(entity, needs=needs).changed(settings)


class World:
    """A running world, made by `create` or `load`. Time passes only when you call `step`.

    Positions are normalised: each coordinate is in [0, 1), from the top left. Other lengths are in world units, and
    speeds are in world units a second.

    Red hunts blue, and a boid that is caught joins the species of its catcher:

    >>> import game
    >>> world = game.create("empty")
    >>> world.add_boids("red", [(0.5, 0.5)])
    >>> world.add_boids("blue", [(0.501, 0.5)])
    >>> world.step()
    >>> world.counts()
    {'red': 2, 'blue': 0, 'green': 0}

    Bad input raises `InputError`, and leaves the world as it was:

    >>> world.add_boids("red", [(1.5, 0.5)])
    Traceback (most recent call last):
    ...
    game.sim.base.errors.InputError: Positions are normalised: each coordinate must be from 0 to 1, not 1.5.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.recorded = History()  # internal
        for rule in simulation.rules.values():
            use_as_starting_values(rule)

    @property
    def simulation(self) -> Simulation:
        """Internal. It first takes any value that the script has assigned to a rule, as in `rule.reach = 0.1`."""
        simulation = self._simulation
        for name, rule in simulation.rules.items():
            for key, value in take_assignments(rule, simulation.lineage):
                if name in simulation.state.custom_weights:
                    simulation.do(Set(f"{name}.{key}", value))
        return simulation

    @simulation.setter
    def simulation(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def __repr__(self) -> str:
        return f"<World at tick {self.tick}: {self.counts()}, {len(self.particles)} particles>"

    def _repr_png_(self) -> bytes:
        """A small picture of the world, which a notebook shows in place of text."""
        picture = self.picture()
        file = io.BytesIO()
        picture.thumbnail((INLINE_SIDE, INLINE_SIDE))
        picture.save(file, "PNG")
        return file.getvalue()

    @property
    def tick(self) -> int:
        """How many ticks of 1/60 s have passed."""
        return self.simulation.tick

    @property
    def size(self) -> Point:
        """The world's extent along each axis, in world units."""
        return self.simulation.state.size

    @property
    def boids(self) -> Boids:
        """A live view of the boids, which follows every step, seek and reset. The arrays taken from it are copies."""
        return Boids(lambda: self.simulation.state, self._memories)

    @property
    def particles(self) -> LiveParticles:
        """A live view of the particles. The arrays taken from it are read-only copies."""
        return LiveParticles(lambda: self.simulation.state)

    @property
    def things(self) -> Mapping[int, Thing]:
        """The rocks, walls, forces, emitters and parts, by id."""
        return things_in(self.simulation.state)

    @property
    def layers(self) -> dict[str, NDArray[np.float32]]:
        """A copy of each layer's values by its name, as (rows, columns) from the top left of the world."""
        return {name: cells.values.copy() for name, cells in self.simulation.state.cells.items()}

    def counts(self) -> dict[str, int]:
        """The number of boids of each species."""
        return self.simulation.state.counts()

    def state_hash(self) -> str:
        """A hash of all the simulated state, as hex text. It is the same on every computer and back end."""
        return self.simulation.state_hash()

    def measures(self, species: str | None = None) -> dict[str, Value | None]:
        """The world's measures now, as in one row of `run --csv`.

        For one species, they are its `count`, `polarisation`, `rotation` and `flocks`. Polarisation is 1 when all the
        boids fly the same way, and 0 when their directions cancel out:

        >>> import game
        >>> world = game.create("empty")
        >>> world.add_boids("red", [(0.2, 0.2), (0.2, 0.8)], headings=0.0)
        >>> world.measures("red")["polarisation"]
        1.0
        """
        state = self.simulation.state
        accelerator.prepare_on_demand()
        return figures(state) if species is None else species_figures(state, index_of(species, state.species))

    def history(self) -> dict[str, NDArray[Any]]:
        """Arrays of `tick`, `seconds`, each species' count, `particles` and `catches`, for every tick up to this one.

        Ticks that were not run by `step`, such as those of a loaded world, are replayed at the first call.

        >>> import game
        >>> world = game.create("empty")
        >>> world.step(2)
        >>> world.add_boids("red", [(0.5, 0.5)])
        >>> world.step()
        >>> world.history()["red"].tolist()  # at ticks 0, 1, 2 and 3
        [0, 0, 1, 1]
        """
        accelerator.prepare_on_demand()
        return self.recorded.table(self.simulation)

    def picture(self, colour_by: str = "species") -> "Image":
        """The world as the window would show it, as a PIL image. It needs no display.

        `colour_by` may be anything that the window offers, such as `flock`, `energy`, or a memory as `rule.memory`.
        """
        preflight.check(window=True)
        from game.app.offscreen import OffscreenRecorder  # imported late, so that the rest of the API needs no pygame

        accelerator.prepare_on_demand()
        shown = self.simulation.fork()
        shown.state.boids.extra |= self._memories()
        recorder = OffscreenRecorder(shown)
        recorder.colour_by(as_name(colour_by))
        return recorder.picture()

    def step(self, ticks: int = 1, progress: bool = False) -> None:
        """Advance by `ticks` ticks of 1/60 s each. `progress` shows a progress bar.

        After a `seek` back, this replays the changes that were made the first time.

        >>> import game
        >>> world = game.create("arena", boids=30)
        >>> world.step(60)  # one second
        >>> world.tick
        60
        """
        count = worlds.check_ticks(ticks)
        simulation = self.simulation
        accelerator.prepare_on_demand()
        simulation.step(0)  # finish any tick that was interrupted, before the history records it
        with bar(count, "tick", progress) as show:
            for done in range(count):
                self.recorded.note(simulation)
                simulation.step()
                show(done + 1)

    def seek(self, tick: int, progress: bool = False) -> None:
        """Go to any tick that this world has been through. A change made there replaces all that came after it.

        >>> import game
        >>> world = game.create("arena", boids=30)
        >>> world.step(20)
        >>> first_time = world.state_hash()
        >>> world.seek(5)
        >>> world.step(15)
        >>> world.state_hash() == first_time
        True
        """
        accelerator.prepare_on_demand()
        with contextlib.closing(self.simulation.seeking(tick)) as shares, bar(100, "%", progress) as show:
            for share in shares:
                show(int(100 * share))
            show(100)

    def reset(self, seed: int | None = None) -> None:
        """Start a new run of the same build: species, settings, things, and the boids added before the first tick.

        >>> import game
        >>> world = game.create("empty")
        >>> world.add_boids("red", [(0.2, 0.2)])  # before the first tick, so a part of the build
        >>> world.step()
        >>> world.add_boids("blue", [(0.8, 0.8)])  # only a part of this run
        >>> world.reset()
        >>> world.tick, world.counts()
        (0, {'red': 1, 'blue': 0, 'green': 0})
        """
        refuse_changes_to(self.simulation.state)
        self.simulation = self.simulation.without_future().restarted(seed)

    def get(self, name: str) -> Value:
        """A setting of the world (`edges`), of one species (`red.agility`), or one that all species share."""
        values = tuning.values_of(self.simulation.state, name)
        if len(set(values)) > 1:
            each = ", ".join(
                f"{species}.{name} = {value}" for species, value in zip(self.counts(), values, strict=True)
            )
            raise InputError(f"The species differ in {name}, so name one: {each}.")
        return values[0]

    def set(self, name: str, value: object) -> None:
        """Change a setting from now on. If a species' setting names no species, it changes for all of them.

        >>> import game
        >>> world = game.create("empty")
        >>> world.set("agility", 0.25)
        >>> world.set("red.agility", 0.5)
        >>> world.get("red.agility"), world.get("blue.agility")
        (0.5, 0.25)
        """
        self.simulation.do(Set(name, worlds.live_value(self.simulation.state, name, value)))

    def add_boids(self, species: str, positions: ArrayLike, headings: ArrayLike = 0.0) -> None:
        """Add boids at `positions`, which is shaped (n, 2), or (n, 3) in 3D.

        `headings` is in radians, with one for each boid or one for all. 0 is to the right, and π/2 is down.

        >>> import game
        >>> world = game.create("empty")
        >>> world.add_boids("red", [(0.25, 0.5), (0.75, 0.5)], headings=[0.0, 3.14])
        >>> world.step(5)
        >>> left, right = world.boids.position[:, 0]
        >>> bool(0.25 < left < right < 0.75)  # they have flown toward each other
        True
        """
        dimensions = len(self.size)
        places = as_numbers(positions, "Positions")
        angles = as_numbers(headings, "Headings")
        if places.shape == (0,):  # an empty list
            places = places.reshape(0, dimensions)
        if places.ndim != 2 or places.shape[1] != dimensions:
            raise InputError(f"Positions must have the shape (n, {dimensions}), not {places.shape}.")
        check_inside(places)
        if angles.ndim == 0:  # one heading for all
            angles = np.full(len(places), angles)
        angles = np.where(np.abs(angles) <= np.pi, angles, np.remainder(angles, 2 * np.pi))
        self.simulation.do(AddBoids(species, as_vectors(places * self.size), angles.astype(np.float32)))

    def remove_boids(self, mask: ArrayLike) -> None:
        """Remove the boids for which `mask` is true. The mask has a flag for each row of `boids`.

        >>> import game
        >>> world = game.create("empty")
        >>> world.add_boids("red", [(0.1, 0.5), (0.2, 0.5), (0.9, 0.5)])
        >>> world.remove_boids(world.boids.position[:, 0] < 0.5)  # the left half of the world
        >>> len(world.boids)
        1
        """
        ids = self.simulation.state.boids.id
        flags = np.array(as_list(mask), object)
        if flags.shape != ids.shape or not all(isinstance(flag, bool | np.bool_) for flag in flags):
            raise InputError(f"The mask must hold True or False for each of the {len(ids):,} boids, not {brief(mask)}.")
        self.simulation.do(RemoveBoids(ids[flags.astype(np.bool_)]))

    def add_species(self, name: str, **settings: object) -> None:
        """Add a species, with `hunts`, `attraction` and any species setting. It has no boids until some are added.

        >>> import game
        >>> world = game.create("empty")
        >>> world.add_species("hawk", hunts=["red", "blue"])
        >>> world.add_boids("hawk", [(0.5, 0.5)])
        >>> world.counts()
        {'red': 0, 'blue': 0, 'green': 0, 'hawk': 1}
        """
        plain = new_species(as_name(name), self.simulation.state.species)
        self.simulation.do(AddSpecies(changed_species(plain, settings)))

    def set_species(self, species: str, /, **settings: object) -> None:
        """Change a species: its `name`, whom it `hunts`, its `attraction` ({name: -1 to 1}), or any setting."""
        everyone = self.simulation.state.species
        old = everyone[index_of(species, everyone)]
        self.simulation.do(ReplaceSpecies(old.name, changed_species(old, settings)))

    def remove_species(self, name: str) -> None:
        """Take away a species and its boids."""
        everyone = self.simulation.state.species
        self.simulation.do(RemoveSpecies(everyone[index_of(name, everyone)].name))

    def add_layer(self, name: str, **settings: object) -> None:
        """Add a layer to a 2D world, with any layer setting: `fill`, `growth`, `diffusion`, `decay` and so on.

        >>> import game
        >>> world = game.create("empty")
        >>> world.add_layer("scent", decay=0.5)
        >>> world.paint("scent", (0.5, 0.5), radius=0.1)
        >>> world.step(60)
        >>> print(world.layers["scent"].shape, round(float(world.layers["scent"].max()), 2))
        (100, 150) 0.61
        """
        self.simulation.do(AddLayer(new_layer(as_name(name), self.simulation.state.layers).changed(settings)))

    def remove_layer(self, name: str) -> None:
        """Take away a layer and its paint. Every species forgets it."""
        self.simulation.do(RemoveLayer(as_name(name)))

    def paint(
        self, layer: str, position: Sequence[float], radius: float = BrushStroke.radius, value: float = 1.0
    ) -> None:
        """Set a layer's paint, and its present values, on a disc. The radius is in world units. A value of 0 erases."""
        layer_index(as_name(layer), self.simulation.state.layers)
        self._in_world(position)  # only to check it
        self.simulation.do(Paint(BrushStroke(as_name(layer), (tuple(position),), radius, value)))

    def add_wall(
        self, start: Sequence[float], end: Sequence[float], radius: float = Wall.radius, needs: str = "all"
    ) -> int:
        """Add a straight wall, whose thickness is twice the radius, and return its id."""
        return self._place(_with_settings(self._wall(Wall, start, end), {"radius": radius, "needs": needs}))

    def add_part(
        self, kind: str, position: Sequence[float], end: Sequence[float] | None = None, **settings: object
    ) -> int:
        """Add a part or a force, and return its id. A gate runs from `position` to `end`, and a portal leads there."""
        kinds = {**PARTS, **FORCES}
        name = as_name(kind)
        if name not in kinds:
            raise unknown("kind of part", kind, kinds)
        needs_end = len(kinds[name]((0.0, 0.0)).anchors()) != 1
        if needs_end != (end is not None):
            raise InputError("A gate and a portal need an `end` as well as a position, and nothing else has one.")
        part: Entity = kinds[name](self._in_world(position))
        if end is not None and isinstance(part, Barrier):
            part = self._wall(type(part), position, end)
        elif end is not None:
            part = part.with_anchor(1, self._in_world(end))
        part = dataclasses.replace(part, **self._take_species_of(part, settings))
        return self._place(_with_settings(part, settings))

    def add_obstacle(self, position: Sequence[float], radius: float = Obstacle.radius, needs: str = "all") -> int:
        """Add a rock (a disc, or a ball in 3D), and return its id.

        >>> import game
        >>> world = game.create("empty")
        >>> rock = world.add_obstacle((0.25, 0.5), radius=0.1)
        >>> world.things[rock].position
        (0.25, 0.5)
        >>> world.remove(rock)
        >>> len(world.things)
        0
        """
        return self._place(Obstacle(self._in_world(position), radius, needs=as_name(needs)))

    def add_emitter(self, kind: str, position: Sequence[float], **settings: object) -> int:
        """Add an emitter of a ready-made kind, with any of its settings changed, and return its id.

        >>> import game
        >>> world = game.create("empty")
        >>> fountain = world.add_emitter("fountain", (0.5, 0.9), rate=120)  # particles a second
        >>> world.step(30)  # half a second
        >>> len(world.particles)
        60
        """
        kinds = emitter_kinds(self.simulation.scenario.kinds)
        name = as_name(kind)
        if name not in kinds:
            raise unknown("kind of emitter", kind, kinds)
        return self._place(_with_settings(kinds[name], settings).moved_to(self._in_world(position)))

    def set_emitter(self, emitter: int, position: Sequence[float] | None = None, **settings: object) -> None:
        """Change an emitter's settings, or move it."""
        entity = self._entity(emitter)
        if not isinstance(entity, Emitter):
            raise InputError(f"The id {emitter} belongs to one of the {entity.plural}, not to an emitter.")
        moved = entity if position is None else entity.moved_to(self._in_world(position))
        self.simulation.do(Replace(int(emitter), _with_settings(moved, settings)))

    def wire(self, source: int, target: int, invert: bool = False, needs: str | None = None) -> None:
        """Lay a wire from a sensor, drain, clock, button or relay to any thing, which then works only while it is on.

        With `needs="any"`, one of the target's wires is enough. Otherwise it needs them all.

        >>> import game
        >>> world = game.create("empty")
        >>> button = world.add_part("button", (0.1, 0.1))
        >>> door = world.add_wall((0.5, 0.2), (0.5, 0.8))
        >>> world.wire(button, door, invert=True)
        >>> world.press(button)
        >>> world.things[door].on
        False
        """
        if not (start := self._entity(source)).sends_signal:
            raise InputError(f"A wire starts at a {SOURCES}, and {source} is a {start.kind_name}.")
        wired = self._entity(target).with_wire(int(source), bool(invert))
        self.simulation.do(Replace(int(target), _with_settings(wired, {"needs": needs or wired.needs})))

    def unwire(self, source: int, target: int) -> None:
        """Remove the wire from one thing to another."""
        if source not in (entity := self._entity(target)).wired_from:
            raise InputError(f"There is no wire from {brief(source)} to {target}.")
        self.simulation.do(Replace(int(target), entity.without_wire(source)))

    def press(self, button: int) -> None:
        """Press a button, as a click in the window does."""
        self._entity(button)
        self.simulation.do(Press(int(button)))

    def remove(self, id: int) -> None:
        """Remove one of the `things`. An emitter's particles stay until their lifetimes end."""
        self._entity(id)
        self.simulation.do(Remove(int(id)))

    def add_rule(self, rule: Rule, weight: float = 1.0, species: Iterable[str] | None = None) -> str:
        """Add a rule to these species, or to all. Returns the name of its weight, for `set` and `get`.

        >>> import game
        >>> class GoRight(game.Rule):
        ...     def apply(self, boids, perception):
        ...         return [(1.0, 0.0)] * len(boids)  # a steering vector for each boid
        >>> world = game.create("arena", boids=30)
        >>> world.add_rule(GoRight(), weight=2, species=["red"])
        'go_right'
        >>> world.step()
        >>> world.get("red.go_right"), world.get("blue.go_right")
        (2.0, 0.0)
        """
        use_as_starting_values(checked_rule(rule))
        everyone = self.simulation.state.species
        checked = float(tuning.rule_weight("weight").check(weight))
        names = self.counts() if species is None else as_list(species)
        chosen = {index_of(name, everyone) for name in names}
        weights = [checked if k in chosen else 0.0 for k in range(len(everyone))]
        return worlds.add_rule(self.simulation, rule, weights)

    def remove_rule(self, name: str) -> None:
        """Take away a rule, by the name that `add_rule` returned."""
        self.simulation.remove_rule(as_name(name))

    def export(self, path: PathLike) -> None:
        """Write the build and its seed as a scenario file. Warns about anything that such a file cannot hold.

        The file runs as this world would after a `reset`.
        """
        present = self.simulation.without_future()
        scenario_export.write(present, as_path(path))
        if omitted := scenario_export.omissions(present):
            warnings.warn(f"A scenario file cannot hold {' or '.join(omitted)}.", stacklevel=2)

    def save(self, path: PathLike) -> None:
        """Write the world and its past to a `.flock` file. Rules added from Python are recorded by name only."""
        saves.save(self.simulation, as_path(path))
        if not saves.keeps_past(self.simulation):
            warnings.warn(saves.NO_PAST, stacklevel=2)

    def _memories(self) -> dict[str, Scalars]:
        return all_memories(self.simulation.state, self.simulation.rules_now())

    def _in_world(self, position: Sequence[float]) -> Point:
        """Check a normalised position, and convert it to world units."""
        point = as_numbers(position, "A position")
        if point.ndim != 1:
            raise InputError(f"A position must be one point, such as (0.5, 0.25), not {brief(position)}.")
        check_inside(point)
        return placement.to_world(tuple(point.tolist()), self.simulation.state.space)

    def _take_species_of(self, part: Entity, settings: dict[str, object]) -> dict[str, Any]:
        """Take out of `settings` the keywords that name species, if this part has fields for them."""
        fields: dict[str, Any] = {}
        for name in ("passes", "acts_on"):
            if hasattr(part, name):
                fields[name] = tuple(as_list(settings.pop(name, ())))
        if hasattr(part, "species"):
            usual = next(iter(self.counts())) if isinstance(part, Nest) else ""
            given = settings.pop("species", None)
            fields["species"] = usual if given is None else as_name(given)
        return fields

    def _wall(self, kind: type[W], start: Sequence[float], end: Sequence[float]) -> W:
        """A wall or a gate between two normalised points.

        The ends are rounded and scaled just as a scenario file's are, so that a reset rebuilds it with identical
        numbers.
        """
        ends = [self._in_world(start), self._in_world(end)]
        if ends[0] == ends[1]:
            raise InputError("A wall needs two different ends.")
        normalised = (tuple(np.divide(each, self.size).round(DIGITS).tolist()) for each in ends)
        return kind.between(*normalised).stretched(self.size)

    def _place(self, entity: Entity) -> int:
        """Add an entity to the world, and return its id."""
        id = self.simulation.state.next_entity
        self.simulation.do(Place(entity))
        return id

    def _entity(self, id: object) -> Entity:
        entities = self.simulation.state.entities
        if isinstance(id, bool) or not isinstance(id, int | np.integer) or id not in entities:
            raise InputError(f"No emitter or obstacle has the id {brief(id)}. In use: {brief(list(entities))}.")
        return entities[int(id)]
