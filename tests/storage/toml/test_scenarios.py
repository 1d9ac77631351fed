"""Scenario files, as people type and save them."""

import codecs
import contextlib
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import game
from game.sim.editing.commands import Place, Spawn
from game.sim.entities import Vortex, Wall
from game.storage.toml import scenario_export, scenarios, tables
from game.storage.toml.entities import emitter_kinds

POND = """\
version = 1
title = "Café pond"  # 0,5 in a comment is harmless

[world]
edges = "field"
gravity = 1.0

[species.all]
wander = 0.25

[species.pike]
hunts = ["perch"]
count_self = true

[species.perch]
colour = "#FFAA00"
wander = 0.5

[[flocks]]
species = "pike"
position = [0.25, 0.5]
count = 4

[[flocks]]
species = "perch"
position = [0.75, 0.5]
count = 30

[[obstacles]]
position = [0.5, 0.5]
radius = 0.05

[[walls]]
start = [0.0, 0.9]
end = [0.4, 0.9]

[[forces]]
kind = "vortex"
position = [0.5, 0.2]

[[emitters]]
kind = "fountain"
position = [0.5, 0.9]
rate = 60
"""


@pytest.fixture
def written(tmp_path):
    def write(content):
        path = tmp_path / "pond.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_a_file_gives_the_world_that_it_describes(written):
    world = game.create(written(POND))
    state = world.simulation.state
    assert world.counts() == {"pike": 4, "perch": 30}
    assert [world.get(name) for name in ("edges", "pike.wander", "perch.wander")] == ["field", 0.25, 0.5]
    assert state.species[0].hunts == ("perch",)
    assert np.allclose(world.boids.position[4:].mean(axis=0), (0.75, 0.5), atol=0.05)
    disc, wall, vortex, fountain = state.entities.values()
    assert (disc.position, disc.radius) == ((0.75, 0.5), 0.05)
    assert np.allclose([wall.position, wall.half], [(0.3, 0.9), (0.3, 0)])
    assert (type(vortex), fountain.rate, fountain.speed) == (Vortex, 60, emitter_kinds()["fountain"].speed)


def test_two_lines_make_a_world_of_the_usual_three(written):
    scenario = scenarios.load(written("[world]\nboids = 9"))
    assert (scenario.title, scenario.species) == ("Pond", scenarios.load("empty").species)


def test_eight_bare_species_differ_in_colour_and_shape(written):
    cast = scenarios.load(written("".join(f"[species.{name}]\n" for name in [*"abcdefg", "red"]))).species
    assert len({each.colour for each in cast}) == len({each.shape for each in cast}) == 8
    assert cast[-1].colour == "#FF5468"


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + POND.encode(),
        POND.replace("\n", "\r\n"),
        POND.replace("\n", "\r"),
        POND.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + POND.encode("utf-16-be"),
        POND.encode("utf-16-le"),
        POND.encode("cp1252"),
        POND.upper().replace("CAFÉ POND", "Café pond"),
        POND.replace("1.0", "1").replace("0.0,", "0,").replace("30", "30.0").replace("version = 1", "version = 1.0"),
        POND.replace(" = ", "\u00a0=\u00a0"),
        POND.replace("é", "e\u0301"),
        POND.replace("version = 1", "").replace('["perch"]', '"perch"').replace("[[forces]]", "[forces]"),
        POND.replace(", 0", ",0"),
        POND.replace('"field"', "“field”"),
    ],
    ids=[
        "bom",
        "crlf",
        "cr",
        "utf16",
        "utf16be",
        "bare-utf16",
        "cp1252",
        "capitals",
        "integers",
        "hard-spaces",
        "accents",
        "shorthand",
        "tight",
        "curly",
    ],
)
@pytest.mark.filterwarnings("ignore::game.storage.notices.FileNotice")  # see test_encoding.py
def test_other_ways_of_saving_and_typing_read_the_same(written, content):
    assert scenarios.load(written(content)) == scenarios.load(written(POND))


@pytest.mark.parametrize(
    ("clean", "typed", "mentions"),
    [
        ("wander = 0.5", "wnader = 0.5", ["[species.perch]", "'wnader'", "mean 'wander'"]),
        ("[world]", "[wrold]", ["'wrold'", "mean 'world'"]),
        ("rate", "rat", ["[[emitters]] number 1", "mean 'rate'"]),
        ("position = [0.75", "postion = [0.75", ["[[flocks]] number 2", "mean 'position'"]),
        ('"field"', '"feild"', ["edges", "mean 'field'"]),
        ('"fountain"', '"fontain"', ["kind", "mean 'fountain'"]),
        ('["perch"]', '["perc"]', ["[species.pike]", "hunts", "mean 'perch'"]),
        ('["perch"]', '["pike"]', ["cannot hunt itself"]),
        ("0.05", "0,05", ["Line 31", "radius = 0,05", "decimal comma"]),
        ("0.05", '"0,05"', ["radius", "decimal comma"]),
        ("[0.25, 0.5]", "[0,25, 0,5]", ["Line 21", "decimal comma"]),
        ("[0.25, 0.5]", "[0,25,0,5]", ["position", "decimal comma"]),
        ("[0.25, 0.5]", "[0,25; 0,5]", ["Line 21", "decimal comma"]),
        ("[0.25, 0.5]", "[250, 0.5]", ["position", "from 0 to 1"]),
        ("[0.25, 0.5]", "[0.25, 0.5, 0.5]", ["two numbers"]),
        ('"field"', "field", ["Line 5", "quotation marks"]),
        ('"field"', '"field”', ["Line 5", "curly"]),
        ("gravity = 1.0", "gravity = nan", ["gravity", "from -3 to 3"]),
        ("gravity = 1.0", "gravity = 1\nGravity = 2", ["twice"]),
        ("gravity = 1.0", "boids = 200001", ["boids", "200000"]),
        ("version = 1", "version = 2\nnovelty = 1", ["newer"]),
        ("version = 1", "dimensions = 4", ["2 or 3"]),
    ],
)
def test_a_mistake_is_named_with_its_file_and_its_cure(written, clean, typed, mentions):
    with pytest.raises(game.InputError) as refusal:
        scenarios.load(written(POND.replace(clean, typed)))
    assert all(each in str(refusal.value) for each in ["pond.toml", *mentions]), refusal.value


