"""Prints the hash of every built-in scene. After a deliberate change to the rules or to a scene, record them anew:

python -m tests.recorded_hashes > tests/recorded_hashes.json

If the rules changed, raise `RULES_VERSION` too, so that older saves are not replayed wrongly.
"""

import json

import game
from game.storage.toml import scenarios

TICKS = 45


def hashes():
    worlds = {name: game.create(name, seed=1) for name in scenarios.built_in()}
    for world in worlds.values():
        world.step(TICKS)
    return {name: world.state_hash() for name, world in sorted(worlds.items())}


if __name__ == "__main__":
    print(json.dumps(hashes(), indent=2))
