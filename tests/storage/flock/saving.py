"""Puts worlds on the shelf, for the tests of the shelf and the autosave."""

import game
from game.storage.flock import autosave, shelf


def start(saver, world):
    saver.start(world.simulation, "", lambda path: path.write_bytes(b"picture"))


def keep(world, entry=None):
    saver = autosave.Autosaver(entry or shelf.new_entry("Pond"))
    start(saver, world)
    saver.finish()
    return saver


def kept():
    return [game.load(each.path).state_hash() for each in shelf.entries()]
