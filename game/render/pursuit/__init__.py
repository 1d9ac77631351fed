"""Draws the bug problem, in the window and into files."""
