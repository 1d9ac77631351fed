"""The scenes of the games: challenges and score attack.

Every game is played in one scene class, `GameScene`. What differs from game to game is in a `GameMode`, and there is
one module for each mode in `modes/`.
"""
