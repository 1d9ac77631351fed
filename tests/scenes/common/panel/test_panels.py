"""The counters, the chart and every page of the side panel."""

import dataclasses

import numpy as np
import pytest
from pytest import approx

from game.render.view import Display
from game.scenes.common.chart import recording
from game.scenes.sandbox.scene import SandboxScene
from game.sim.analysis import measures
from game.sim.boids.rules import Rule
from game.sim.editing.commands import AddBoids, Place
from game.sim.editing.layer_commands import AddLayer
from game.sim.editing.species_commands import ReplaceSpecies
from game.sim.entities import Effect, Emitter
from game.sim.model.layer import Layer
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.particles import emission
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds


class HeadEast(Rule):
    def apply(self, boids, perception):
        return np.tile((1.0, 0.0), (len(boids.position), 1))


def values(game, name):
    return [getattr(each, name) for each in game.state.species]


def test_the_counters_follow_the_world(play):
    game = play("arena", boids=200)
    game.run(120)
    assert game.state.catches
    assert [game.figure(name) for name in ("Red", "Blue", "Green")] == np.bincount(game.state.boids.species).tolist()
    game.take("Emitter")
    game.click(game.at(0.2, 0.5))
    game.run(120)
    assert (game.figure("Particles"), game.figure("Emitters")) == (f"{len(game.state.particles):,}", 1)


def test_the_counter_says_when_the_pool_is_at_its_limit(play, monkeypatch):
    monkeypatch.setattr(emission, "MAX_PARTICLES", 200)
    game = play("particles")
    game.run(30)
    assert game.figure("Particles") == "At limit"
    assert "limit" in game.scene.hint()


def test_eight_species_and_particles_fit_the_smallest_window(play, tmp_path):
    names = [f"kind{k}" for k in range(8)]
    path = tmp_path / "eight.toml"
    species = "".join(f"[species.{name}]\n" for name in names)
    path.write_text(
        f'version = 1\n[world]\nboids = 1000\n{species}[[emitters]]\nkind = "fire"\nposition = [0.5, 0.5]\n'
    )
    game = play(path, size=(960, 600))
    top = [each for panel in game.ui.panels for each in panel.elements if each.rect.bottom <= game.ui.view.top]
    counters = [each for each in top if hasattr(each.control, "digits")]
    assert len(counters) == 10
    for each in counters:
        assert each.size.x >= each.control.width(game.ui.ruler, 3) - 1
        assert len(each.rect.collidelistall([other.rect for other in top])) == 1


@pytest.mark.parametrize(
    ("clicks", "owner", "elsewhere"),
    [(["Red"], Species, {"colour", "shape", "size"}), (["World"], WorldSettings, set()), (["View"], Display, set())],
    ids=["species", "world", "view"],
)
def test_every_declared_setting_has_a_control_where_all_apply(play, clicks, owner, elsewhere):
    game = play(**{"red.on_catch": "eat", "birth_rate": 0.1, "hunger": 0.1, "speed_mutation": 0.1})
    game.given(AddLayer(Layer("mud")))
    links = {"attraction": (("blue", 0.5),), "seeks": (("mud", 1),), "becomes": "blue"}
    linked = dataclasses.replace(game.state.species[0], **links)
    game.given(AddBoids("red", np.float32([(0.2, 0.2)]), np.float32([0])), ReplaceSpecies("red", linked))
    game.given(Place(Emitter((0.5, 0.5), effect=Effect.FOOD)), Place(Emitter((0.8, 0.5), liquid=True)))
    for label in clicks:
        game.click(label)
    game.unfold()
    shown = {label.removesuffix(" (at reset)") for label in game.labels()}
    for each in owner.declared().values():
        assert (each.label in shown) == (each.only_in != 3 and each.name not in elsewhere), each.name


def test_a_slider_tunes_all_species_or_one_and_each_drag_is_one_gesture(play):
    game = play("arena", boids=30)
    game.slide("Cohesion", 1)
    game.click("Blue")
    game.enter("Cohesion", "0,25")
    assert (values(game, "cohesion"), game.gestures) == ([5, 0.25, 5], 2)
    game.press("ctrl+z", "ctrl+z")
    assert game.state.species == scenarios.load("arena").species


