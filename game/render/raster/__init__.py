"""The pixel kernels: tuned loops that write straight into a picture. You can follow the views without reading these.

Most kernels are the fast form of a plain function that uses pygame or numpy, which their module names. The two draw
the same things, but the plain form is rougher, so their pixels may differ. `level_of_detail` has all the thresholds at
which drawing changes to a cheaper method. These words are used throughout:

- A *paint* is a colour with its opacity, and a *cover* is how much of a pixel a shape covers. See `pixels`.
- The *clip* is the rectangle that may be drawn in. The *pitch* is the length of a row of pixels in memory.
- A *band* is the rows of the picture that one thread draws.
- A *spot* is a position on the screen, in pixels.
- A *repeat* is one copy of something on the screen. A world that wraps is drawn again and again, like tiles.
"""
