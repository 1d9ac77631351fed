"""Replacing files: permissions, files that another program holds, and temporary files left by a killed program."""

import errno
import os
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.storage import atomic, temporary_files
from tests.commands import ROOT

WRITER = """
import pathlib, sys
from game.storage import atomic
with atomic.replacing(pathlib.Path(sys.argv[1])) as temporary:
    temporary.write_text("theirs")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "pond.txt").write_text("old")
    return path


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def half_way_through(path):
    """Another program, which finishes writing the file when its input is closed."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    child = subprocess.Popen([sys.executable, "-c", WRITER, path], cwd=ROOT, **pipes)
    assert child.stdout.readline()
    return child


def hold(monkeypatch, times):
    """Make replacing fail so many times, as it does on Windows while another program has the file open."""
    replace, refusals = Path.replace, iter(range(times))

    def held(temporary, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(temporary, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(atomic, "RETRY_WAITS", (0, 0, 0))


@pytest.mark.skipif(sys.platform == "win32", reason="on Windows a file takes its permissions from its folder")
@pytest.mark.parametrize("mode", [0o600, 0o666, 0o444, 0o750])
def test_a_replaced_file_keeps_its_permissions_and_its_temporary_file_is_no_more_public(path, mode):
    path.chmod(mode)
    with atomic.replacing(path) as temporary:
        temporary.write_text("new")
        assert not temporary.stat().st_mode & 0o077 & ~mode
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_a_new_file_gets_the_usual_permissions(path):
    atomic.write(path.with_name("new.txt"), "new")
    assert path.with_name("new.txt").stat().st_mode == path.stat().st_mode


def test_a_link_keeps_pointing_at_its_file(path, link):
    atomic.write(alias := link(path.with_name("alias.txt"), path), "new")
    assert alias.is_symlink() and path.read_text() == "new"


def test_a_file_that_is_held_briefly_is_waited_for(path, monkeypatch):
    hold(monkeypatch, 3)
    atomic.write(path, "new")
    assert contents(path.parent) == {"pond.txt": "new"}


def test_a_file_that_stays_held_is_kept_under_a_free_name_unless_it_is_the_games_own(path, monkeypatch):
    hold(monkeypatch, 100)
    for name in ("pond-2.txt", "pond-3.txt"):
        with pytest.raises(atomic.WriteError, match=f"Access is denied.*kept as .*{name}"):
            atomic.write(path, name)
    with pytest.raises(atomic.WriteError, match=r"denied\.$"):
        atomic.write(path, "own", make_folder=True)
    assert contents(path.parent) == {"pond.txt": "old", "pond-2.txt": "pond-2.txt", "pond-3.txt": "pond-3.txt"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace a file that is open")
def test_a_file_that_is_really_open_is_kept_under_a_free_name(path):
    with path.open(), pytest.raises(atomic.WriteError, match="another program"):
        atomic.write(path, "new")
    assert contents(path.parent) == {"pond.txt": "old", "pond-2.txt": "new"}


def test_a_temporary_file_left_by_a_kill_is_cleared_away_by_the_next_writer_in_its_folder(path):
    with half_way_through(path) as child:
        child.kill()
    assert list(path.parent.glob(".draft*"))
    atomic.write(path.with_name("other.txt"), "ours")
    assert contents(path.parent) == {"pond.txt": "old", "other.txt": "ours"}


def test_a_temporary_file_in_use_is_left_alone_however_old_in_this_program_or_another(path, monkeypatch):
    monkeypatch.setattr(temporary_files, "ABANDONED_AFTER", -60)
    with half_way_through(path) as child, atomic.replacing(path.with_name("slow.txt")) as temporary:
        temporary.write_text("slow")
        atomic.write(path.with_name("quick.txt"), "quick")
        child.communicate()
    assert contents(path.parent) == {"pond.txt": "theirs", "slow.txt": "slow", "quick.txt": "quick"}


def test_the_first_releases_temporary_files_go_once_they_are_old_and_users_files_never(path):
    old, young, users = ".draft-0123456789ab.flock", ".draft-ba9876543210.flock", ".draft-of-my-essay.txt"
    for name in (old, young, users):
        path.with_name(name).touch()
    for name in (old, users):
        os.utime(path.with_name(name), (time.time() - 2 * temporary_files.ABANDONED_AFTER,) * 2)
    atomic.write(path, "new")
    assert set(contents(path.parent)) == {young, users, path.name}
