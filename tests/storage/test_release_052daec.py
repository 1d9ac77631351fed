"""What the first release stored opens whole. Neither this file nor the folder beside it is ever changed."""

import shutil
import warnings
from pathlib import Path

import pytest

import game
from game.storage.preferences import Preferences
from game.storage.trophies import Trophies

RELEASE = Path(__file__).with_name("release-052daec")
STARS = {
    **dict.fromkeys(["round-up", "sheepdog", "peacekeeper", "bank-shot", "dogfight", "slingshot", "trick-shot"], 3),
    **dict.fromkeys(["first-flight", "ring-road", "less-haste"], 2),
    **dict.fromkeys(["the-hunt", "underdog"], 0),
}
# As that release gave them: the tick of the save, and its hashes at the start, as saved, and 120 ticks later.
SAVES = {
    "five.flock": (
        90,
        "c11de98ce295f595e358020f803b74afd8834ac6ff431f6e4ff2a62424be7f25",
        "cb01a85c26a5f78a6961bc465461daf5d84a3f57143719465220a0dcd6d9fd75",
        "00c56cf48c886ed46859eb2cb519ff1161f036943919586030730ffdb4af06af",
    ),
    "home/autosave.flock": (
        364,
        "47af19b1da05f6dd3dd14ddaac61ec7fa2511ba35226dc74075bfdf4f8f31021",
        "94fb53ba53c2582eff04dce0cab65244329fdf0ed61011b359dd4df18f5469a3",
        "803f9e244e47440e2a5b0e5caba23310e283a993d11f06633fea3f748d514e77",
    ),
}
END_OF_BEST_GAME = "5b09fda50a5c02962fdd2ab845e523931cc279893cd5f7d384129d332ba33023"


@pytest.fixture(autouse=True)
def no_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # which is how `game.load` gives a notice
        yield


@pytest.fixture
def released_home(home):
    shutil.copytree(RELEASE / "home", home)
    yield
    assert not list(home.rglob("*.damaged"))


@pytest.mark.parametrize("name", SAVES)
def test_a_save_opens_rewinds_and_plays_on_as_it_did(name, backend):
    tick, start, saved, later = SAVES[name]
    world = game.load(RELEASE / name)
    assert (world.tick, world.state_hash()) == (tick, saved)
    world.seek(0)
    assert world.state_hash() == start
    world.step(tick)
    assert world.state_hash() == saved
    world.step(120)
    assert world.state_hash() == later


@pytest.mark.parametrize("name", SAVES)
def test_saved_again_it_is_still_whole(name, tmp_path):
    tick, start, _, later = SAVES[name]
    game.load(RELEASE / name).save(tmp_path / "again.flock")
    world = game.load(tmp_path / "again.flock")
    world.seek(0)
    assert world.state_hash() == start
    world.step(tick + 120)
    assert world.state_hash() == later


def test_the_stars_and_the_options_are_there(released_home):
    trophies, options = Trophies.load(), Preferences().options
    assert {name: trophies.stars_of(name) for name in STARS} == STARS
    assert (options.volume, options.mute, options.record_as) == (0.6, False, "best")


def test_the_best_score_replays_to_its_end(released_home):
    (best,) = Trophies.load().scores
    assert (best.score, best.wave, best.catches, best.seed, best.day) == (830, 5, 10, 163, "2026-12-25")
    replay = best.replayed()
    replay.step(3927)
    assert (replay.state.referee.score, replay.state.referee.is_over) == (830, True)
    assert replay.state_hash() == END_OF_BEST_GAME