def test_a_decimal_comma_is_not_read_as_a_third_coordinate(written):
    with pytest.raises(game.InputError, match="decimal comma"):
        scenarios.load(written("dimensions = 3\n[[obstacles]]\nposition = [0,1, 0.5]"))


@pytest.mark.parametrize(
    ("content", "mention"),
    [
        (b"", "empty"),
        (POND[:22], "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ('[project]\nname = "other"', "Unknown key 'project'"),
        (b"#\n" * tables.MAX_TOML_BYTES, "too large"),
        ("a." * 5000 + "a = 1", "longer than"),
        ("a = " + "[\n" * 5000, "nested"),
        ("".join(f"[species.s{k}]\n" for k in range(9)), "1 to 8 species"),
        ("[[obstacles]]\nposition = [0, 0]\n" * 257, "256"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_files_that_are_no_scenario_or_too_large_are_refused(written, content, mention):
    with pytest.raises(game.InputError, match=mention):
        scenarios.load(written(content))


_ODD_VALUES = [
    "nan",
    "-inf",
    "1e400",
    "-1",
    "0",
    "1",
    "9" * 400,
    "true",
    '""',
    '"\\u0000"',
    "[]",
    "[[1]]",
    "{}",
    "[1, 1]",
]
_ODD_VALUES += ["{a = 1}", "1979-05-27", '"all"', '["all"]', "[nan, 0]", "0.001", "40", "[-2, 3]"]
_LINES = POND.splitlines()
_line = st.integers(0, len(_LINES) - 1)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(
    values=st.dictionaries(_line, st.sampled_from(_ODD_VALUES), max_size=2),
    moves=st.lists(st.tuples(_line, _line), max_size=1),
    noise=st.lists(st.tuples(st.integers(0, len(POND)), st.binary(max_size=3)), max_size=1),
)
def test_a_mutated_scenario_gives_a_world_or_an_input_error(written, values, moves, noise):
    lines = [
        re.sub("=.*", lambda _, k=k: f"= {values[k]}", line) if k in values else line for k, line in enumerate(_LINES)
    ]
    for source, target in moves:
        lines.insert(target, lines.pop(source))
    content = "\n".join(lines).encode()
    for place, others in noise:
        content = content[:place] + others + content[place + 1 :]
    with contextlib.suppress(game.InputError):
        world = game.create(written(content))
        world.step(2)
        assert np.isfinite(world.boids.position).all()


@pytest.mark.parametrize("name", scenarios.built_in())
def test_an_exported_built_in_starts_the_same_world(written, name):
    world = game.create(name, seed=3)
    again = game.create(written(scenario_export.text(world.simulation)), seed=3)
    assert (again.size, again.counts()) == (world.size, world.counts())
    assert again.simulation.state.species == world.simulation.state.species
    assert np.allclose(again.boids.position, world.boids.position, atol=1e-4)


def test_an_export_holds_what_the_player_built(written):
    world = game.create("empty")
    world.set("blue.agility", 0.5)
    world.add_emitter("fountain", (0.2, 0.9), rate=7)
    world.simulation.do(Place(Wall.between((1.4, 0.2), (1.7, 0.3))))
    world.simulation.do(Spawn("green", (0.3, 0.5), 25, 0.02, np.pi / 2))
    again = game.create(written(scenario_export.text(world.simulation)))
    assert (again.counts(), again.get("blue.agility")) == ({"red": 0, "blue": 0, "green": 25}, 0.5)
    assert np.allclose(again.boids.position, (0.2, 0.5), atol=0.021)
    assert np.allclose(again.boids.heading, np.pi / 2, atol=1e-3)
    (wall,), (fountain,) = again.simulation.state.obstacles, again.simulation.state.emitters
    assert np.allclose(
        [wall.position, wall.half, fountain.position], [(0.05, 0.25), (0.15, 0.05), (0.3, 0.9)], atol=1e-5
    )
    assert (fountain.kind, fountain.rate) == ("fountain", 7)


def test_the_obstacles_of_a_grown_world_do_not_grow_again_in_its_export(written):
    world = game.create("arena", boids=2400)
    again = game.create(written(scenario_export.text(world.simulation)))
    assert (again.size, again.simulation.state.obstacles) == (world.size, world.simulation.state.obstacles)
