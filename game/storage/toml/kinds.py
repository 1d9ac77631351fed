"""The kinds of emitter that a player has saved for reuse, in a file in the game's home folder."""

import os
import unicodedata
from collections.abc import Iterable
from typing import Any

import tomlkit
import tomlkit.items

from game.sim.base.errors import InputError, brief, is_printable
from game.sim.entities import Emitter
from game.storage import atomic
from game.storage.home import home
from game.storage.toml import parsing
from game.storage.toml.entities import LONGEST_KIND_NAME, MOST_KINDS, changes, emitter_kinds, kinds_in
from game.storage.toml.scenario_export import block, heading
from game.storage.toml.tables import Table, read_text

VERSION = 1
_FORGOTTEN = "this heading is being removed by Flockyard"


def kind_name(words: str) -> str:
    """A typed name, in the form that reading it from a file would give. A built-in kind's name is refused."""
    name = unicodedata.normalize("NFC", " ".join(words.lower().split()))
    if not (0 < len(name) <= LONGEST_KIND_NAME and is_printable(name)):
        raise InputError(f"A kind's name must be 1 to {LONGEST_KIND_NAME} printable characters, not {brief(words)}.")
    if name in (*emitter_kinds(), Emitter.kind):
        raise InputError(f"{name.capitalize()} is a built-in kind. Choose another name.")
    return name


def kind_block(emitter: Emitter) -> str:
    """An emitter as a `[kinds.NAME]` table.

    The table is not based on a built-in kind, so that a change to those kinds cannot change it.
    """
    return block(heading("kinds", emitter.kind), changes(emitter, Emitter((0.0, 0.0))))


class KeptKinds:
    """The player's saved kinds of emitter, and their file.

    The file is read again before each change, so two running games do not undo each other's changes. If the file cannot
    be read, there are no kinds, `problem` says why, and the file is never overwritten. A change touches only the
    lines of one kind, so the player's comments stay.
    """

    def __init__(self) -> None:
        self.path = home() / "emitters.toml"
        self.kinds: dict[str, Emitter] = {}
        self.problem = ""
        try:
            self.kinds = self._read()
        except InputError as error:
            self.problem = str(error)

    def keep(self, name: str, emitter: Emitter) -> None:
        """Add a kind, or replace the one of this name."""
        name = kind_name(name)
        if len({*self._read(), name}) > MOST_KINDS:
            raise InputError(f"At most {MOST_KINDS} kinds can be kept. Forget one first.")
        values = tomlkit.parse(block("", changes(emitter, Emitter((0.0, 0.0)))))
        document = self._document()
        listed = _table_in(document, "kinds", tomlkit.table(is_super_table=True))
        table = _table_in(listed, name, {})
        for key in list(table):
            if key not in values:
                del table[key]
        for key, value in values.items():
            if table.get(key) != value:
                table[key] = value
        self._write(tomlkit.dumps(document))

    def forget(self, name: str) -> None:
        """Remove a kind's heading and settings. Comments that have lines of their own stay."""
        self.kinds = self._read()
        if name not in self.kinds:
            return
        document = self._document()
        listed = document[_as_written("kinds", document)]
        assert isinstance(listed, dict)
        key = _as_written(name, listed)
        table = listed[key]
        if isinstance(table, tomlkit.items.Table) and not table.is_super_table():
            # tomlkit counts the comments above the next heading as part of this table, and would delete them with it.
            # So the table is only emptied, and its heading is marked and then left out.
            for setting in list(table):
                del table[setting]
            table.comment(_FORGOTTEN)
        else:
            del listed[key]
        lines = tomlkit.dumps(document).split("\n")
        self._write("\n".join(line for line in lines if _FORGOTTEN not in line))

    def _read(self) -> dict[str, Emitter]:
        return _kinds_of(Table.read(self.path, VERSION)) if os.path.lexists(self.path) else {}

    def _document(self) -> tomlkit.TOMLDocument:
        """The file, in a form that can be edited without losing its comments or its layout."""
        text = parsing.plain_toml(read_text(self.path)) if os.path.lexists(self.path) else ""
        document = tomlkit.parse(text)
        if _as_written("version", document) in document:
            return document
        return tomlkit.parse(block("", {"version": VERSION}) + text)

    def _write(self, text: str) -> None:
        kinds = _kinds_of(Table.parse(text, self.path, VERSION))  # never write what cannot be read back
        atomic.write(self.path, text, make_folder=True)
        self.kinds = kinds
        self.problem = ""


def _kinds_of(top: Table) -> dict[str, Emitter]:
    top.allow(["kinds"])
    return {each.kind: each for each in kinds_in(top.table("kinds"))}


def _as_written(key: str, table: Iterable[str]) -> str:
    """A key as this table spells it, since a file may use any letter case. A key that it lacks is returned as it is."""
    return next((each for each in table if each.strip().lower() == key), key)


def _table_in(parent: Any, key: str, empty: object) -> Any:
    """The table with this key. If there is none, `empty` is added under that key first."""
    key = _as_written(key, parent)
    if key not in parent:
        parent[key] = empty
    return parent[key]
