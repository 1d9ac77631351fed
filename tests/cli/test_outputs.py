"""No output may be an input, and finished work is never thrown away."""

import errno
import os
import shutil
import sys
from pathlib import Path

import pytest

import game
from game.cli import sweep
from game.storage import atomic, spreadsheet, video
from tests.commands import assert_refused, flockyard

POND = "[world]\nboids = 9\n"
WRITERS = [("run", "--csv", "--save", "--png", "--gif", "--mp4"), ("sweep", "--csv", "--png")]
SHORT = {
    "run": ["run", "pond.toml", "--ticks", 3],
    "sweep": ["sweep", "pond.toml", "--ticks", 3, "--seeds", 2, "--workers", 1],
    "bugs": ["bugs", "--sides", 3, "--step", 10],
}


@pytest.fixture(autouse=True)
def pond(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")  # a sweep's workers start sooner
    monkeypatch.setattr(atomic, "RETRY_WAITS", (0, 0))
    (tmp_path / "pond.toml").write_text(POND)
    return tmp_path / "pond.toml"


def assert_no_command_replaces(path, called):
    before = path.read_bytes()
    for command, *options in WRITERS:
        for option in options:
            assert_refused(flockyard(command, path, "--csv", "other.csv", option, called), "input", path.name)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["pond.toml", "./pond.toml", "deep/../pond.toml", "~/pond.toml"])
def test_a_scenario_is_not_replaced_by_any_spelling_of_its_path(pond, monkeypatch, name):
    os.mkdir("deep")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(pond.parent))
    assert_no_command_replaces(pond, name)


def test_nor_through_a_symbolic_link_on_either_side_or_to_its_folder(pond, link):
    alias = link(pond.with_name("alias.toml"), pond)
    assert_no_command_replaces(pond, alias)
    assert_no_command_replaces(alias, pond)
    assert_no_command_replaces(pond, link(pond.with_name("folder"), pond.parent) / pond.name)


def test_nor_through_a_hard_link(pond):
    os.link(pond, "twin.toml")
    assert_no_command_replaces(pond, "twin.toml")


def test_nor_is_a_save(tmp_path):
    game.create("empty").save("pond.flock")
    assert_no_command_replaces(tmp_path / "pond.flock", "pond.flock")


def test_nor_a_built_in_scenario(pond, monkeypatch):
    monkeypatch.setattr("game.storage.toml.scenarios.asset", lambda folder, *name: pond.parent.joinpath(*name))
    assert_refused(flockyard("run", "Pond", "--csv", pond), "input")


def test_letter_case_counts_as_it_does_in_the_folder(pond):
    two_outputs = flockyard(*SHORT["run"], "--csv", "out", "--save", "OUT")
    if os.path.exists("POND.TOML"):
        assert_refused(two_outputs, "two outputs")
        assert_no_command_replaces(pond, "POND.TOML")
    else:
        assert (two_outputs.returncode, sorted(os.listdir())) == (0, ["OUT", "out", "pond.toml"])


def test_two_outputs_are_not_one_file_by_a_link(tmp_path, link):
    link(tmp_path / "alias", tmp_path / "out")
    assert_refused(flockyard(*SHORT["bugs"], "--csv", "out", "--svg", "alias"), "two outputs")


@pytest.mark.parametrize(
    ("command", "kinds"), [("run", "csv save png gif"), ("sweep", "csv png"), ("bugs", "csv svg png")]
)
def test_every_output_that_is_held_by_another_program_is_kept_under_another_name(monkeypatch, command, kinds):
    def held(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    words = [*SHORT[command], *(f"--{kind}=out.{kind}" for kind in kinds.split())]
    usual = flockyard(*words)
    monkeypatch.setattr(Path, "replace", held)
    result = flockyard(*words)
    assert (usual.returncode, result.returncode, result.stdout) == (0, 2, usual.stdout)
    for kind in kinds.split():
        assert f"out-2.{kind}" in result.stderr.splitlines()[-1]
        assert Path(f"out-2.{kind}").read_bytes() == Path(f"out.{kind}").read_bytes()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace a file that is open")
def test_a_file_that_is_open_is_refused_before_the_work_starts():
    with open("s.csv", "w"):
        assert_refused(flockyard("sweep", "arena", "--ticks", 10**8, "--csv", "s.csv"), "s.csv", "another program")


def test_rows_whose_folder_has_gone_are_kept_among_the_users_documents(home, monkeypatch):
    os.mkdir("stick")
    run_all = sweep._run_all
    monkeypatch.setattr(sweep, "_run_all", lambda *arguments: (run_all(*arguments), shutil.rmtree("stick")))
    result = flockyard(*SHORT["sweep"], "--csv", "stick/s.csv", "--png", "chart.png")
    assert result.returncode == 2 and "kept as" in result.stderr and os.path.exists("chart.png")
    assert len((home / "Flockyard" / "s.csv").read_text().splitlines()) == 3


def test_a_run_outlives_a_table_and_a_video_that_fail_on_the_way(monkeypatch):
    def full(cell):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(spreadsheet, "_escaped", full)
    monkeypatch.setattr(video, "_gif_command", lambda *_: [sys.executable, "-c", "exit('The encoder broke')"])
    result = flockyard("run", "pond.toml", "--ticks", 9, "--csv", "a.csv", "--gif", "a.gif", "--save", "a.flock")
    assert result.returncode == 2 and "No space" in result.stderr and "encoder broke" in result.stderr
    assert (game.load("a.flock").tick, sorted(os.listdir())) == (9, ["a.flock", "pond.toml"])
