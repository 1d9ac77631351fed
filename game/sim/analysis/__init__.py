"""Figures about a world, which never feed back into it."""
