"""Files in each encoding read as they were written, or the user is told that they may not."""

import codecs
import random
import warnings

import pytest

import game
from game.storage.assets import asset
from game.storage.toml import scenarios, tables
from tests.commands import flockyard
from tests.driver import Driver

WORLD = 'title = "{}"\r\n[world]\r\nboids = 30\r\n'
WESTERN = ["Pond", "Café", "Größe", "Don’t", "½ × 2°", "£5", "é" * 9]


@pytest.fixture
def cyrillic_ansi(tmp_path):
    path = tmp_path / "flock.toml"
    path.write_bytes(WORLD.format("Стая").encode("cp1251"))
    return path


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_exactly_and_without_a_notice(tmp_path, encoding):
    for title in [*WESTERN, "Стая", "群れ", "سرب", "A → B", "🐦"]:
        (tmp_path / "a.toml").write_bytes(WORLD.format(title).encode(encoding))
        assert scenarios.load(tmp_path / "a.toml").title == title


@pytest.mark.parametrize("title", WESTERN[1:])
def test_western_ansi_is_read_exactly_and_with_a_notice(tmp_path, title):
    (tmp_path / "a.toml").write_bytes(WORLD.format(title).encode("cp1252"))
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert scenarios.load(tmp_path / "a.toml").title == title


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["", "a=1", "seed=1"])
def test_the_shortest_files_are_read(tmp_path, text, encoding):
    (tmp_path / "a.toml").write_bytes(text.encode(encoding))
    assert tables.read_text(tmp_path / "a.toml") == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("title", ["→✓≈", "∑∫√∞" * 15, "é" * 9, "£5", "½ × 2°", "Café, encoding: cp1252"])
@pytest.mark.parametrize("repeats", [0, 6])
def test_utf_8_is_read_as_utf_8_however_odd_its_text_looks(tmp_path, title, repeats):
    text = f'title="{title}"' + f"\n# {title}" * repeats
    (tmp_path / "a.toml").write_bytes(text.encode())
    assert tables.read_text(tmp_path / "a.toml") == text


def test_every_built_in_file_is_read_as_utf_8():
    paths = list(asset().rglob("*.toml"))
    assert paths
    assert [path for path in paths if tables.read_text(path) != path.read_bytes().decode()] == []


def test_a_script_is_warned_once(cyrillic_ansi):
    with warnings.catch_warnings(record=True, action="always") as caught:
        game.create(cyrillic_ansi)
        game.create(cyrillic_ansi)
    (warning,) = caught
    assert all(each in str(warning.message) for each in ("flock.toml", "Windows-1252", "Save As", "UTF-8"))


@pytest.mark.filterwarnings("always")
def test_a_command_warns_once(cyrillic_ansi):
    result = flockyard("run", cyrillic_ansi, "--ticks", 0)
    assert (result.returncode, result.stderr.count("Windows-1252")) == (0, 1)


def test_the_window_shows_one_toast(cyrillic_ansi):
    with Driver() as player, pytest.warns(UserWarning):
        player.drop(cyrillic_ansi)
        assert sum("Windows-1252" in each for each in player.toasts()) == 1
        player.ui.notes.clear()
        player.send()
        assert player.toasts() == []


@pytest.mark.filterwarnings("error")
def test_pasted_text_is_never_guessed_at():
    assert scenarios.from_text('# coding: cp1252\ntitle = "Café"').title == "Café"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "content",
    [bytes(1000), random.Random(0).randbytes(100_000), codecs.BOM_UTF16_LE + b"a\0=\0001"],
    ids=["zeros", "noise", "cut-short"],
)
def test_what_is_not_text_is_refused(tmp_path, content):
    (tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(game.InputError, match=r"a\.toml: It is not a text file"):
        scenarios.load(tmp_path / "a.toml")


def test_toml_1_1_is_read_on_every_python():
    assert scenarios.from_text('title = "\\x41"\nworld = {\n  boids = 30,\n}').title == "A"
