"""The chart, the inspector and the result banner in worlds with layers, hunger and changes of species."""

import json

import numpy as np
import pytest

from game.scenes.common.chart.measures import LAYERS, POPULATION, SPEED
from game.scenes.common.chart.view import Chart
from game.sim.editing.commands import AddBoids, Set
from game.sim.editing.layer_commands import RenameLayer

pytestmark = pytest.mark.slow


def test_the_chart_and_its_table_have_each_layers_mean_under_its_latest_name(play):
    game = play("meadow")
    game.run(67)
    mean = pytest.approx(game.state.cells["grass"].values.mean())
    recording = game.scene.chart.recording
    assert (recording.drawn, recording.table()[-1]["grass"]) == ([POPULATION, LAYERS], mean)
    game.given(RenameLayer("grass", "tick"))
    game.chart("Layers")
    assert recording.lines()[1][0][-1] == mean
    assert (recording.table()[-1]["tick"], recording.table()[-1]["tick.mean"]) == (67, mean)
    other = Chart(game.scene.workspace)
    other.restore(json.loads(json.dumps(game.scene.chart.memento())))
    assert (other.shown, other.recording.table()) == (LAYERS, recording.table())


def test_a_stored_chart_without_layers_opens_and_gets_them_from_the_keyframes(play):
    game = play("meadow")
    game.run(67)
    chart = Chart(game.scene.workspace)
    chart.restore({"shown": "population", "phase": False, "samples": {"population": [[7, {"sheep": 5, "wolf": 2}]]}})
    assert chart.recording.lines() == ([7], [[5], [2]])
    chart.recording.backfill()
    assert chart.recording.lines(LAYERS)[1][0][0] == 1


def test_a_world_whose_species_only_change_charts_its_populations_first(play):
    assert play("ants", boids=10).scene.chart.shown is POPULATION


def test_the_inspector_and_the_chart_show_energy_and_inherited_speed_where_they_apply(play):
    game = play("meadow", hunger=0)
    game.click(game.at_boid(0))
    assert not {"Energy", "Inherited speed"} & set(game.labels())
    game.given(Set("hunger", 0.1), Set("speed_mutation", 0.3))
    game.run(127)
    boids = game.state.boids
    row = int(np.abs(boids.pace - 1).argmax())
    game.click(game.at_boid(row))
    row = game.scene.workspace.selection.row
    assert boids.pace[row] != 1
    assert game.figure("Energy") == f"{boids.energy[row]:.0%}"
    assert game.figure("Inherited speed") == f"{boids.pace[row]:.0%}"
    assert game.scene.chart.recording.lines(SPEED)[1][0][-1] == pytest.approx(boids.pace[boids.species == 0].mean())


def meet(game, *species):
    for k, name in enumerate(species):
        game.given(AddBoids(name, np.float32([(0.5 + 0.001 * k, 0.5)]), np.float32([0])))
    game.run(1)


def test_nobody_wins_an_epidemic(play):
    game = play("epidemic", boids=0, catch_chance=1, becomes_rate=0.001)
    meet(game, "infected", "susceptible")
    assert (game.figure("Infected"), game.ui.dialog) == (2, None)
    game.given(Set("becomes_rate", 60))
    game.run(30)
    assert (game.figure("Recovered"), game.ui.dialog) == (2, None)


def test_a_hungry_hunter_does_not_win_by_eating_its_last_prey(play):
    game = play("meadow", boids=0)
    meet(game, "wolf", "sheep")
    assert game.ui.dialog.title == "Only Wolf is left"


def test_starving_is_dying_out(play):
    game = play(hunger=5)
    meet(game, "red")
    game.run(30)
    assert game.ui.dialog.title == "All have died out"
