"""Draws the boids of a 2D world and their trails."""
