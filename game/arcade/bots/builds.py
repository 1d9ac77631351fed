"""The three-star build of each built-in building puzzle, from which its recorded solution is made."""

from game.arcade.bots import fifth_chapter, sixth_chapter
from game.arcade.bots.pieces import Piece, Plan, build_from
from game.arcade.challenge import Challenge
from game.arcade.players_build import PlayersBuild

BUILDS: dict[str, Plan] = {
    "bank-shot": (Piece(0.539, 0.48, 22),),
    "trick-shot": (Piece(0.195, 0.137, -42), Piece(0.889, 0.438, 99)),
    "slingshot": (Piece(0.419, 0.355), Piece(0.987, 0.356)),
    "updraft": (Piece(0.307, 0.421, -48), Piece(0.615, 0.35, -18)),
    "clean-water": (Piece(0.62, 0.2), Piece(0.75, 0.36)),
    "wormhole": (Piece(0.24, 0.57, -42), Piece(0.75, 0.36, 28)),
    "rendezvous": (Piece(1.45, 0.7),),
    "lobster-pot": (Piece(1.11, 0.4, 90),),
    "sorting-office": (Piece(0.68, 0.21, 42), Piece(1.08, 0.48, 42, tool=1)),
    "chain-reaction": (Piece(0.6, 0.2), Piece(1.4, 0.6)),
    "smokescreen": (Piece(0.58, 0.39), Piece(1.1, 0.4)),
    "the-refuge": (Piece(1.33, 0.39, 42),),
    **fifth_chapter.BUILDS,
    **sixth_chapter.BUILDS,
}


def build_of(challenge: Challenge) -> PlayersBuild:
    return build_from(BUILDS[challenge.name], challenge)
