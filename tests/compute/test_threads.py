"""The threads that share kernels."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import game
from game.compute import accelerator, threads


@pytest.fixture(autouse=True)
def two_threads(needs_numba):
    accelerator.switch_to("numba", count=2)


def test_a_helper_takes_part_and_its_failure_is_raised_here():
    both = threading.Barrier(2, timeout=60)

    def work():
        both.wait()
        if threading.current_thread() is not threading.main_thread():
            raise IndexError("in the helper")

    with pytest.raises(IndexError, match="in the helper"):
        threads.share(work, 2)
    threads.share(both.wait, 2)


def test_finishing_an_errand_does_what_a_stalled_helper_has_not():
    begun, released, done = threading.Event(), threading.Event(), set()

    def work(part):
        if threading.current_thread() is not threading.main_thread():
            begun.set()
            released.wait(60)
        done.add(part)

    finish = threads.begin(work, 5, threads=2)
    assert begun.wait(60)
    finish()
    assert done == set(range(5))
    released.set()


def test_looking_ahead_changes_nothing_even_if_a_command_follows():
    plain, eager = (game.create("arena", boids=4000) for _ in range(2))
    for tick in range(12):
        eager.simulation.look_ahead()
        for world in (plain, eager):
            if tick % 3 == 0:
                world.set("sensing_range", 0.05 + tick / 200)
            world.step()
    assert eager.state_hash() == plain.state_hash()


def test_worlds_in_several_threads_at_once_keep_their_hashes():
    def run(seed):
        world = game.create("arena", seed, boids=4000)
        world.step(10)
        return world.state_hash()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(run, range(3))) == list(map(run, range(3)))