def test_a_slider_for_all_shows_the_range_of_species_that_differ(play):
    game = play(**{"red.agility": 0.1, "blue.agility": 0.4, "green.agility": 0.2})
    assert game.find("Agility").control.shown() == "0.1–0.4"


def test_defaults_are_each_species_own_values_in_the_scenario(play):
    game = play("arena", boids=30)
    game.slide("Max speed", 1)
    game.click("Everything")
    assert values(game, "view_limits") == ["everything"] * 3
    game.click("Defaults")
    assert (game.state.species, game.gestures) == (scenarios.load("arena").species, 3)


def test_a_users_rule_has_a_weight_to_tune_and_a_line_in_the_inspector(play):
    simulation = Simulation(scenarios.load("arena").tuned({"boids": 9}))
    simulation.add_rule(HeadEast(), [2.0, 2.0, 0.0])
    game = play(SandboxScene(simulation))
    game.enter("Head east", "3")
    assert game.state.custom_weights == {"head_east": (3, 3, 3)}
    game.press("f")
    assert game.find("Head east").control.state() == 3
    game.click("Species")
    game.click("Defaults")
    assert game.state.custom_weights == {"head_east": (2, 2, 0)}


def test_world_settings_act_at_once_or_at_the_reset_which_keeps_them(play):
    game = play("arena", boids=30)
    game.click("World")
    game.click("Soft walls")
    game.enter("Boids", "90")
    assert (game.state.space.wrapping, len(game.state.boids)) == (False, 30)
    game.click("Reset")
    assert (game.state.space.wrapping, len(game.state.boids)) == (False, 90)
    game.click("Defaults")
    assert (game.state.settings.edges, game.state.settings.boids) == ("wrap", 30)


def test_a_typed_seed_starts_that_run_and_a_bad_one_changes_nothing(play):
    game = play("arena", boids=30)
    game.click("World")
    game.enter("Seed", "12345")
    expected = Simulation(scenarios.load("arena").tuned({"boids": 30}), 12345).state_hash()
    assert game.simulation.state_hash() == expected
    assert "seed 12345" in [label.strip() for label in game.labels()]
    game.enter("Seed", "r 2")  # outside a text field, these keys would reset, pause and change the tool
    assert (game.simulation.state_hash(), game.scene.playback.paused, game.scene.toolbox.tool.name) == (
        expected,
        True,
        "Select",
    )
    assert "whole number" in game.toasts()[-1]
    game.click("New seed")
    assert game.simulation.seed != 12345


def test_the_view_page_changes_the_view_and_not_the_world(play):
    game = play("arena", boids=30)
    width = game.at(0.8, 0.5).x - game.at(0.7, 0.5).x
    for label in ("View", "Trails", "Hash cells", "Flock", "Zoom in"):
        game.click(label)
    game.frames(10, seconds=0.1)
    assert game.view.display == Display(colour_by="flock", trails=False, hash_cells=True)
    assert game.at(0.8, 0.5).x - game.at(0.7, 0.5).x > 1.5 * width
    game.click("Fit")
    game.click("Defaults")
    assert game.at(0.8, 0.5).x - game.at(0.7, 0.5).x == approx(width)
    assert (game.view.display, game.commands) == (Display(), [])


def test_a_selected_boid_shows_its_numbers_and_whom_it_sees(play):
    game = play()
    for species, places in (("red", [(0.75, 0.25), (0.79, 0.25)]), ("blue", [(0.75, 0.3)]), ("green", [(0.2, 0.2)])):
        game.given(AddBoids(species, np.float32(places), np.full(len(places), np.pi / 2, np.float32)))
    game.click(game.at(0.75, 0.25))
    figures = [game.figure(name) for name in ("Position", "Heading", "Flockmates", "Prey", "Threats")]
    assert figures == ["0.500, 0.250", "90°", "1", "1", "0"]
    assert game.find("Chase").control.state() > 0
    assert game.find("Evade").control.state() == 0


def test_the_panel_returns_to_its_page_when_the_selection_goes(play):
    game = play("arena", boids=0)
    game.click("View")
    game.click(game.at(0.75, 0.5))
    assert game.ui.frame.tab == "Rock"
    game.click(game.at(0.2, 0.2))
    assert (game.ui.frame.tab, "Rock" in game.labels()) == ("View", False)


