"""The command that hands out the examples, and a sweep over chosen seeds."""

import csv

import pytest

from game.cli import main
from tests.commands import ROOT, flockyard


def test_the_examples_are_copied_and_an_edited_one_is_kept(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["examples"]) == 0
    copy = tmp_path / "flockyard-examples" / "zones.py"
    assert copy.read_bytes() == (ROOT / "docs/examples/zones.py").read_bytes()
    copy.write_text("mine")
    assert main(["examples"]) == 0
    assert copy.read_text() == "mine" and "zones.py is there already" in capsys.readouterr().out
    assert main(["examples", str(copy)]) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("given", "seeds"), [("7,3", ["7", "3"]), ("7,", ["7"]), ("2", ["0", "1"])])
def test_a_sweep_takes_a_count_of_seeds_or_a_list(given, seeds, tmp_path, monkeypatch):
    monkeypatch.setenv("FLOCKYARD_BACKEND", "numpy")  # a worker starts sooner
    table = tmp_path / "rows.csv"
    assert flockyard("sweep", "blank", "--seeds", given, "--ticks", 1, "--workers", 1, "--csv", table).returncode == 0
    assert [row["seed"] for row in csv.DictReader(table.read_text().splitlines())] == seeds
