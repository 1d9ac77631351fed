"""Layers and paint in scenario files."""

import pytest

import game
from game.storage import worlds
from game.storage.toml import scenarios

GRASS = "[layers.grass]\n"
DAB = "[[paint]]\nposition = [0.5, 0.5]\n"


def test_names_may_have_any_letter_case_and_an_only_layer_need_not_be_named():
    text = f"[layers.Grass]\nFill = 0.25\n{DAB}[species.all]\neats = {{ GRASS = 2 }}\n[species.sheep]\n"
    world = game.World(worlds.start(scenarios.from_text(text + 'becomes_on = { Grass = "Goat" }\n[species.goat]')))
    grass = world.layers["grass"]
    assert (grass[0, 0], grass[50, 75]) == (0.25, 1)
    sheep, goat = world.simulation.state.species
    assert sheep.eats == goat.eats == (("grass", 2),) and sheep.becomes_on == (("grass", "goat"),)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GRASS + "growht = 1", "growth"),
        (GRASS + "diffusion = 1", "diffusion.*0.02"),
        (GRASS + "decay = -1", "decay"),
        (GRASS + "fill = nan", "fill"),
        ("dimensions = 3\n" + GRASS, "only in a 2D world"),
        ("[layers.red]", "both be named 'red'"),
        ("".join(f"[layers.l{n}]\n" for n in range(5)), "at most 4 layers"),
        ("[[layers]]\nfill = 1", "layers"),
        (DAB, r"no \[layers.NAME\] table"),
        (GRASS + DAB + 'layer = "gras"', "'gras'.*grass"),
        (GRASS + "[[paint]]\nradius = 0.1", "either a position"),
        (GRASS + "[[paint]]\npath = []", "points|path"),
        (GRASS + DAB + "value = 2", "value"),
        (GRASS + "[species.sheep]\neats = { gras = 1 }", "'gras'.*grass"),
        (GRASS + "[species.sheep]\neats = { grass = -1 }", "eats"),
        (GRASS + '[species.sheep]\neats = ["grass"]', "eats"),
        (GRASS + "[species.sheep]\nseeks = { grass = 2 }", "seeks"),
        (GRASS + "[species.sheep]\nbecomes_on = { grass = 1 }", "quotation marks"),
        (GRASS + '[species.sheep]\nbecomes_on = { grass = "goat" }', "'goat'"),
        ('[species.sheep]\nbecomes = "shep"', "'shep'.*sheep"),
        ("[species.sheep]\nlays = { scent = 1 }", "no layers"),
        ('[[forces]]\nkind = "lure"\nposition = [0.5, 0.5]\nacts_on = ["rde"]', "'rde'.*red"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(text, words):
    with pytest.raises(game.InputError, match=words):
        worlds.start(scenarios.from_text(text))
