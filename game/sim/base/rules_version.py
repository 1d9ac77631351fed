"""The versions of the rules. A world keeps the one that it began under, so its past replays as it was played.

A correction that changes results raises `RULES_VERSION`, and applies behind one condition that is named here.
"""

RULES_VERSION = 1  # that of every new run
