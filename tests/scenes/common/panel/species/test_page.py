"""The panel offers what applies, and follows species, users' rules and life as they change."""

import json

import numpy as np
import pytest

import game as api
from game.render import text
from game.scenes.common import counters
from game.scenes.common.chart.view import Chart
from game.scenes.sandbox.scene import SandboxScene
from game.sim.boids import life
from game.sim.editing.commands import AddBoids, RemoveBoids, Set
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.ui import Button


class Zones(api.Rule):
    reach = api.setting(0.05, 0.0, 0.2, "How far it looks.")
    heat = api.memory()

    def apply(self, boids, perception):
        self.heat = boids.position[:, 0]
        return 0 * boids.position


class Plain(api.Rule):
    wary = api.setting(False)

    def apply(self, boids, perception):
        return 0 * boids.position


def offered(game, *labels):
    return [label in game.labels() for label in labels]


@pytest.mark.slow
def test_hunting_and_attraction_are_offered_only_where_there_is_some(play):
    game = play("vicsek", boids=20)
    game.unfold()
    assert not any(offered(game, "Chase", "Evade", "Eat", "Attraction", "Catches", "Mutation", "Mean cohesion"))
    game.click("World")
    assert not any(offered(game, "Catch radius", "Gravity"))
    own = game.state.species[0].name.capitalize()
    for label in ("Species", "Edit species", "Add species"):
        game.click(label)
    new = game.state.species[-1].name.capitalize()
    for label in (f"{new} hunts {own}", "Attraction", f"{own} to {own}", "Done"):
        game.click(label)
    assert offered(game, "Chase", "Evade", "Attraction") == [True, False, False]
    game.click(own)
    assert offered(game, "Chase", "Evade", "Attraction") == [False, True, True]


@pytest.mark.slow
def test_one_drag_turns_births_on_and_brings_the_settings_that_go_with_them(play):
    game = play("arena", boids=30)
    game.slide("Birth rate", 1)
    assert ([each.birth_rate for each in game.state.species], game.gestures) == ([5, 5, 5], 1)
    assert game.find("Capacity of a flock").control.shown() == "No limit"
    game.slide("Mutation", 0.5)
    assert "Mean evade" in game.charts()


@pytest.mark.slow
def test_defaults_follow_a_species_through_renaming_removal_and_undo(play):
    game = play("arena", boids=30)
    first = [each.agility for each in game.state.species]
    assert len(set(first)) > 1
    for label in ("Edit species", "Add species", "Red", "Remove", "Green"):
        game.click(label)
    game.enter("Name", "moss")
    game.click("Done")
    game.click("All")
    game.enter("Agility", "1")
    game.click("Defaults")
    assert [each.agility for each in game.state.species] == [*first[1:], first[0]]
    game.press(*["ctrl+z"] * 5)
    game.enter("Agility", "1")
    game.click("Defaults")
    assert [each.agility for each in game.state.species] == first


@pytest.mark.slow
def test_defaults_after_a_surprise_are_its_own(play):
    game = play()
    game.click("Surprise me")
    species, settings = game.state.species, game.state.settings
    game.enter("Agility", "1")
    for label in ("Defaults", "World", "Defaults"):
        game.click(label)
    assert (game.state.species, game.state.settings) == (species, settings)


@pytest.mark.slow
def test_a_rules_sliders_and_colours_come_and_go_with_its_code(play):
    simulation = Simulation(scenarios.load("arena").tuned({"boids": 9}))
    game = play(SandboxScene(simulation))
    simulation.add_rule(Zones(), [1, 1, 1])
    game.run(2)
    game.click("Blue")
    game.enter("Zones: reach", "0.1")
    assert game.state.rule_settings["zones.reach"].value == 0.1
    game.click("Defaults")
    assert game.state.rule_settings["zones.reach"].value == 0.05
    game.click("View")
    game.click("Zones: heat")
    assert game.view.display.colour_by == "memory.zones.heat"
    game.click(game.find("Species", nth=1).rect.center)  # the tab, and not the way of colouring
    x, y = game.find("Zones: reach").rect.midbottom
    game.down((x, y - 9))
    simulation.replace_rule("zones", Plain())
    game.move((x + 20, y - 9))
    game.up((x + 20, y - 9))
    game.click("Zones: wary")
    assert (game.state.rule_settings["zones.wary"].value, offered(game, "Zones: reach")) == (1, [False])


@pytest.mark.parametrize(
    ("values", "expected"), [({}, [True, False]), ({"edges": "field", "birth_rate": 1}, [False, True])]
)
def test_the_view_offers_a_seam_and_ages_only_where_there_are_any(play, values, expected):
    game = play(**values)
    game.click("View")
    assert offered(game, "Seam", "Age") == expected


