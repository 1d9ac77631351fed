"""Water: particles that push on their neighbours, so that they pool, find their level and flow.

A *drop* is an ordinary particle whose emitter is `liquid`. It does not age, and stays until it is drained or erased.

- `drops.py`: which particles are drops, how many there may be, and where a tap has room for more.
- `pressure.py`: how two drops push and drag each other. The physics is here.
- `flow.py`: one tick for all the drops. `fast_flow.py` is its fast form, and `step.py` has what they share.
- `wetness.py`: where the world is wet. That puts out fire, and waters the grass.
- `shore.py`: how boids keep out of water, or in it.
"""
