"""What the rest of the simulation is built on: errors, units, settings, vectors, random numbers and serialising."""
