"""Run a scenario for every combination of some settings and seeds, on all cores, and write a row for each run."""

import argparse
import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from game import preflight
from game.api.experiments import MAX_RUNS, ResultRow, Trial, experiment_on, plan, run_trials
from game.cli.options import WHAT, add_output, add_set, progress, seed, values_of, whole_number
from game.cli.outputs import Outputs
from game.cli.rules import add_rule_argument, explaining_failures, rule_files
from game.cli.terminal import uninterrupted
from game.compute import accelerator
from game.sim.base.errors import InputError
from game.storage import spreadsheet, video
from game.storage.atomic import WriteError
from game.storage.toml import scenarios
from game.storage.worlds import MAX_TICKS

MAX_WORKERS = 61  # the most that Windows allows
SAVE_EVERY = 1.0  # seconds between writes of the rows that have finished


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", metavar="WHAT", help=f"{WHAT} Of a save, its build is run afresh.")
    text = "A setting and the values to try. May be repeated; the first is the chart's x axis."
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=V1,V2,...", help=text)
    text = "Run each combination with the seeds 0 to N - 1. With commas, these very seeds: 3,7 or 7, alone. Default: 1."
    parser.add_argument("--seeds", type=_seeds, default=1, metavar="N", help=text)
    text = "The length of each run, in ticks of 1/60 s. Default: 600."
    parser.add_argument("--ticks", type=whole_number(0, MAX_TICKS), default=600, metavar="N", help=text)
    add_set(parser)
    add_rule_argument(parser)
    add_output(parser, "--csv", "Write a row for each run. If stopped, it gets the finished ones.", required=True)
    add_output(parser, "--png", "Write a chart of the means over the seeds.")
    text = "How many processes to use. Default: one for each core."
    parser.add_argument("--workers", type=whole_number(1, MAX_WORKERS), metavar="N", help=text)


def _seeds(text: str) -> int | list[int]:
    if "," in text:
        return [seed(each) for each in text.removesuffix(",").split(",")]
    return whole_number(1, MAX_RUNS)(text)


@explaining_failures()
def run(arguments: argparse.Namespace) -> None:
    """Run the sweep. The finished rows are written even if it is stopped or fails."""
    files = rule_files(arguments)
    inputs = [scenarios.locate(arguments.what), *(each.path for each in files)]
    outputs = Outputs([arguments.csv, arguments.png], inputs)
    preflight.check(window=bool(arguments.png))
    vary = {name: values.split(",") for name, values in values_of(arguments.vary, "--vary").items()}
    if len(vary) < len(arguments.vary):
        raise InputError("A setting is given to --vary twice. List all its values in one, as in wander=0.5,1,2.")
    experiment = experiment_on(arguments.what, values_of(arguments.set), [each.read() for each in files])
    trials = plan(experiment, vary, arguments.seeds, arguments.ticks)
    finished: dict[int, ResultRow] = {}
    try:
        with _saving_meanwhile(arguments.csv, finished):
            _run_all(trials, arguments.workers or _cores(), finished)
    finally:
        with uninterrupted(), outputs:
            if rows := _in_order(finished):
                what = f"{len(rows):,} of {len(trials):,} runs"
                outputs.write(arguments.csv, lambda path: spreadsheet.write(path, rows), what)
            if arguments.png and len(rows) == len(trials):
                from game.render.sweep_chart import SIZE, sweep_chart  # only the chart needs pygame

                # The chart needs a full grid, so it takes the values as they were asked for, before any limit.
                asked = [row | trial.values for row, trial in zip(rows, trials, strict=True)]
                chart = sweep_chart(experiment.scenario, [*vary], asked)
                outputs.write(arguments.png, lambda path: video.write_png(path, chart, SIZE))


def _in_order(finished: dict[int, ResultRow]) -> list[ResultRow]:
    return [finished[place] for place in sorted(finished)]


@contextlib.contextmanager
def _saving_meanwhile(path: Path, finished: dict[int, ResultRow]) -> Iterator[None]:
    """During the block, a thread writes the file again whenever more rows have finished.

    A sweep can end with no chance to write anything, as when its console is closed on Windows.
    """
    block_is_over = threading.Event()

    def save_new_rows() -> None:
        saved = 0
        while not block_is_over.wait(SAVE_EVERY):
            if len(finished) > saved:
                rows = _in_order(finished.copy())
                try:
                    spreadsheet.write(path, rows)
                except WriteError as failure:
                    if failure.kept:
                        with contextlib.suppress(OSError):
                            failure.kept.unlink()
                    return  # the write at the end of the sweep reports the problem, and rescues all the rows
                saved = len(rows)

    saver = threading.Thread(target=save_new_rows, daemon=True)
    with _terminal_signals_blocked():
        saver.start()
    try:
        yield
    finally:
        with uninterrupted():
            block_is_over.set()
            saver.join()


def _run_all(trials: Sequence[Trial], workers: int, finished: dict[int, ResultRow]) -> None:
    try:
        with _pool(min(workers, len(trials))) as submit, progress(len(trials), "run", always=True) as bar:
            run_trials(trials, submit, finished, after_each=bar.update)
    except BrokenProcessPool as error:
        raise InputError("A worker was stopped, perhaps for lack of memory. Try fewer with --workers.") from error


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


@contextlib.contextmanager
def _pool(workers: int) -> Iterator[Callable[[Trial], Future[ResultRow]]]:
    """Yield a function that gives a trial to the worker processes. If the block fails, the workers are killed.

    The waiting runs then fail by themselves. Cancelling them as well makes some Pythons print a traceback.
    """

    def submit(trial: Trial) -> Future[ResultRow]:
        with _terminal_signals_blocked():
            return pool.submit(_work, trial)

    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with _terminal_signals_blocked():
        pool = ProcessPoolExecutor(workers, context, _start_worker)
    with pool:
        try:
            yield submit
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


@contextlib.contextmanager
def _terminal_signals_blocked() -> Iterator[None]:
    """Block the signals for Ctrl+C and a closed terminal. Workers that start meanwhile inherit the block."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    accelerator.prepare_on_demand(count=1)  # each core has a worker already


def _work(trial: Trial) -> ResultRow:
    with explaining_failures():
        return trial.run()


def _end_with_parent() -> None:
    """End this worker when its parent ends. A parent that is killed cannot do so, and the worker would wait forever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
