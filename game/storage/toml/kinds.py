"""The kinds of emitter that a player has saved for reuse, in a file in the game's home folder."""

import dataclasses
import os
import unicodedata

from game.sim.base.errors import InputError, brief, is_printable
from game.sim.entities import Emitter
from game.storage import atomic
from game.storage.home import home
from game.storage.toml.entities import MOST_KINDS, changes, emitter_kinds, kinds_in
from game.storage.toml.scenario_export import block, heading
from game.storage.toml.tables import Table

VERSION = 1
LONGEST_KIND_NAME = 24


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
    be read, there are no kinds, `problem` says why, and the file is never overwritten.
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
        kinds = self._read() | {name: dataclasses.replace(emitter, position=(0.0, 0.0), kind=name)}
        if len(kinds) > MOST_KINDS:
            raise InputError(f"At most {MOST_KINDS} kinds can be kept. Forget one first.")
        self._write(kinds)

    def forget(self, name: str) -> None:
        self._write({other: kind for other, kind in self._read().items() if other != name})

    def _read(self) -> dict[str, Emitter]:
        if not os.path.lexists(self.path):
            return {}
        top = Table.read(self.path, VERSION)
        top.allow(["kinds"])
        return {each.kind: each for each in kinds_in(top.table("kinds"))}

    def _write(self, kinds: dict[str, Emitter]) -> None:
        blocks = [block("", {"version": VERSION}), *map(kind_block, kinds.values())]
        atomic.write(self.path, "\n".join(blocks), make_folder=True)
        self.kinds = kinds
        self.problem = ""
