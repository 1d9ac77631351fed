"""What the living presets and Surprise me must show: `python -m benchmarks.ecosystems [NAME ...]`.

With no name it measures everything, in about 15 minutes. `thumbnails` remakes the gallery's shipped pictures.

The results of `wolves` and `evolution` are in docs/models.md. The wolves' swing is measured after the first minute.

- `scaling`: at ten times its size, a tick of the wolves' world takes about 4 times the processor time.
- `patterns`: `spirals` follows Reichenbach, Mobilia and Frey, "Mobility promotes and jeopardizes biodiversity in
  rock-paper-scissors games" (Nature, 2007).
- `surprises`: all 20 have two species or more alive and moving after 30 s.
"""

import sys
import time

import numpy as np
import pygame

import game
from game.compute import accelerator
from game.render.view import Display
from game.render.views import view_for
from game.scenes.common.cards.card import THUMBNAIL
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Simulation
from game.sim.surprise import surprise
from game.storage.assets import asset
from game.storage.toml import scenarios

SEEDS = 20
THUMBNAIL_TICKS = {
    "spirals": 700,
    "cells": 700,
    "bands": 1500,
    "machine": 700,
    "waterworks": 600,
    "ants": 2400,
    "slime": 1200,
    "epidemic": 1200,
}


def wolves() -> None:
    """The lag is the delay at which the wolves' numbers best match the sheep's."""
    passed = 0
    for seed in range(SEEDS):
        world, counts = game.create("wolves", seed), []
        for _ in range(300):
            world.step(TICKS_PER_SECOND)
            counts.append(list(world.counts().values()))
        sheep, wolf = np.array(counts[60:]).T
        if not all(counts[-1]):
            print(f"wolves, seed {seed}: died out", flush=True)
            continue
        lag = max(range(-20, 21), key=lambda by: np.corrcoef(sheep[20:-20], np.roll(wolf, -by)[20:-20])[0, 1])
        swing = wolf.max() / wolf.min()
        passed += swing >= 2 and lag > 0
        print(f"wolves, seed {seed}: they swing by {swing:.1f}x, {lag} s behind the sheep", flush=True)
    print(f"wolves: {passed} of {SEEDS} seeds live for 300 s, swing and lag")


def scaling() -> None:
    """The two worlds take turns, so that a busy machine slows both alike."""
    usual = scenarios.load("wolves").settings.boids
    worlds, spent = [game.create("wolves", 1, boids=usual * times) for times in (1, 10)], [0.0, 0.0]
    for _ in range(20):
        for k, world in enumerate(worlds):
            start = time.process_time()
            world.step(30)
            spent[k] += time.process_time() - start
    print(f"wolves at ten times its size: {spent[1] / spent[0]:.1f}x the processor time")


def evolution() -> None:
    for seed in range(2):
        gains = []
        for settings in ({}, {"catch_radius": 0}):
            world = game.create("evolution", seed, **settings)
            before = world.boids.gene("evade")[world.simulation.state.boids.species == 0].mean()
            world.step(180 * TICKS_PER_SECOND)
            gains.append(world.boids.gene("evade")[world.simulation.state.boids.species == 0].mean() - before)
        print(f"evolution, seed {seed}: evade gains {gains[0]:.2f}, and {gains[1]:.2f} with no catching", flush=True)


def patterns() -> None:
    """The spirals themselves are judged by eye, and frame rates by `flockyard bench`."""
    world = game.create("bands", 1)
    world.step(1500)
    strips = np.histogram(world.simulation.state.boids.position[:, 0], 40, (0, world.size[0]))[0]
    print(f"bands at 25 s: the fullest of 40 strips has {strips.max() / strips.min():.1f}x the boids of the emptiest")
    for name in ("spirals", "cells"):
        world = game.create(name, 1)
        world.step(30 * TICKS_PER_SECOND)
        print(f"{name} at 30 s: {world.counts()}, at a mean speed of {world.boids.speed.mean():.2f}", flush=True)


def surprises() -> None:
    """A species counts if it has ten boids or more, at a mean speed of 0.02 or more."""
    lively = 0
    for seed in range(SEEDS):
        simulation = Simulation(surprise(scenarios.load("empty"), seed), seed)
        simulation.step(30 * TICKS_PER_SECOND)
        boids = simulation.state.boids
        speeds = [boids.speed[boids.species == k] for k in range(len(simulation.state.species))]
        lively += sum(len(each) >= 10 and each.mean() >= 0.02 for each in speeds) >= 2
    print(f"surprises: {lively} of {SEEDS} have two species alive and moving after 30 s")


def thumbnails() -> None:
    pygame.font.init()
    asset("thumbnails").mkdir(exist_ok=True)
    for name, ticks in THUMBNAIL_TICKS.items():
        simulation, picture = Simulation(scenarios.load(name), 1), pygame.Surface(THUMBNAIL, depth=32)
        simulation.step(ticks)
        view = view_for(simulation)
        view.display = Display(seam=False, flashes=False)
        view.draw(picture, view.simulation.state)
        pygame.image.save(picture, asset("thumbnails", f"{name}.jpg"))


if __name__ == "__main__":
    measures = {each.__name__: each for each in (wolves, scaling, evolution, patterns, surprises)}
    accelerator.prepare()
    for name in sys.argv[1:] or measures:
        (measures | {"thumbnails": thumbnails})[name]()
