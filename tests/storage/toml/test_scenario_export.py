"""Any build exports to text that opens as the same build."""

import contextlib
import dataclasses
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import game
from game.sim.base.errors import is_printable
from game.sim.editing.commands import EraseBoids, Place, Spawn
from game.sim.editing.layer_commands import Paint
from game.sim.entities import FORCES, PARTS, Emitter, Obstacle, Wall
from game.sim.model.layer import BrushStroke, Layer
from game.sim.model.species import Species
from game.sim.model.state import MAX_ID
from game.sim.model.world_settings import WorldSettings
from game.storage import worlds
from game.storage.toml import scenario_export, scenarios
from game.storage.toml.entities import emitter_kinds
from game.storage.toml.tables import MAX_TEXT

AWKWARD = [" ", "  ", '"', '"""', "'", "\\", "#", "> ", "“", "’", "```", "[", "=", "1,5", "true", "\u0301", "\u200d"]
PIECES = st.sampled_from([*AWKWARD, "Flockyard text ends"]) | st.characters().filter(is_printable)
SHARES = st.floats(0, 1)


def words(longest):
    def tidy(pieces, repeats):
        return unicodedata.normalize("NFC", "".join(pieces) * repeats)[:longest].strip() or "a"

    return st.builds(tidy, st.lists(PIECES, min_size=1, max_size=8), st.sampled_from([1, 1, 100]))


NAMES = words(24).map(lambda name: unicodedata.normalize("NFC", name.lower())[:24].strip())


def values_of(declared):
    if declared.kind == "whole":
        return st.integers(int(declared.low), int(declared.high))
    if declared.kind == "number":
        return st.floats(declared.low, declared.high)
    return st.sampled_from(declared.choices or ([False, True] if declared.kind == "switch" else ["#01abEF"]))


def some_settings(draw, owner):
    names = draw(st.lists(st.sampled_from(list(owner.declared())), max_size=3))
    return {name: draw(values_of(owner.declared()[name])) for name in names}


def edit(draw, world):
    """Make one change, as a script or the window would."""
    places = st.tuples(*[SHARES] * len(world.size))
    species = st.sampled_from(list(world.counts()))
    place = draw(places)
    in_world = tuple(x * extent for x, extent in zip(place, world.size, strict=True))
    do = world.simulation.do
    edits = "species rename extinct rock wall part emitter own_kind remove boids flock erase remove_boids"
    layers = st.sampled_from(list(world.layers) or ["grass"])
    match draw(st.sampled_from([*edits.split(), "layer", "layer", "paint", "graze", "no_layer", "wire", "wire"])):
        case "wire":
            source = world.add_part(draw(st.sampled_from(["clock", "sensor", "relay"])), place)
            target = draw(st.sampled_from(list(world.things)))
            world.wire(source, target, draw(st.booleans()), draw(st.sampled_from(["all", "any"])))
        case "layer":
            world.add_layer(draw(NAMES), **some_settings(draw, Layer))
        case "paint":
            path = draw(st.lists(st.tuples(*[st.floats(-1, 2)] * 2), min_size=1, max_size=5))
            do(Paint(BrushStroke(draw(layers), tuple(path), draw(SHARES), draw(SHARES))))
        case "graze":
            uses = {key: draw(st.dictionaries(layers, SHARES)) for key in ("seeks", "eats", "lays")}
            changes = {"becomes": draw(species), "becomes_on": draw(st.dictionaries(layers, species))}
            world.set_species(draw(species), **uses, **changes)
        case "no_layer":
            world.remove_layer(draw(layers))
        case "species":
            world.add_species(draw(NAMES), hunts=draw(st.lists(species)), **some_settings(draw, Species))
        case "rename":
            pulls = draw(st.dictionaries(species, st.floats(-1, 1)))
            world.set_species(draw(species), name=draw(NAMES), attraction=pulls)
        case "extinct":
            world.remove_species(draw(species))
        case "rock":
            world.add_obstacle(place, **some_settings(draw, Obstacle))
        case "wall":
            half = tuple(draw(st.floats(-2, 2)) * extent for extent in world.size)
            do(Place(Wall(in_world, half=half, stroke=draw(st.integers(0, 3))).changed(some_settings(draw, Wall))))
        case "part":
            kind, owner = draw(st.sampled_from(list((PARTS | FORCES).items())))
            named = {"gate": {"passes": draw(st.lists(species))}, "nest": {"species": draw(species)}}.get(kind, {})
            named |= {"acts_on": draw(st.lists(species))} if kind in ("fan", *FORCES) else {}
            end = draw(places) if kind in ("gate", "portal") else None
            world.add_part(kind, place, end, **named, **some_settings(draw, owner))
        case "emitter":
            world.add_emitter(draw(st.sampled_from(list(emitter_kinds()))), place, **some_settings(draw, Emitter))
        case "own_kind":
            do(Place(Emitter(in_world, draw(NAMES)).changed(some_settings(draw, Emitter))))
        case "remove":
            world.remove(draw(st.sampled_from([0, *world.things])))
        case "boids":
            world.add_boids(draw(species), draw(st.lists(places, max_size=5)), draw(st.floats(-100, 100)))
        case "flock":
            do(Spawn(draw(species), in_world, draw(st.integers(0, 9)), draw(SHARES), draw(st.none() | SHARES)))
        case "erase":
            do(EraseBoids(in_world, draw(SHARES)))
        case "remove_boids":
            world.remove_boids(world.boids.position[:, 0] < place[0])


