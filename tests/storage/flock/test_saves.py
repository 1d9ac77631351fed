"""A save gives back the same run, anywhere, or a clear refusal."""

import contextlib
import errno
import json
import os
import random
import re
import struct
import time
import warnings
import zlib
from pathlib import Path

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.base import particle_pool
from game.sim.boids import rules
from game.storage.flock import container, saves
from tests.commands import is_half_written, python
from tests.storage.runs import ACTS, TICKS_AN_ACT, Eastward, act, played

WORLDS = ("arena", "particles", "terrarium")
END = ACTS * TICKS_AN_ACT
MUTATIONS = 150

CARRY_ON = f"""
import sys, warnings, game
from tests.storage.runs import act
warnings.simplefilter("error")
for path in sys.argv[1:]:
    world = game.load(path)
    for number in range(3, {ACTS}):
        act(world, number)
    ahead = world.state_hash()
    world.seek(0)
    world.step({END})
    print(ahead, world.state_hash())
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.flock"


def unpacked(path):
    return zlib.decompress(path.read_bytes()[20:])


def repack(path, stream):
    path.write_bytes(struct.pack("<8sIQ", container.MAGIC, 1, len(stream)) + zlib.compress(stream, 1))


@pytest.mark.slow
def test_every_world_carries_on_and_replays_in_a_new_process_on_the_other_back_end(tmp_path, backend, needs_numba):
    for name in WORLDS:
        played(name, range(3)).save(tmp_path / name)
    other = next(each for each in accelerator.BACKENDS if each != backend)
    child = python("-c", CARRY_ON, *(tmp_path / name for name in WORLDS), FLOCKYARD_BACKEND=other)
    uninterrupted = [f"{played(name).state_hash()} " * 2 for name in WORLDS]
    out, err = child.communicate()
    assert out.split() == "".join(uninterrupted).split(), err


@pytest.mark.parametrize("name", WORLDS)
def test_a_save_made_after_a_seek_back_still_has_its_future(path, name):
    world = played(name)
    end = world.state_hash()
    world.seek(TICKS_AN_ACT + 5)
    world.save(path)
    loaded = game.load(path)
    assert loaded.state_hash() == world.state_hash()
    loaded.step(END - loaded.tick)
    assert loaded.state_hash() == end


def test_a_users_rule_is_saved_by_name_and_asked_for(path):
    world = played("arena", [0])
    world.add_rule(Eastward(), 0.5, ["red"])
    world.add_rule(Eastward(), -1, ["blue"])
    world.save(path)
    with pytest.raises(game.InputError, match=r"run\.flock.*Eastward.*eastward_2"):
        game.load(path, rules=[Eastward()])
    loaded = game.load(path, rules=[Eastward(), Eastward()])
    world.step(10)
    loaded.step(10)
    assert loaded.state_hash() == world.state_hash()


@pytest.mark.parametrize("declared", [True, False])
def test_under_newer_or_altered_rules_the_state_loads_and_its_past_is_said_to_be_lost(path, monkeypatch, declared):
    world = played("arena")
    world.save(path)
    if declared:
        monkeypatch.setattr(saves, "RULES_VERSION", saves.RULES_VERSION - 1)
    else:
        monkeypatch.setitem(rules.RULES, "cohesion", Eastward())
    with pytest.warns(UserWarning, match="cannot be rewound"):
        loaded = game.load(path)
    assert loaded.state_hash() == world.state_hash()
    loaded.step(5)
    loaded.seek(END)
    with pytest.raises(game.InputError, match=f"from {END} to"):
        loaded.seek(END - 1)


def test_a_save_of_version_1_still_opens_whole():
    """`version_1.flock` is `played("arena")` as the first release saved it. It must never be made again."""
    loaded, notice = saves.load(Path(__file__).with_name("version_1.flock"))
    world, expected = game.World(loaded), json.loads(Path(__file__).with_name("version_1.json").read_text())
    assert (world.tick, world.counts(), len(world.particles)) == (END, expected["counts"], expected["particles"])
    assert world.boids.position[:3].tolist() == expected["first_positions"]
    assert (world.get("agility"), len(loaded.state.entities), loaded.state.pilot.boosting) == (0.3, 4, True)
    saved = world.state_hash()
    world.seek(0)
    world.step(END)
    assert (notice, world.state_hash()) == ("", saved)


@pytest.mark.parametrize(
    ("spoil", "mention"),
    [
        (lambda good: b"", "empty"),
        (lambda good: good[:10], "cut short"),
        (lambda good: good[:-1], "cut short"),
        (lambda good: good[:-1] + bytes([good[-1] ^ 1]), "damaged"),
        (lambda good: b"PK\x03\x04" + good, "not a Flockyard save"),
        (lambda good: good[:8] + struct.pack("<I", 2) + good[12:], "newer Flockyard"),
        (lambda good: good[:12] + struct.pack("<Q", 2**40) + good[20:], "too large"),
        (lambda good: good[:12] + struct.pack("<Q", 100) + zlib.compress(bytes(10**7)), "damaged"),
    ],
)
def test_cut_foreign_newer_and_oversized_files_are_refused(path, spoil, mention):
    played("arena", [0]).save(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(game.InputError, match=rf"run\.flock.*{mention}"):
        game.load(path)


def test_a_file_over_the_limit_is_refused_unread(path):
    with path.open("wb") as file:
        file.truncate(container.MAX_BYTES + 1)
    with pytest.raises(game.InputError, match="too large"):
        game.load(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda state: state.boids.species.put(0, 3),
        lambda state: state.boids.position.put(0, -0.1),
        lambda state: state.boids.speed.put(0, np.nan),
        lambda state: state.boids.direction.fill(0),
        lambda state: state.boids.id.put(1, 0),
        lambda state: setattr(state.boids, "stamina", state.boids.stamina[1:]),
        lambda state: state.particles.live[particle_pool.STYLE].fill(2),
        lambda state: state.particles.live[particle_pool.MASS].fill(0),
        lambda state: state.sources.clear(),
        lambda state: setattr(state.pilot, "id", 10**6),
        lambda state: setattr(state, "size", (1.5, 1e9)),
        lambda state: setattr(state, "tick", 1),
    ],
)
def test_a_state_that_the_game_could_not_have_made_is_refused(path, spoil):
    world = played("arena", range(3))
    spoil(world.simulation.state)
    world.save(path)
    with pytest.raises(game.InputError, match="damaged"):
        game.load(path)


def mutated(stream, chance):
    """One change to a save's unpacked contents: any few bytes, or one value of its JSON."""
    if chance.random() < 0.3:
        place = chance.randrange(len(stream))
        return stream[:place] + chance.randbytes(4) + stream[place + chance.choice([4, 4, 4, 0, 99]) :]
    value = chance.choice(list(re.finditer(rb'(?<=[:,\[])(-?\d[\d.e-]*|"[\w<|]+"|null|true|false)(?=[,\]}])', stream)))
    others = b'-1 0 1 2 3 7 0.5 1e30 -1e30 NaN 4294967296 null true [] {} "" "Thing" "Force" "Wall" "Remove" "<f8"'
    return stream[: value.start()] + chance.choice(others.split()) + stream[value.end() :]


