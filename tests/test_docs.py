"""The manual's examples run, and its tables say what the code declares."""

import csv
import re
import shlex

import pytest

import game
from game.arcade.budget import BUDGETS
from game.arcade.goal import GOALS
from game.scenes.sandbox.scene import SandboxScene
from game.storage.rule_files import RuleFile
from game.storage.toml import challenges, scenarios
from game.storage.toml.entities import emitter_kinds
from game.ui.input.keys import KEYS, key_lines
from tests.commands import ROOT, flockyard
from tests.sandbox import Player

PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def example(name, language):
    """All the page's blocks in that language, end to end."""
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE))


def run_example(name):
    names = {"__name__": "__main__"}
    exec(compile(example(name, "python"), name, "exec"), names)
    return names


def clockwise(world, species):
    """The mean share of their flight that goes round the middle."""
    outward = world.boids.location - [extent / 2 for extent in world.size]
    x, y = outward.T
    across, down = world.boids.direction.T
    return ((x * down - y * across) / (x * x + y * y) ** 0.5)[world.boids.species == species].mean()


def test_the_new_rule_sends_blue_round_the_middle_and_has_a_slider_in_the_window(monkeypatch):
    played = []
    monkeypatch.setattr(game, "play", played.append)
    run_example("docs/new-rule.md")
    (world,) = played
    plain = game.create("arena", seed=1)
    world.step(120)
    plain.step(120)
    assert clockwise(world, 1) > 0.7 > 0.4 > clockwise(plain, 1)
    with Player(SandboxScene(world.simulation)) as player:
        assert "Orbit" in player.labels()


@pytest.mark.slow
def test_the_tutorials_file_sweeps_and_its_memory_and_chance_rewind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")  # a worker starts sooner
    (tmp_path / "orbit.py").write_text(example("docs/new-rule.md", "python"))
    (command,) = re.findall(r"^flockyard (sweep .*)", page("docs/new-rule.md"), re.MULTILINE)
    assert flockyard(*shlex.split(command), "--workers", 1, "--set", "boids=200", "--ticks", 60).returncode == 0
    catches = [int(row["catches"]) for row in csv.DictReader((tmp_path / "shy.csv").read_text().splitlines())]
    assert catches[0] > catches[1]
    world = game.create("arena", boids=200)
    assert [world.add_rule(rule) for rule in RuleFile("orbit.py").load()] == ["orbit", "shy", "panic", "graze"]
    world.step(20)
    straight = world.state_hash()
    world.seek(5)
    world.step(15)
    assert (world.state_hash(), world.boids.table()["panic.fear"].max()) == (straight, 1)


def test_the_api_page_names_everything_public():
    owners = game, game.World, game.Boids, game.Perception
    names = [name for owner in owners for name in (*dir(owner), *game.Perception.__annotations__) if name[0] != "_"]
    names.remove("simulation")  # World marks it as internal
    assert [name for name in names if not re.search(rf"[`.]{name}\b", page("docs/api.md"))] == []


def test_the_api_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_example("docs/api.md")
    assert (names["world"].tick, len(names["world"].boids), len(names["rows"])) == (30, 900, 4)


def test_the_pursuit_example_runs():
    assert run_example("docs/bugs.md")["chase"].steps == 10


def test_the_scenario_example_opens(tmp_path):
    (tmp_path / "pond.toml").write_text(example("docs/scenarios.md", "toml"))
    assert game.create(tmp_path / "pond.toml").counts() == {"minnow": 300, "pike": 3, "snail": 40, "stuck": 0}


def test_the_export_example_writes_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (command,) = re.findall(r"^flockyard (bugs .*)", page("docs/bugs.md"), re.MULTILINE)
    assert flockyard(*shlex.split(command)).returncode == 0
    assert sorted(path.suffix for path in tmp_path.glob("whirl.*")) == [".csv", ".png", ".svg"]


def test_the_settings_page_is_made_from_the_declarations():
    assert page("docs/settings.md") == flockyard("list", "--markdown").stdout


def listed_keys(name):
    """The (key, what it does) pairs in the table under the page's heading "Keys"."""
    section = page(name).split("\n## Keys\n")[1].split("\n## ")[0]
    return re.findall(r"\| `(.*?)` \| (.*?) (?=\|)", section)


def test_the_manual_lists_every_key():
    assert sorted(listed_keys("docs/playing.md")) == sorted(key_lines(list(KEYS)))


def test_the_readme_lists_eight_of_the_keys():
    assert len(listed_keys("README.md")) == 8
    assert set(listed_keys("README.md")) <= set(key_lines(list(KEYS)))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("docs/playing.md", scenarios.built_in()),
        ("docs/scenarios.md", emitter_kinds()),
        ("docs/level-files.md", [*GOALS, *BUDGETS]),
    ],
)
def test_a_page_names_all_that_there_is(name, words):
    assert [word for word in words if f"`{word}`" not in page(name)] == []


def test_the_challenges_are_listed_in_order():
    listed = re.findall(r"^\| \d+ \| (.*?) \|", page("docs/arcade.md"), re.MULTILINE)
    assert listed == [each.scenario.title for each in challenges.built_in()]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page(name)):
        target = (ROOT / name).parent / file
        assert target.exists(), file
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in page(target).lower(), anchor
