"""Writes rows as CSV, and escapes text so that a spreadsheet never runs a user's name as a formula."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryFile

from game.storage import atomic

Cell = bool | int | float | str | None  # None is an empty cell
CsvRow = Mapping[str, Cell]


def write(path: Path, rows: Iterable[CsvRow], byte_order_mark: bool = False) -> None:
    """Write a CSV file with a column for each key that any row has. A row that lacks a key has an empty cell there.

    Some spreadsheets misread accented letters unless the file starts with a `byte_order_mark`.
    """
    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    # The header is known only after the last row, and there may be too many rows to keep in memory.
    with atomic.replacing(path) as draft, TemporaryFile("w+", encoding="utf-8", newline="", dir=draft.parent) as body:
        columns: dict[str, None] = {}
        waiting = csv.writer(body)
        for row in rows:
            columns |= dict.fromkeys(row)
            waiting.writerow(_escaped(row.get(name)) for name in columns)
        body.seek(0)
        with draft.open("w", encoding=encoding, newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerows([map(_escaped, columns)] if columns else [])
            table.writerows(cells + [""] * (len(columns) - len(cells)) for cells in csv.reader(body))


def _escaped(cell: Cell) -> Cell:
    """A cell as it is written. Text that looks like a formula gets a leading apostrophe, which marks it as text.

    Some spreadsheets split a line at semicolons, so the text after each semicolon is escaped too.
    """
    if not isinstance(cell, str):
        return str(cell).lower() if isinstance(cell, bool) else cell
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@\t\r")) else part for part in cell.split(";"))
