"""Measurements of a world. They are only shown or exported, and never affect the simulation."""
