"""The player's folders."""

import platformdirs

from game.storage.home import documents


def test_the_documents_folder_is_made_on_demand_under_a_moved_home(home):
    assert documents() == home / "Flockyard" and documents().is_dir()


def test_otherwise_it_is_among_the_players_documents(tmp_path, monkeypatch):
    monkeypatch.delenv("FLOCKYARD_HOME")
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Dokumente")
    assert documents() == tmp_path / "Dokumente" / "Flockyard" and documents().is_dir()


def test_where_it_cannot_be_made_the_folder_above_is_given(home):
    home.mkdir()
    (home / "Flockyard").write_text("in the way")
    assert documents() == home
