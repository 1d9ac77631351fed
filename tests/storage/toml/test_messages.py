"""What the game writes still opens after a chat or an e-mail has handled it."""

import dataclasses
import re
import textwrap
import tomllib

import pytest

import game
from game.sim.entities import Emitter, Gate, Obstacle
from game.storage.toml import challenges, clipping, level_export, scenario_export, scenarios

TITLE = "> The “big” one, Bob’s"
ABOUT = ('> It\'s "fine" \\ # Flockyard text ends ``` [copied]  ' * 8)[:399] + '"'


def quoted(text, prefix="> "):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


def curled(text, opening="“", closing="”"):
    return re.sub(r'(?<=[\s\[.])"', opening, text).replace('"', closing).replace("'", "’")


def letter(text):
    return f'[EXTERNAL]\nHi Sam,\n\nHere\'s the "world":\n{text}\nBye!\n-- \nAl <al@example.org>\n[image: logo]\n'


WAYS = {
    "greeting and signature": letter,
    "words on the marks' lines": lambda text: f"try this: {text.strip()} have fun",
    "fence": lambda text: f"```\n{text}```",
    "fence with a language": lambda text: letter(f"```toml\n{text}```"),
    "fence on the same line": lambda text: f"```{text.strip()}```",
    "quoted": quoted,
    "quoted thrice": lambda text: quoted(text, ">>> "),
    "reply to a reply": lambda text: "Yes!\n\nAl wrote:\n" + quoted(letter(quoted(letter(text)))),
    "quoted fence": lambda text: quoted(f"```\n{text}```\n"),
    "curly quotes": curled,
    "German quotes": lambda text: curled(text, "„", "“"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "indented": lambda text: quoted(text, "    "),
    "spaces collapsed": lambda text: re.sub(" +", " ", text).replace("\n ", "\n"),
    "spaces at line ends": lambda text: text.replace("\n", "  \n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "empty lines dropped": lambda text: re.sub("\n+", "\n", text),
    "marks shown as headings": lambda text: re.sub("(?m)^# (?=Flockyard)", "", text),
    "wrapped at 72": lambda text: wrapped(text, 72),
    "quoted and wrapped at 76": lambda text: wrapped(quoted(text), 76),
    "all at once": lambda text: wrapped(quoted(quoted(letter(curled(text)))), 72).replace("\n", "\r\n"),
}
each_way = pytest.mark.parametrize("mangled", WAYS.values(), ids=WAYS)


@pytest.fixture(scope="module")
def world():
    world = game.create("machine")
    world.set_species("red", name="big  “red”", attraction={"blue": -0.5})
    world.add_boids("blue", [(k / 31, k / 37) for k in range(30)])
    simulation = world.simulation
    simulation.scenario = dataclasses.replace(simulation.scenario, title=TITLE, about=ABOUT, hint="x" * 400)
    return world


@pytest.fixture(scope="module")
def exported(world):
    return scenario_export.text(world.simulation)


def test_an_export_is_plain_toml_on_short_lines_and_keeps_its_words(exported):
    assert max(map(len, exported.splitlines())) <= 72
    assert tomllib.loads(exported)["about"] == ABOUT
    again = scenarios.from_text(exported)
    assert (again.title, again.about, again.hint) == (TITLE, ABOUT, "x" * 400)


@each_way
def test_a_world_survives_in_a_paste_and_in_a_file(world, exported, mangled, tmp_path):
    path = tmp_path / "message.txt"
    path.write_bytes(mangled(exported).encode())
    for again in (scenarios.from_text(mangled(exported)), scenarios.load(path)):
        assert (again.title, again.about) == (TITLE, ABOUT)
        assert again.start(again.seed).counts() == world.counts()
        assert scenario_export.scenario_text(again) in exported


@each_way
def test_a_level_survives_with_its_solution(mangled):
    level = challenges.built_in()[0]
    text = level_export.text(level)
    again = challenges.from_text(mangled(text))
    assert max(map(len, text.splitlines())) <= 72
    assert level.solution
    assert (again.solution, again.hints, again.goal) == (level.solution, level.hints, level.goal)


@each_way
def test_copied_things_survive(mangled):
    things = [Obstacle((0.0, 0.0)), Emitter((0.5, 0.25), "my  kind"), Gate((0.25, 0.5), passes=("red",))]
    text = mangled(clipping.to_text(things))
    assert clipping.is_clipping(text)
    assert clipping.from_text(text) == things


@pytest.mark.parametrize(
    "way", ["fence", "fence with a language", "fence on the same line", "quoted thrice", "quoted fence", "curly quotes"]
)
def test_text_with_no_marks_is_cleaned_too(way):
    text = 'title = "Pond"\nabout = """Deep\n> wide"""\n\n[species.pike]\nhunts = []\n'
    again = scenarios.from_text(WAYS[way](text))
    assert (again.title, again.about, again.species[0].name) == ("Pond", "Deep > wide", "pike")


def test_text_typed_by_hand_keeps_its_quotes_and_fences():
    again = scenarios.from_text('title = "The “big” one’s"\nabout = """\n> a\n```\nb\n```\n"""')
    assert (again.title, again.about) == ("The “big” one’s", "> a ``` b ```")


def test_text_that_is_cut_after_any_line_says_so(exported):
    lines = exported.splitlines()
    for count in range(1, len(lines)):
        with pytest.raises(game.InputError, match="cut short"):
            scenarios.from_text("\n".join(lines[:count]))


@pytest.mark.parametrize(
    ("spoiled", "mention"),
    [
        (lambda text: text[text.index("[world]") :], "cut short: its first line"),
        (lambda text: quoted(text) + text, "more than once"),
        (lambda text: text.replace("\n", " "), "lost its line breaks"),
        (lambda text: text + "[[obstacles]\nposition = [0, 0]", "not valid TOML"),
        (lambda text: text + "[wrold]\nwind = 1", "Unknown key 'wrold'"),
        (lambda text: "Hi,\nSam\n" + text.replace("version = 1", "version 1"), "Line 5,"),
    ],
)
def test_text_that_cannot_be_mended_is_refused_with_the_cause(exported, spoiled, mention):
    with pytest.raises(game.InputError, match=mention):
        scenarios.from_text(spoiled(exported))


def test_tables_added_after_the_end_mark_are_read(exported):
    again = scenarios.from_text(exported + "\n[species.hawk]\n\n[[obstacles]]\nposition = [0.1, 0.2]\n")
    assert again.species[-1].name == "hawk"
    assert Obstacle((0.1, 0.2)) in again.entities