def test_following_keeps_a_boid_in_the_middle_of_the_view(play):
    game = play("arena", boids=30)
    game.press("f")
    game.run(60)
    game.frames(10, seconds=0.1)
    assert game.at_boid(game.scene.workspace.selection.row).distance_to(game.ui.view.center) < 2
    game.click("Follow")
    game.run(60)
    assert game.at_boid(game.scene.workspace.selection.row).distance_to(game.ui.view.center) > 10


def test_following_nobody_says_so(play):
    game = play()
    game.press("f")
    assert "no boids" in game.toasts()[0]


def test_a_selected_emitter_is_tuned_restored_and_removed_from_its_page(play):
    game = play("particles")
    id, fire = next((id, each) for id, each in game.state.entities.items() if getattr(each, "kind", "") == "fire")
    game.take("Select")
    game.click("Fire")
    game.unfold()
    assert {each.label for each in Emitter.declared().values()} - set(game.labels()) == {"Tilt", "Viscosity"}
    game.enter("Rate", "7")
    game.click("Streak")
    assert game.state.entities[id] == fire.changed({"rate": 7, "shape": "streak"})
    game.click("Defaults")
    assert game.state.entities[id] == emitter_kinds()["fire"].moved_to(fire.position)
    game.click("Remove")
    assert id not in game.state.entities


def test_a_held_slider_outlives_the_thing_that_it_tunes(play):
    game = play()
    game.given(Place(Emitter((0.5, 0.5))))
    game.click(game.at(0.5, 0.5))
    x, y = game.find("Rate").rect.midbottom
    game.down((x, y - 9))
    game.press("delete")
    game.move((x + 40, y - 9))
    game.up((x + 40, y - 9))
    assert (game.state.entities, game.toasts()) == ({}, [])


@pytest.mark.parametrize(
    ("label", "read"),
    [
        ("Population", lambda state: list(state.counts().values())),
        ("Polarisation", lambda state: [measures.polarisation(state)]),
        ("Rotation", lambda state: [measures.rotation(state)]),
        ("Flocks", lambda state: [measures.flock_count(state)]),
    ],
)
def test_the_chart_shows_the_whole_past_of_a_measure_chosen_late(play, label, read):
    game = play("arena", boids=100)
    game.run(150)
    game.chart(label)
    game.run(30)
    ticks, lines = game.scene.chart.recording.lines()
    assert (ticks[0] < 15, ticks[-1] > 165, max(np.diff(ticks)) < 45) == (True, True, True)
    replay = Simulation(game.simulation.scenario, 1)
    for tick, *figures in zip(ticks, *lines, strict=True):
        replay.step(tick - replay.tick)
        assert figures == read(replay.state)


def test_the_chart_of_catches_is_their_rate(play):
    game = play("arena", boids=300)
    game.chart("Catches")
    game.run(127 - 60)
    before = game.state.catches
    game.run(60)
    assert game.scene.chart.recording.lines()[1][0][-1] == game.state.catches - before > 0


def test_the_chart_follows_a_rewind_and_forgets_a_future_that_is_replaced(play):
    game = play("arena", boids=30)
    game.run(120)
    game.slide("Timeline", 0.25)
    assert game.scene.chart.recording.lines()[0][-1] <= game.state.tick < 40
    game.take("Spawn")
    game.click(game.at(0.2, 0.2))
    fork = game.state.tick
    game.simulation.step(100)  # unseen by the chart, which must not fill the gap with what it had before
    ticks, lines = game.scene.chart.recording.lines()
    assert max(ticks) <= fork
    assert set(np.sum(lines, axis=0)) == {30}


def test_the_chart_keeps_a_bounded_number_of_samples(play, monkeypatch):
    monkeypatch.setattr(recording, "MOST_SAMPLES", 8)
    game = play()
    game.run(2000)
    ticks, _ = game.scene.chart.recording.lines()
    assert 4 <= len(ticks) <= 9
    assert (ticks[0] < 500, ticks[-1] > 1500) == (True, True)


def test_the_hint_says_when_births_have_stopped(play):
    game = play("arena", boids=30)
    assert "births" not in game.scene.hint()
    game.state.full_at = game.state.tick
    assert "births have stopped" in game.scene.hint()
