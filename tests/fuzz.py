"""Damages saves, scenarios, levels and pasted text at random. For a long run: `python -m tests.fuzz INPUTS [SEED]`.

Each input must open, play and be drawn, or be refused with an `InputError` of one line. The long run also
holds each to a cap on time and on memory.
"""

import collections
import contextlib
import random
import re
import struct
import sys
import tempfile
import time
import warnings
import zlib
from pathlib import Path

import pygame

import game
from game.compute import accelerator
from game.render.view import Highlights
from game.render.views import view_for
from game.scenes.arcade.markers import markers_for
from game.sim.editing.commands import Shift
from game.sim.undo import UndoList
from game.storage import worlds
from game.storage.assets import asset
from game.storage.flock import container, saves
from game.storage.notices import FileNotice
from game.storage.toml import challenges, scenario_export, scenarios
from tests.api.test_building import built

MOST_SECONDS = 20  # for one input
MOST_MEGABYTES = 700  # for the whole process
MOST_BOIDS_PLAYED = 3000  # a valid world with more boids is opened, but not played
TOKEN = re.compile(rb'-?\d+\.?\d*(?:e-?\d+)?|"[^"\n]*"|true|false|null|\[[^\[\]\n]*\]')
RECORD = re.compile(rb'\[\{"is".*')
NUMBER = re.compile(rb"(?<=[ :,\[])-?\d+\.?\d*(?=[,\]}\n])")
NUMBERS = b"0 0 1 1 2 3 7 -1 0.0 0.001 0.5 0.999999999 1.0 39 1000 200000 1073741823 1e-300"
ODD = b'0 1 -1 2 3 0.5 1e9 -1e9 1e308 1e-320 nan inf 99999999999999999999 true null [] [[]] {} "" "x" "all" [0,0,0] [1]'


def damaged(content, chance):
    """`content` with one random change: a value is replaced, a line is moved or dropped, or some bytes are spoiled."""
    tokens = list(TOKEN.finditer(content))
    lines = content.split(b"\n")
    kind = chance.random()
    at = chance.randrange(len(content))
    records = [each.span() for each in RECORD.finditer(content)] or [(0, len(content))]
    numbers = [each for span in records for each in NUMBER.finditer(content, *span)]
    if chance.random() < 0.6 and numbers:  # these get past the parser, to the checks behind it
        number = chance.choice(numbers)
        return content[: number.start()] + chance.choice(NUMBERS.split()) + content[number.end() :]
    if kind < 0.75 and tokens:
        token = chance.choice(tokens)
        other = chance.choice(ODD.split()) if kind < 0.45 else chance.choice(tokens)[0]
        return content[: token.start()] + other + content[token.end() :]
    if kind < 0.92:
        line = lines.pop(chance.randrange(len(lines)))
        for _ in range(chance.choice([0, 1, 2])):
            lines.insert(chance.randrange(len(lines) + 1), line)
        return b"\n".join(lines) or b"\n"
    return content[:at] + chance.choice([b"\n", chance.randbytes(3) + content[at + 3 :]])


def samples(folder):
    """Valid contents for each kind of input. Together they use every kind of record and table."""
    world = built()
    edits = UndoList(world.simulation)
    edits.do(Shift((1, 2), (0.01, 0.0)))
    edits.undo()
    world.set("mutation", 0.1)
    world.add_layer("grass", fill=0.5, growth=0.3, diffusion=0.001, decay=0.1, nutrition=0.2)
    world.paint("grass", (0.2, 0.2))
    uses = {"seeks": {"grass": 0.5}, "eats": {"grass": 9}, "lays": {"grass": 1}, "becomes_on": {"grass": "blue"}}
    world.set_species("red", hunger=0.2, speed_mutation=0.1, becomes="green", becomes_rate=0.5, **uses)
    relay = world.add_part("relay", (0.3, 0.1), mode="toggle", delay=0.5, needs="any")
    for kind in ("clock", "sensor", "button"):
        world.wire(world.add_part(kind, (0.2, 0.1)), relay)
    world.wire(relay, world.add_emitter("water", (0.2, 0.85), supply=30), invert=True)
    world.step(8)
    world.save(folder / "sound.flock")
    streams = [zlib.decompress((folder / "sound.flock").read_bytes()[20:])]
    texts = [scenario_export.text(world.simulation).encode()]
    files = [scenarios.locate(name).read_bytes() for name in scenarios.built_in()]
    levels = [path.read_bytes() for path in sorted(asset("challenges").rglob("*.toml"))]
    return {"save": streams, "scenario": texts * len(files) + files, "level": levels, "paste": texts + levels[:2]}


def read(kind, content, path):
    if kind == "save":
        path.write_bytes(struct.pack("<8sIQ", container.MAGIC, 1, len(content)) + zlib.compress(content, 1))
        return saves.load(path).simulation
    if kind == "paste":
        text = content.decode(errors="replace")
        level = "[goal]" in text
        return challenges.from_text(text).begin() if level else worlds.start(scenarios.from_text(text))
    path.write_bytes(content)
    return challenges.load(path).begin() if kind == "level" else game.create(path).simulation


def play(simulation):
    if len(simulation.state.boids) <= MOST_BOIDS_PLAYED:
        simulation.step(2)
        markers = markers_for(simulation) if simulation.state.referee else []
        view_for(simulation).draw(
            pygame.Surface((160, 100), depth=32), simulation.state, 1.0, Highlights(markers=tuple(markers))
        )
        simulation.seek(simulation.timeline.start)
        simulation.seek(min(simulation.timeline.end, simulation.timeline.start + 30))
        scenario_export.text(simulation.restarted())


def fuzz(inputs, seed, folder, watch=contextlib.nullcontext):
    """Return how many of each kind were opened and refused."""
    chance = random.Random(seed)
    sound = samples(folder)
    outcomes = collections.Counter()
    for number in range(inputs):
        kind = list(sound)[number % len(sound)]
        content = chance.choice(sound[kind])
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            content = damaged(content, chance)
        try:
            with watch(), warnings.catch_warnings(action="error"):
                warnings.simplefilter("ignore", FileNotice)  # a damaged byte often makes a file Windows-1252
                play(read(kind, content, folder / "input"))
            outcomes[kind, "opened"] += 1
        except game.InputError as error:
            assert 0 < len(str(error)) < 1500 and "\n" not in str(error), error
            outcomes[kind, "refused"] += 1
        except Exception as error:
            error.add_note(f"Input {number} of seed {seed}, a {kind}")
            raise
    return outcomes


if __name__ == "__main__":
    from benchmarks.scaling import peak_megabytes  # this needs Unix

    times = []

    @contextlib.contextmanager
    def capped():
        start = time.process_time()
        try:
            yield
        finally:
            times.append(time.process_time() - start)
            assert times[-1] < MOST_SECONDS and peak_megabytes() < MOST_MEGABYTES, (times[-1], peak_megabytes())
            if len(times) % 500 == 0:
                print(f"{len(times):,} inputs: {max(times):.1f} s at most, and {peak_megabytes():.0f} MB", flush=True)

    accelerator.prepare()
    with tempfile.TemporaryDirectory() as scratch:
        counts = fuzz(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0, Path(scratch), capped)
    print(dict(sorted(counts.items())))
