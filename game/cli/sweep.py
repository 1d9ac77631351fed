"""Run a scenario for every combination of some settings and seeds, on all cores, and write a row for each run."""

import argparse
import contextlib
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import ParamSpec, TypeVar

from game import preflight
from game.api.experiments import MAX_RUNS, Trial, plan, results
from game.cli.options import add_output, add_set, progress, values_of, whole_number
from game.compute import accelerator
from game.sim.base.errors import InputError
from game.sim.base.settings import Value
from game.storage import spreadsheet, video
from game.storage.paths import check_writable, shown
from game.storage.toml import scenarios
from game.storage.worlds import MAX_TICKS

MAX_WORKERS = 61  # the most that Windows allows

P = ParamSpec("P")
R = TypeVar("R")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", metavar="WHAT", help="A built-in name (see 'flockyard list') or a scenario file.")
    text = "A setting and the values to try. May be repeated; the first is the chart's x axis."
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=V1,V2,...", help=text)
    text = "Run each combination with the seeds 0 to N - 1. Default: 1."
    parser.add_argument("--seeds", type=whole_number(1, MAX_RUNS), default=1, metavar="N", help=text)
    text = "The length of each run, in ticks of 1/60 s. Default: 600."
    parser.add_argument("--ticks", type=whole_number(0, MAX_TICKS), default=600, metavar="N", help=text)
    add_set(parser)
    add_output(parser, "--csv", "Write a row for each run. On Ctrl+C it gets the finished ones.", required=True)
    add_output(parser, "--png", "Write a chart of the means over the seeds.")
    text = "How many processes to use. Default: one for each core."
    parser.add_argument("--workers", type=whole_number(1, MAX_WORKERS), metavar="N", help=text)


def run(arguments: argparse.Namespace) -> None:
    """Whatever stops the sweep, the rows that were finished are written."""
    check_writable(arguments.csv, arguments.png)
    preflight.check(window=bool(arguments.png))
    vary = {name: values.split(",") for name, values in values_of(arguments.vary, "--vary").items()}
    if len(vary) < len(arguments.vary):
        raise InputError("A setting is given to --vary twice. List all its values in one, as in wander=0.5,1,2.")
    scenario = scenarios.load(arguments.what).tuned(values_of(arguments.set))
    trials = plan(scenario, vary, arguments.seeds, arguments.ticks)
    accelerator.prepare()  # fills the cache once, for all the workers
    finished: dict[int, dict[str, Value]] = {}
    try:
        _run_all(trials, arguments.workers or _cores(), finished)
    finally:
        rows = [finished[place] for place in sorted(finished)]
        if rows:
            spreadsheet.write(arguments.csv, rows)
            print(f"Wrote {len(rows):,} of {len(trials):,} runs to {shown(arguments.csv)}", file=sys.stderr)
    if arguments.png:
        from game.render.sweep_chart import SIZE, sweep_chart  # only the chart needs pygame

        video.write_png(arguments.png, sweep_chart(scenario, [*vary], rows), SIZE)
        print(f"Wrote {shown(arguments.png)}", file=sys.stderr)


def _run_all(trials: Sequence[Trial], workers: int, finished: dict[int, dict[str, Value]]) -> None:
    try:
        with _pool(min(workers, len(trials))) as pool, progress(len(trials), "run", always=True) as bar:
            for place, row in results(trials, pool):
                finished[place] = row
                bar.update()
    except BrokenProcessPool as error:
        raise InputError("A worker was stopped, perhaps for lack of memory. Try fewer with --workers.") from error


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        """Workers start here. They inherit a blocked Ctrl+C, so that an early one prints no traceback of theirs."""
        if sys.platform == "win32":
            return super().submit(work, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(work, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextlib.contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    """Workers that leave Ctrl+C to this process, which then ends them without waiting for their runs."""
    others = set(multiprocessing.active_children())
    with _Pool(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    accelerator.prepare()
    accelerator.switch_to(accelerator.backend(), count=1)  # each core has a worker already
