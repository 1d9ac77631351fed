"""The screens of Versus. Its rules are in game/arcade/versus/.

- `lobby` is where the players take their `seats`.
- `round` plays a round. `marks` draws each pilot, and `standings` shows who is winning.
"""
