"""The three-star builds of the puzzles in the fifth chapter, by the names of their levels."""

from game.arcade.bots.pieces import Piece, Plan, Stroke

BUILDS: dict[str, Plan] = {
    "tea-for-one": (
        Piece(0.245, 0.131, 14),  # the gutter goes on
        Piece(0.392, 0.182, 13),  # and on to the pot
        Piece(0.51, 0.44, tool=1),  # the rocks raise the tea to the mark
        Piece(0.65, 0.43, tool=1),
    ),
    "bucket-brigade": (
        Piece(0.748, 0.155, 35),  # from the tap to the first brazier
        Piece(0.96, 0.415, 22),  # on to the second
        Piece(1.12, 0.645, -150, tool=1, length=1.097),  # the portal up to the third
        Piece(0.21, 0.345, 22),  # on to the last
    ),
    "dye-works": (
        Stroke([(0.19, 0.225), (0.19, 0.374)], tool=1),  # saffron on lanes 2 and 3
        Stroke([(0.38, 0.101), (0.38, 0.249)]),  # woad on lanes 1 and 2
        Stroke([(0.61, 0.35), (0.61, 0.499)]),  # woad on lanes 3 and 4
        Stroke([(0.79, 0.101), (0.79, 0.249)], tool=1),  # saffron on lanes 1 and 2
        Piece(0.83, 0.465, -43, tool=2),  # the way out of lane 4
    ),
    "poppy-field": (
        Piece(0.085, 0.095, -40),  # a roof that keeps the torch dry
        Piece(0.33, 0.106, 23),  # a mirror that sends the sparks down
        Piece(0.335, 0.47, 45, tool=1),  # a gate that sends them along the road
        Piece(0.835, 0.47, 90, tool=1),  # a gate that shields the far grass
    ),
    "oasis": (
        Stroke([(0.284, 0.152), (0.416, 0.2)]),  # the first patch of grass
        Piece(0.39, 0.264, 90, tool=1),  # its weir
        Piece(0.645, 0.394, 14, tool=1),  # a lid on the hole
        Stroke([(0.804, 0.339), (0.936, 0.387)]),  # the second patch
        Piece(0.91, 0.448, 90, tool=1),  # its weir
    ),
    "flying-fish": (
        Piece(0.38, 0.275),  # four lures
        Piece(0.527, 0.255),
        Piece(0.673, 0.255),
        Piece(0.82, 0.275),
        Piece(0.6, 0.24, tool=1),  # the tap
    ),
}
