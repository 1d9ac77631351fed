"""The three-star builds of the puzzles in the sixth chapter, by the names of their levels."""

from game.arcade.bots.pieces import Piece, Plan, Wire

BUILDS: dict[str, Plan] = {
    # 1 and 2 are the hens' doors, and 3 is the foxes'.
    "right-of-way": (
        Piece(0.6, 0.3, name="foxes"),
        Wire("foxes", 1),
        Wire("foxes", 2),
        Wire("foxes", 3, inverted=True),
    ),
    # 1 is the tap, and 2 the trapdoor.
    "just-enough": (
        Piece(0.5, 0.12, settings={"at_least": 25}, name="full"),
        Piece(0.62, 0.12, tool=1, settings={"mode": "hold"}, name="latch"),
        Wire("full", "latch"),
        Wire("latch", 1, inverted=True),
        Wire("latch", 2, inverted=True),
    ),
    # 1 is the tap.
    "two-basins": (
        Piece(0.44, 0.12, name="fan"),
        Piece(0.465, 0.305, tool=1, settings={"at_least": 15}, name="left"),
        Piece(0.54, 0.31, tool=1, settings={"at_least": 15}, name="right"),
        Wire("left", 1, inverted=True),
        Wire("right", "fan", inverted=True),
    ),
    # 1 is the trap.
    "sheeps-clothing": (
        Piece(0.84, 0.14, name="wolves"),
        Piece(0.7, 0.27, tool=1, settings={"delay": 1.5}, name="first"),
        Piece(0.52, 0.27, tool=1, settings={"delay": 1.5}, name="second"),
        Wire("wolves", "first"),
        Wire("first", "second"),
        Wire("second", 1),
    ),
    # 1 is the first mirror. It sends the beam to the mirror 2, or lets it through to the mirror 3.
    "fair-shares": (
        Piece(0.18, 0.365, name="clock"),
        Piece(0.45, 0.365, tool=1, settings={"mode": "toggle"}, name="half speed"),
        Wire("clock", 1),
        Wire("clock", "half speed"),
        Wire("half speed", 2),
        Wire("half speed", 3),
    ),
    # 1 is the tap, and 2 the door.
    "salmon-lock": (
        Piece(0.55, 0.35, name="salmon"),
        Piece(0.52, 0.28, tool=1, name="water"),
        Wire("salmon", 1),
        Wire("water", 1),
        Wire("water", 2),
    ),
}