@pytest.mark.slow
def test_the_chart_keeps_each_line_with_its_species(play):
    game = play("arena", boids=60, catch_radius=0, **{"green.death_rate": 1})
    game.run(60)
    red, _, green = game.scene.chart.recording.lines()[1]
    for label in ("Edit species", "Blue", "Remove", "Green"):
        game.click(label)
    game.enter("Name", "moss")
    game.click("Add species")
    assert game.scene.chart.recording.lines()[1] == [red, green, [0] * len(red)]
    assert green != red


@pytest.mark.slow
def test_the_chart_of_a_trait_is_each_species_mean(play):
    game = play("arena", boids=60, birth_rate=1, mutation=0.5)
    game.chart("Mean evade")
    game.run(67)
    boids = game.state.boids
    weights = game.state.weights("evade")
    means = [weights[boids.species == k].mean() for k in range(3)]
    assert [line[-1] for line in game.scene.chart.recording.lines()[1]] == pytest.approx(means)
    assert game.scene.chart.recording.table()[-1]["blue.mean_evade"] == pytest.approx(means[1])


def test_the_chart_comes_back_from_its_memento_and_its_table_is_the_run(play):
    game = play("arena", boids=90)
    game.run(67)
    game.chart("Phase plot")
    chart = game.scene.chart
    other = Chart(game.scene.workspace)
    other.restore(json.loads(json.dumps(chart.memento(), allow_nan=False)))
    assert (other.shows_phase_plot, other.recording.lines(), other.recording.table()) == (
        True,
        chart.recording.lines(),
        chart.recording.table(),
    )
    assert chart.recording.table()[-1].items() >= ({"tick": 67, "seconds": 1.117} | game.state.counts()).items()
    assert len({tuple(row) for row in chart.recording.table()}) == 1


@pytest.mark.parametrize(
    "junk",
    [None, [], {"shown": [], "samples": 3}, {"samples": {"population": 1, "catches": [[0, {}]]}}]
    + [
        {"samples": {"population": [entry]}}
        for entry in (
            1,
            [0],
            [9, {"red": 1}],
            [0, []],
            [0, {"red": "a"}],
            [0, {"red": float("nan")}],
            [0, {"red": 10**400}],
        )
    ],
)
def test_junk_for_a_memento_is_ignored(junk):
    chart = SandboxScene(Simulation(scenarios.load("empty"))).chart
    before = chart.memento()
    chart.restore(junk)
    assert chart.memento() == before


def test_a_counter_says_when_births_stop(play, monkeypatch):
    monkeypatch.setattr(life, "MAX_BOIDS", 40)
    game = play("arena", boids=30, catch_radius=0, **{"blue.birth_rate": 5})
    assert game.figure("Blue") == 10
    game.run(60)
    assert (game.figure("Red"), game.figure("Blue")) == (10, "At limit")


def test_counters_keep_their_room_when_a_population_falls(play):
    game = play("arena", boids=1000)
    game.given(RemoveBoids(game.state.boids.id[:500]))
    assert counters.digits_of(game.scene.workspace) == 4


@pytest.mark.parametrize(("death_rate", "title"), [(0, "Red wins"), (0.01, "Only Red is left")])
@pytest.mark.slow
def test_a_hunter_that_has_eaten_all_wins_unless_it_will_starve(play, death_rate, title):
    game = play(on_catch="eat", death_rate=death_rate)
    for species, x in (("red", 0.5), ("blue", 0.501)):
        game.given(AddBoids(species, np.float32([(x, 0.5)]), np.float32([0])))
    game.run(1)
    assert game.ui.dialog.title == title
    game.given(Set("death_rate", 5))
    game.run(150)
    assert game.ui.dialog.title == "All have died out"


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 720), (960, 600)])
def test_a_long_name_is_whole_on_its_button(play, size):
    game = play("epidemic", size, boids=30)
    for chosen in ("All", "Susceptible", "Edit species"):
        game.click(chosen)
        buttons = [each for panel in game.ui.panels for each in panel.elements if isinstance(each.control, Button)]
        shown = [widget.text for each in buttons for widget in each.widgets.values()]
        assert "Susceptible" in shown


def test_a_span_of_tiny_values_is_in_plain_decimals(play):
    game = play("arena", boids=30)
    game.given(Set("cohesion", 0.5), Set("red.cohesion", 0.00005))
    assert game.find("Cohesion").control.shown() == "0.00005–0.5"


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["meadow", "ants", "slime", "epidemic"])
def test_no_text_of_a_preset_is_cut_short_in_a_small_window(play, preset, monkeypatch):
    shorten = text.shorten
    shown = set()
    monkeypatch.setattr(text, "shorten", lambda *args: shown.add(words := shorten(*args)) or words)
    game = play(preset, (960, 600), boids=30)
    for label in ("Edit species", "Attraction", "Becomes", "View"):
        game.click(label)
    assert "COLOUR BY" in shown
    assert [words for words in shown if words.endswith("…")] == []
