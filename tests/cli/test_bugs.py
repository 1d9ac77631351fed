"""The `bugs` command and the files that it writes."""

import json
import math
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from game.pursuit.run import Pursuit

MAIN = Path(__file__).parents[2] / "main.py"
PENTAGON = ("--sides", 10, "--bugs", 5, "--step", 10)


def bugs(*arguments):
    return subprocess.run([sys.executable, MAIN, "bugs", *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The folder that one run wrote its three files to, and what it printed."""
    folder = tmp_path_factory.mktemp("bugs")
    files = [part for kind in ("png", "svg", "csv") for part in (f"--{kind}", folder / f"run.{kind}")]
    result = bugs(*PENTAGON, "--json", "--set", "palette=paper", *files)
    assert (result.returncode, result.stderr) == (0, "")
    return folder, json.loads(result.stdout)


@pytest.fixture(scope="module")
def paths():
    chase = Pursuit(10, 5, 10)
    chase.run()
    return chase.paths


def test_json_holds_the_figures(exported, paths):
    _, figures = exported
    assert (figures["steps"], figures["path_length"]) == (64, 640)
    assert figures["theory_length"] == pytest.approx(360 / math.sin(math.pi / 5))
    assert figures["gap"] == pytest.approx(math.dist(*paths[-1, :2]))


def test_csv_holds_every_position_exactly(exported, paths):
    table = np.genfromtxt(exported[0] / "run.csv", delimiter=",", names=True)
    assert table[["step", "bug"]].tolist() == [(step, bug) for step in range(65) for bug in range(5)]
    assert np.array_equal(np.column_stack([table["x"], table["y"]]), paths.reshape(-1, 2))


def test_png_has_strong_ink_along_every_path(exported, paths):
    pixels = np.asarray(Image.open(exported[0] / "run.png"))
    columns, rows = (2 * paths[:55].reshape(-1, 2)).astype(int).T
    assert pixels.shape == (1600, 1600, 3)
    assert pixels[0, 0].min() > 240
    assert pixels[rows, columns].min(axis=1).max() < 100


def test_svg_has_one_unbroken_path_for_each_bug(exported, paths):
    elements = ElementTree.parse(exported[0] / "run.svg").findall(".//{http://www.w3.org/2000/svg}path")
    lines = [each.get("d") for each in elements if each.get("d").count("M") == 1]
    lines = [np.array(re.findall(r"[\d.]+", line), float).reshape(-1, 2) / 2 for line in lines]
    for path in paths.swapaxes(0, 1):
        assert any(line.shape == path.shape and np.allclose(line, path, atol=0.01) for line in lines)


def test_sides_alone_put_a_bug_on_every_corner():
    assert re.search(r"^steps +512$", bugs("--sides", 4, "--step", 1).stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--sides", 12, "--bugs", 5, "--step", 3), "2, 3, 4, 6, 12"),
        (("--step", "nan"), "from 1 to 10"),
        (("--set", "pallete=paper"), "palette"),
        (("--set", "paper"), "NAME=VALUE"),
        (("--csv", MAIN / "run.csv"), "Cannot write"),
    ],
)
def test_bad_input_exits_2_with_a_message(arguments, message):
    result = bugs(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