@pytest.mark.parametrize("name", ["arena", pytest.param("terrarium", marks=pytest.mark.slow)])
def test_a_mutated_save_gives_a_world_or_an_input_error(path, name):
    world = game.create(name, boids=8)
    for number in range(ACTS):
        act(world, number, ticks=1)
    world.save(path)
    stream, opened = unpacked(path), 0
    for seed in range(MUTATIONS):
        repack(path, mutated(stream, random.Random(seed)))
        with contextlib.suppress(game.InputError), warnings.catch_warnings():
            warnings.simplefilter("error")
            loaded, _ = saves.load(path)
            loaded.step(2)
            loaded.seek(loaded.timeline.start)
            loaded.restarted().step()
            assert np.isfinite(loaded.state.boids.position).all()
            opened += 1
    assert 0 < opened < MUTATIONS


SAVE_FOR_EVER = """
import sys, game
world = game.create("arena", boids=30_000)
while True:
    world.save(sys.argv[1])
"""


def test_being_killed_during_a_save_never_damages_the_earlier_file(path):
    earlier = played("arena", [0])
    earlier.save(path)
    with python("-c", SAVE_FOR_EVER, path) as child:
        while child.poll() is None and not is_half_written(path.parent):
            time.sleep(0.001)
        child.kill()
        assert not child.stderr.read()
    assert game.load(path).state_hash() in (earlier.state_hash(), game.create("arena", boids=30_000).state_hash())


def test_a_full_disk_leaves_the_old_file_and_the_world_as_they_were(path, monkeypatch):
    world = played("arena", [0])
    world.save(path)
    before = path.read_bytes()
    world.step()
    hash = world.state_hash()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(game.InputError, match=r"run\.flock.*No space left"):
        world.save(path)
    assert (path.read_bytes(), world.state_hash(), list(path.parent.iterdir())) == (before, hash, [path])