def assert_opens_the_same(world):
    build = world.simulation.build()
    text = scenario_export.text(world.simulation)
    again = scenarios.from_text(text)
    assert max(map(len, text.split("\n"))) <= 72
    for field in ("title", "about", "hint", "species", "settings", "dimensions", "flocks", "releases"):
        assert getattr(again, field) == getattr(build, field)
    assert (again.layers, again.strokes) == (build.layers, build.strokes)
    assert dict(zip(again.ids or range(999), again.entities, strict=False)) == dict(
        zip(build.ids or range(999), build.entities, strict=False)
    )
    assert again.kinds[: len(build.kinds)] == build.kinds  # the kinds that only its emitters had come after these
    assert worlds.start(again).state_hash() == world.simulation.restarted().state_hash()


@pytest.mark.slow
@settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.data())
def test_any_build_opens_as_the_same_build(data):
    draw = data.draw
    scenario = scenarios.load(
        draw(st.sampled_from(["empty", "arena", "machine", "terrarium", "wolves", "particles", "ants"]))
    )
    texts = {key: draw(words(MAX_TEXT)) for key in ("title", "about", "hint")}
    values = some_settings(draw, WorldSettings) | {"boids": draw(st.sampled_from([0, 20, 1300]))}
    seed = draw(st.integers(0, 2**32 - 1))
    world = game.World(worlds.start(dataclasses.replace(scenario, **texts), seed, values))
    for _ in range(draw(st.integers(1, 12))):
        with contextlib.suppress(game.InputError):
            edit(draw, world)
    assert_opens_the_same(world)


def world_of(text):
    return game.World(worlds.start(scenarios.from_text(text)))


def test_two_spaces_in_a_name_are_kept():
    world = game.create("empty")
    world.add_species("big  fish")
    world.add_part("nest", (0.5, 0.5), species="big  fish")
    assert_opens_the_same(world)


@pytest.mark.slow
def test_a_species_can_be_added_to_the_most_flocks():
    flock = '[[flocks]]\nspecies = "red"\nposition = [0.5, 0.5]\ncount = 1\n'
    world = world_of(flock * 256)
    world.add_species("hawk")
    assert len(world.simulation.build().flocks) == 257
    assert_opens_the_same(world)
    with pytest.raises(game.InputError, match="257 flocks of 'red'"):
        world_of(flock * 257)


def test_a_removal_counts_within_its_species_if_it_names_one():
    boids = '[[releases]]\nkind = "boids"\nspecies = "{}"\npositions = [[0.5, 0.5]]\nheadings = [0]\n'
    text = f'[world]\nboids = 0\n{boids.format("red")}{boids.format("blue")}[[releases]]\nkind = "remove"\nids = [0]\n'
    assert world_of(text).counts() == {"red": 0, "blue": 1, "green": 0}
    world = world_of(text + 'species = "Blue"')
    assert world.counts() == {"red": 1, "blue": 0, "green": 0}
    assert_opens_the_same(world)
    with pytest.raises(game.InputError, match="Unknown species 'bleu'"):
        world_of(text + 'species = "bleu"')


def test_a_kept_kind_can_join_a_hundred_of_the_worlds_own():
    world = world_of("".join(f"[kinds.k{number}]\n" for number in range(100)))
    world.simulation.do(Place(Emitter((0.5, 0.5), "mine")))
    assert_opens_the_same(world)


def test_a_thing_can_be_added_after_a_very_high_id():
    world = world_of(f"[[obstacles]]\nposition = [0.5, 0.5]\nid = {MAX_ID - 1001}")
    world.add_obstacle((0.2, 0.2))
    assert_opens_the_same(world)


@pytest.mark.slow
def test_the_most_releases_with_the_longest_name_fit_in_a_file():
    world = game.create("empty")
    world.add_species(name := "“" * 24)
    for _ in range(scenario_export.MOST_LISTED // 3):
        world.simulation.do(Spawn(name, (1 / 3, 1 / 7), 0, 1 / 9, 1.0))
    assert not scenario_export.omissions(world.simulation)
    assert_opens_the_same(world)
