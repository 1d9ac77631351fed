"""Keeping and forgetting a kind of emitter changes only that kind's lines in the player's file."""

import pytest

from game.sim.entities import Emitter
from game.storage.toml.kinds import KeptKinds
from tests.editing.tools.test_options import keep_as, with_emitter
from tests.sandbox import play  # noqa: F401

COMMENTED = """# My emitters
version = 1

# for the pond
[kinds.mist]
rate = 5.0  # gentle

# for the party
[kinds.Jet]  # loud
rate = 90.0
"""


@pytest.fixture
def file(home):
    home.mkdir(exist_ok=True)
    return home / "emitters.toml"


def test_comments_outlast_keeping_and_forgetting_in_the_window(play, file):  # noqa: F811
    file.write_text(COMMENTED)
    game = with_emitter(play)
    keep_as(game, "Spray")
    assert file.read_text().startswith(COMMENTED) and list(KeptKinds().kinds) == ["mist", "jet", "spray"]
    game.click("Forget kind")
    game.click("Forget")
    assert file.read_text().strip() == COMMENTED.strip()


def test_replacing_or_forgetting_a_kind_leaves_the_comments_round_it(file):
    file.write_text(COMMENTED)
    KeptKinds().keep("mist", Emitter((0, 0), rate=6.0))
    assert file.read_text() == COMMENTED.replace("5.0", "6.0")
    KeptKinds().forget("mist")
    assert file.read_text() == COMMENTED.replace("[kinds.mist]\nrate = 5.0  # gentle\n", "")


@pytest.mark.parametrize(
    "content",
    [
        b"[KINDS.Mist]\r\nKind = 'fire'\r\nRATE = 5",
        "# caf\u00e9\n[kinds.mist]\nrate\u00a0= 5\n".encode("utf-16"),
        b"[kinds]\nmist = { rate = 5 }\n",
        b"[kinds]\nmist.rate = 5\nmist.size = 0.01\n",
        b"kinds = { mist = { rate = 5 } }\n",
        b"kinds.mist.rate = 5\nkinds.mist.size = 0.01\n",
    ],
)
def test_any_way_of_writing_the_file_can_be_edited(file, content):
    file.write_bytes(content)
    for name, rate in (("mist", 6.0), ("jet", 7.0)):
        KeptKinds().keep(name, Emitter((0, 0), rate=rate))
    assert KeptKinds().kinds == {"mist": Emitter((0, 0), "mist", rate=6.0), "jet": Emitter((0, 0), "jet", rate=7.0)}
    KeptKinds().forget("mist")
    assert list(KeptKinds().kinds) == ["jet"]
    KeptKinds().forget("jet")
    assert (KeptKinds().kinds, KeptKinds().problem) == ({}, "")
