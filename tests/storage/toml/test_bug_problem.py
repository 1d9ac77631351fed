"""The bug problem's saved starts and its remembered palette."""

import tomllib

import pytest

from game.pursuit.course import Course, PursuitSettings
from game.sim.base.errors import InputError
from game.storage.toml import bug_problem, scenarios

VERSION_1 = """version = 1

[bug_problem]
sides = 4
bugs = 2
step = 5
ahead = 1
start = [  # x and y of each bug, from the top left of the 800 by 800 canvas
    [100.5, 400.0],
    [800.0, 0.0],
]
"""


def test_a_start_of_version_1_is_read_and_written_back_as_it_was(tmp_path):
    (path := tmp_path / "start.toml").write_text(VERSION_1)
    settings, start = bug_problem.load_start(path)
    assert (settings, start.tolist()) == (PursuitSettings(4, 2, 5), [-299.5, 400 - 400j])
    bug_problem.save_start(path, Course(settings, start))
    lines = path.read_text().splitlines()
    assert tomllib.loads(path.read_text()) == tomllib.loads(VERSION_1)
    assert (lines[0], lines[-1]) == ("# Flockyard text begins", "# Flockyard text ends")
    assert max(map(len, lines)) <= 72


def test_a_start_on_the_corners_keeps_its_theory(tmp_path):
    bug_problem.save_start(path := tmp_path / "start.toml", Course(PursuitSettings(9, 3)))
    assert bug_problem.load_start(path) == (PursuitSettings(9, 3), None)


def test_a_start_is_told_from_other_files(tmp_path):
    (tmp_path / "start.TOML").write_text(VERSION_1)
    (tmp_path / "noise.toml").write_bytes(bytes(range(256)))
    paths = tmp_path / "start.TOML", tmp_path / "noise.toml", tmp_path / "none.toml", scenarios.locate("arena")
    assert [bug_problem.is_start(path) for path in paths] == [True, False, False, False]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "newer Flockyard"),
        ("step", "stpe", "step"),
        ("bugs = 2", "bugs = 3", "factor of the 4 sides"),
        ("800.0,", "801.0,", "from 0 to 800"),
        ("100.5", "nan", "from 0 to 800"),
        ("100.5, ", "", "2 pairs"),
        ("100.5", '"left"', "2 pairs"),
    ],
)
def test_a_bad_start_is_refused_with_its_file_and_the_cause(tmp_path, old, new, message):
    (path := tmp_path / "start.toml").write_text(VERSION_1.replace(old, new))
    with pytest.raises(InputError, match=rf"start\.toml.*{message}"):
        bug_problem.load_start(path)


@pytest.mark.parametrize(
    ("content", "palette"),
    [('version = 1\npalette = "paper"\n', "paper"), ('palette = "plaid"', None), ("palette = 3", None), ("[[", None)],
)
def test_a_remembered_palette_that_cannot_be_used_counts_as_none(home, content, palette):
    home.mkdir()
    (home / "bugs.toml").write_text(content)
    assert bug_problem.remembered_palette(["prism", "paper"]) == palette
