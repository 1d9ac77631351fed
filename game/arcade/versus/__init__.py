"""Versus: three players, each leading one species of the cycle. A seat's number is the index of its species.

- `referee` has the rules of one round, and `flocks` the changes that it makes to the flocks.
- `match` decides the order of the grounds, and who has won.
"""
