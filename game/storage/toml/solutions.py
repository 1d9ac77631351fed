"""Reads and writes a level's `[solution]` table: a replay as JSON, compressed with zlib and encoded in Base64."""

import base64
import json
import re
import textwrap
import zlib

from game.arcade.replay import Replay
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.storage.toml.tables import MAX_TOML_BYTES, Table
from game.storage.toml.writing import WIDTH

MOST_PACKED = MAX_TOML_BYTES // 4  # leaves the rest of the file for the level itself
MOST_UNPACKED = 16 * 2**20

_TABLE = re.compile(r'^\[solution\]\s*replay = """[^"]*"""\n?', re.MULTILINE)


def text_of(replay: Replay) -> str:
    """The `[solution]` table, which can be added at the end of any level file."""
    plain = json.dumps(serialise.encode(replay, []), separators=(",", ":")).encode()
    packed = base64.b64encode(zlib.compress(plain, 9)).decode()
    if len(packed) > MOST_PACKED or len(plain) > MOST_UNPACKED:
        raise InputError("This run has too many moves to be kept in a level file. Win it in fewer.")
    return '[solution]\nreplay = """\n' + "\n".join(textwrap.wrap(packed, WIDTH)) + '\n"""\n'


def replaced(level_text: str, replay: Replay) -> str:
    """A level file's text, with this solution in place of any that it had."""
    return f"{_TABLE.sub('', level_text).rstrip()}\n\n{text_of(replay)}"


def replay_in(table: Table) -> Replay:
    table.allow(["replay"])
    packed = table.get("replay")
    try:
        plain = zlib.decompressobj().decompress(base64.b64decode(packed), MOST_UNPACKED)
        return serialise.decode(Replay, json.loads(plain))
    except (InputError, ValueError, TypeError, RecursionError, zlib.error) as error:
        raise table.error("It is damaged, or from a newer Flockyard. Delete this table to play without it.") from error
