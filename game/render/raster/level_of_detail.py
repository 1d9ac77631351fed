"""Level of detail: every threshold at which drawing changes to a cheaper method.

Things that are small or crowded are drawn more simply, so that the cost of a frame follows the size of the picture
more than the number of things in it. These numbers change only the picture, and never the simulation. A "crowd" is a
count of things in view. "Overdraw" is how many times over the things would cover the view.
"""

import numpy as np

# Boids in 2D
STAMP_RADIUS = 5.0  # pixels; a boid up to this size is copied from a ready-made stamp, and not filled from its outline
STAMP_CROWD = 6000  # among more boids than this, nobody sees that larger stamps turn in steps
CROWD_STAMP_RADIUS = 11.0  # pixels; it replaces `STAMP_RADIUS` in such a crowd
# More boids than this are sorted into strips of the picture, and get cheaper trails. Fewer keep their order, because
# one would see overlapping boids change places as they crossed from strip to strip.
SORTED_CROWD = 3000
BOID_OVERDRAW = 3  # beyond this, boids that are buried under others are left out
HEAP_DEPTH = 2  # boids that are then kept in each square that is half a radius wide
PIXEL_RADIUS = 1.25  # pixels; without numba, a boid up to this size is a single pixel
POLYGON_RADIUS = 20  # pixels; without numba, a larger boid is a polygon and not a sprite
POLYGON_CROWD = 2000  # without numba, this many boids are sprites however large they are

# Trails in 2D
TRAILLESS_SIZE = 0.4  # a species up to this size has no trail, in 3D as well, unless the trails are long
SHORTEST_TRAIL_SEGMENT = 10.0  # pixels; samples that would lie closer together than this are skipped
TRAIL_OVERDRAW = 2  # trails that would cover more would be only a haze, so they are shortened
CROWD_TRAIL_PIXELS = 110_000  # for all the trails of a crowd together; each is then single pixels along one curve
LONGEST_DOTTED_TRAIL = 20  # pixels; in a very large crowd, a trail up to this long is only two dots
NUMPY_TRAIL_SEGMENTS = 8  # without numba: the straight pieces in a trail
NUMPY_TRAIL_PIXELS = 40_000  # without numba: the pixels in all the trails together
LONG_TRAIL = 0.4  # seconds; a longer trail is never dotted or shortened. Instead, only some of the boids get one.
LONG_TRAIL_PIXELS = 400_000  # the length of all the long trails in view together
NUMPY_LONG_TRAIL_PIXELS = 130_000  # the same without numba

# Particles
SPECK_CROWD = 25_000  # with more particles than this, the smallest are drawn as specks of a few whole pixels
SPECK_RADIUS = np.float32(1.2)  # pixels; in such a crowd, any smaller particle is a speck
SPECK_PIXELS = 700_000  # for all the specks together, so the more there are, the shorter each one is
LONGEST_SPECK = 16  # pixels
MOST_SPECK_PIXELS = 3_000_000  # a hard limit, reached only by the largest crowds in many repeats of their world
HALO_SAMPLE = 16  # one speck in this many lights the halo on behalf of the rest
PUFF_CELL = 4  # pixels to a side of a cell in the coarse picture that large puffs are drawn into
COARSE_PUFF_RADIUS = 2.5 * PUFF_CELL  # pixels; a puff this large is so smooth that it loses nothing there
PARTICLE_OVERDRAW = 14  # beyond this, some of the largest particles are left out
NUMPY_BUDGET_SHARE = 0.6  # the share of that overdraw which is allowed without numba

# The 3D view
PLANE_CROWD = 1500  # with more planes than this, trails are straight and half-hidden planes are simpler
FOLDED_PLANE_LENGTH = 22.0  # pixels; a longer plane shows the two sides of its keel
MOST_SHADOWS = 5  # in a square of ground that is one plane's length wide
FLAT_TRIANGLE_SIZE = 24  # pixels; a triangle no wider or taller than this gets its mean colour, and no gradient
FLAT_COLOUR_DIFFERENCE = 4  # so does one whose two colours differ by no more than this in any channel, unless it is sky
SMALL_ROCK, LARGE_ROCK = 0.03, 0.14  # radii, as shares of the world's width, at which a rock gets more triangles
