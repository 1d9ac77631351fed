"""The options of the Emitter and Spawn tools, which follow the kinds that are kept and the species of the world."""

import dataclasses

import pytest

from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies
from game.sim.entities import Emitter
from game.sim.model.species import Species
from game.storage.home import home
from game.storage.toml.entities import emitter_kinds
from game.storage.toml.kinds import KeptKinds


def options(game):
    return [each.label for each in game.ui.frame.layout.tool_options]


def with_emitter(play):
    game = play()
    game.take("Emitter")
    game.click(game.at(0.5, 0.5))
    return game


def keep_as(game, name):
    game.click("Keep for later")
    game.type(name)
    game.press("enter")


def test_a_tuned_emitter_is_kept_for_the_next_game_until_it_is_forgotten(play):
    game = with_emitter(play)
    game.enter("Rate", "77")
    keep_as(game, ' Mr "Spray" ')
    (kept,) = game.state.emitters
    assert (kept.kind, kept.rate, game.ui.dialog) == ('mr "spray"', 77, None)
    game = play()
    game.take("Emitter")
    game.pick("1/2")
    game.click(game.at(0.5, 0.5))
    assert (options(game), game.state.emitters) == (['Mr "spray"', "2/2"], (kept,))
    game.click("Forget kind")
    game.click("Forget")
    assert (options(game), KeptKinds().kinds) == ([name.capitalize() for name in emitter_kinds()], {})
    assert game.state.emitters == (kept,)


@pytest.mark.parametrize(("name", "cause"), [("Fire", "built-in"), (" ", "1 to 24"), ("x" * 25, "1 to 24")])
def test_a_bad_name_is_refused_and_the_card_stays(play, name, cause):
    game = with_emitter(play)
    keep_as(game, name)
    assert cause in game.toasts()[-1]
    assert (game.ui.dialog.title, KeptKinds().kinds) == ("Keep for later", {})


def test_a_kept_kind_is_replaced_only_after_a_question(play):
    KeptKinds().keep("mine", Emitter((0, 0), rate=5.0))
    game = with_emitter(play)
    keep_as(game, "Mine")
    assert KeptKinds().kinds["mine"].rate == 5
    game.click("Replace")
    assert KeptKinds().kinds["mine"] == dataclasses.replace(emitter_kinds()["fountain"], kind="mine")


def test_two_games_keep_each_others_kinds():
    first, second = KeptKinds(), KeptKinds()
    first.keep("one", Emitter((0, 0)))
    second.keep("two", Emitter((0, 0)))
    assert list(KeptKinds().kinds) == ["one", "two"]


@pytest.mark.parametrize(("content", "cause"), [("version = 2\n", "newer"), ("[kinds.a]\nrate = -1\n", "rate")])
def test_a_file_that_cannot_be_read_is_named_and_left_alone(play, content, cause):
    home().mkdir(parents=True, exist_ok=True)
    (path := home() / "emitters.toml").write_text(content)
    game = with_emitter(play)
    keep_as(game, "mine")
    assert cause in game.toasts()[-1]
    assert path.read_text() == content


def test_a_scenarios_many_kinds_come_a_few_at_a_time(play, tmp_path):
    path = tmp_path / "kinds.toml"
    path.write_text("[world]\nboids = 0\n" + "".join(f"[kinds.k{n}]\nrate = {n}\n" for n in range(12)))
    game = play(path, size=(960, 600))
    game.take("Emitter")
    for page in ("1/4", "2/4"):
        game.pick(page)
    assert options(game) == ["K5", "K6", "K7", "K8", "K9", "3/4"]
    game.pick("K7")
    game.click(game.at(0.5, 0.3))
    assert game.state.emitters[0].rate == 7


def test_spawn_follows_its_species_as_others_come_and_go(play):
    game = play(size=(960, 600))
    game.take("Spawn")
    game.pick("Green")
    game.given(RemoveSpecies("red"))
    game.given(ReplaceSpecies("green", Species("lime")), *(AddSpecies(Species(f"new{n}")) for n in range(6)))
    assert options(game) == ["Blue", "Lime", *(f"New{n}" for n in range(6)), "×25"]
    game.pick("×25")
    game.click(game.at(0.5, 0.3))
    game.pick("New5")
    game.given(RemoveSpecies("new5"))
    game.click(game.at(0.9, 0.3))
    assert {name: count for name, count in game.state.counts().items() if count} == {"lime": 100, "new4": 100}
