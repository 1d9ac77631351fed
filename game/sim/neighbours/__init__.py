"""How a boid finds its neighbours, and what it senses of them.

Read these two files first. They are plain Python, and explain the method:

1. `spatial_hash.py`: how to find the points near a point without testing all of them.
2. `reference.py`: Reynolds' model for one boid, which senses its neighbours in a loop and follows three rules.

The game does the same work for all the boids at once:

- `perception.py`: `Perception`, the result. It holds what every boid senses, and the steering rules read it.
- `sense.py`: fills in the `Perception` in each tick. It adds prey, hunters, food, fire, fog and forces.
- `look_ahead.py`: finds the obstacles that lie ahead of each boid.
- `touches.py`: stops a catch or a bite through a wall.

The `fast_` files are the tuned kernels, each with a numpy path for when numba is missing. They are written for speed,
and you can skip them. The tests check that they give the same answers as the plain code:

- `fast_hash.py`: the fast form of `SpatialHash`.
- `fast_queries.py`: the fast form of `SpatialHash.neighbours`, for `Perception.pairs` and `Perception.nearest`.
- `fast_sums.py`: the fast form of `Boid.sense`. It runs the loop in `fast_sums_kernel.py` or in `fast_sums_numpy.py`.
- `fast_formulas.py`: the body of that loop, which both back ends share.
- `fast_attraction.py`: one more sum over the neighbours, for attraction between species.
"""
