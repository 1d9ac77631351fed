"""The threads that share kernels."""

import multiprocessing
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import game
from game.compute import accelerator, threads


@pytest.fixture(autouse=True)
def two_threads(needs_numba):
    accelerator.switch_to("numba", count=2)


def in_pool():
    return threading.current_thread().name.startswith("kernel")


def test_every_part_is_done_once():
    done = []
    threads.share(done.append, range(1000), 4)
    assert sorted(done) == list(range(1000))


def test_each_thread_starts_on_its_own_run_and_then_takes_from_the_end_of_the_other():
    both, released, done = threading.Barrier(2, timeout=60), threading.Event(), {False: [], True: []}

    def work(part):
        done[in_pool()].append(part)
        if part in (0, 4):
            both.wait()
        if part == 4:
            released.wait(60)
        if part == 5:
            released.set()

    threads.share(work, range(8), 2)
    assert done == {False: [0, 1, 2, 3, 7, 6, 5], True: [4]}


def test_the_caller_and_the_pool_both_take_part_and_a_failure_in_the_pool_is_raised_here():
    both = threading.Barrier(2, timeout=60)

    def work(part):
        both.wait()
        if in_pool():
            raise IndexError("in the pool")

    with pytest.raises(IndexError, match="in the pool"):
        threads.share(work, range(2), 2)
    threads.share(lambda part: both.wait(), range(2), 2)


@pytest.mark.parametrize("moment", ["working", "waiting"])
def test_ctrl_c_is_raised_only_when_no_thread_is_still_at_work(moment):
    both, done, handler = threading.Barrier(2, timeout=60), [], signal.getsignal(signal.SIGINT)

    def work(part):
        both.wait()
        if in_pool():
            for _ in range(3):
                time.sleep(0.02)
                if moment == "waiting":
                    signal.raise_signal(signal.SIGINT)
            done.append(part)
        elif moment == "working":
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threads.share(work, range(2), 2)
    assert len(done) == 1 and signal.getsignal(signal.SIGINT) is handler


def test_a_job_that_has_begun_holds_up_no_split_and_is_finished_by_both():
    begun, released, done = threading.Event(), threading.Event(), []

    def work(part):
        if in_pool():
            begun.set()
            released.wait(60)
        elif part == 3:  # the last one that is left for the caller
            released.set()
        done.append(part)

    finish = threads.begin(work, range(5), threads=2)
    assert begun.wait(60)
    threads.share(done.append, range(5, 9), 2)
    assert sorted(done) == [5, 6, 7, 8]
    finish()
    assert sorted(done) == list(range(9))


def test_a_job_that_nobody_can_finish_is_called_off():
    begun, released, both, done = threading.Event(), threading.Event(), threading.Barrier(2, timeout=60), []
    finish = threads.begin(lambda part: (begun.set(), released.wait(60), done.append(part)), range(5), threads=2)
    assert begun.wait(60)
    del finish
    released.set()
    for _ in range(3):  # each time round, the pool has got to the end of its queue
        threads.share(lambda part: both.wait(), range(2), 2)
    assert len(done) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_has_a_pool_of_its_own():
    def meet():
        both = threading.Barrier(2, timeout=60)
        threads.share(lambda part: both.wait(), range(2), 2)

    meet()
    child = multiprocessing.get_context("fork").Process(target=meet)
    child.start()
    child.join()
    assert child.exitcode == 0


@pytest.mark.slow
def test_looking_ahead_changes_nothing_even_if_a_command_follows():
    plain, eager = (game.create("arena", boids=4000) for _ in range(2))
    for tick in range(12):
        eager.simulation.prefetch_neighbours()
        for world in (plain, eager):
            if tick % 3 == 0:
                world.set("sensing_range", 0.05 + tick / 200)
            world.step()
    assert eager.state_hash() == plain.state_hash()


@pytest.mark.slow
def test_worlds_in_several_threads_at_once_keep_their_hashes():
    def run(seed):
        world = game.create("arena", seed, boids=4000)
        world.step(10)
        return world.state_hash()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(run, range(3))) == list(map(run, range(3)))


def test_a_job_on_one_thread_that_is_cut_short_can_still_be_finished():
    interruptions, done = [KeyboardInterrupt], []

    def work(part):
        if interruptions:
            raise interruptions.pop()
        done.append(part)

    finish = threads.begin(work, range(1), threads=2)
    with pytest.raises(KeyboardInterrupt):
        finish()
    finish()
    assert done == [0]
