"""Run a world with no window, then print its counts and hash. It can also be measured, saved and recorded."""

import argparse
import contextlib
import json
import sys
from collections.abc import Generator
from typing import TYPE_CHECKING

from game import preflight
from game.cli.options import add_output, add_world_arguments, progress, values_of, whole_number
from game.cli.outputs import Outputs
from game.cli.rules import add_rule_argument, explaining_failures, rule_files
from game.cli.terminal import uninterrupted
from game.compute import accelerator
from game.sim.analysis.figures import figures
from game.sim.simulation import Simulation
from game.storage import spreadsheet, video
from game.storage.flock import saves
from game.storage.toml import scenarios
from game.storage.worlds import MAX_TICKS, open_world

if TYPE_CHECKING:
    from game.app.offscreen import OffscreenRecorder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_arguments(parser)
    add_rule_argument(parser)
    text = "How many ticks of 1/60 s to run, on top of those in a save. Default: 600."
    parser.add_argument("--ticks", type=whole_number(0, MAX_TICKS), default=600, metavar="N", help=text)
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")
    add_output(parser, "--csv", "Write counts, catches, polarisation, rotation and the number of flocks over time.")
    text = "Ticks between the rows of --csv. Default: 1."
    parser.add_argument("--every", type=whole_number(1, MAX_TICKS), default=1, metavar="N", help=text)
    add_output(parser, "--save", "Write a .flock save of the finished run.")
    add_output(parser, "--png", "Write a picture of the last tick.")
    add_output(parser, "--gif", "Record the run as a GIF.")
    add_output(parser, "--mp4", "Record the run as an MP4. Needs the 'video' extra.")


@explaining_failures()
def run(arguments: argparse.Namespace) -> None:
    """Check everything that can be refused, and only then start the work."""
    paths = [getattr(arguments, kind) for kind in ("csv", "save", "png", "gif", "mp4")]
    files = rule_files(arguments)
    outputs = Outputs(paths, inputs=[scenarios.locate(arguments.what, also=["bugs"]), *(each.path for each in files)])
    video_paths = {kind: path for kind in video.FORMATS if (path := getattr(arguments, kind))}
    for kind in video_paths:
        video.check_available(kind)
    rules = [rule for each in files for rule in each.load()]
    simulation, notice = open_world(arguments.what, arguments.seed, values_of(arguments.set), rules)
    if notice:
        print(notice, file=sys.stderr)
    recorder = _recorder(simulation) if video_paths or arguments.png else None
    accelerator.prepare_on_demand()
    with outputs, contextlib.ExitStack() as videos:
        for kind, path in video_paths.items():
            assert recorder
            videos.enter_context(outputs.streaming(path))
            videos.enter_context(recorder.recording(path, kind))
        with contextlib.closing(_ticks(simulation, arguments.ticks, recorder)) as ticks:
            if arguments.csv:
                rows = (figures(simulation.state) for k in ticks if k % arguments.every == 0 or k == arguments.ticks)
                with outputs.streaming(arguments.csv):
                    spreadsheet.write(arguments.csv, rows)
            for _ in ticks:
                pass
        with uninterrupted():
            outputs.write(arguments.save, lambda path: saves.save(simulation, path))
            if recorder:
                outputs.write(arguments.png, recorder.take_picture)
            videos.close()
        _report(simulation, arguments.json)


def _recorder(simulation: Simulation) -> "OffscreenRecorder":
    preflight.check(window=True)
    from game.app.offscreen import OffscreenRecorder  # only pictures need pygame

    return OffscreenRecorder(simulation)


def _ticks(simulation: Simulation, count: int, recorder: "OffscreenRecorder | None") -> Generator[int, None, None]:
    """Run `count` ticks. Yield the number that are done, once at the start and again after each tick."""
    with progress(count, "tick", always=bool(recorder and recorder.is_recording)) as bar:
        for done in range(count + 1):
            if done:
                simulation.step()
                bar.update()
            if recorder:
                recorder.update(done, count)
            yield done


def _report(simulation: Simulation, as_json: bool) -> None:
    state = simulation.state
    hash = simulation.state_hash()
    if as_json:
        print(
            json.dumps({"tick": state.tick, "counts": state.counts(), "particles": len(state.particles), "hash": hash})
        )
    else:
        lines = [("tick", state.tick), *state.counts().items(), ("particles", len(state.particles)), ("hash", hash)]
        print("\n".join(f"{name:<10} {value}" for name, value in lines))
