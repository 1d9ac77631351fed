"""The screens of the game: thin wiring between the interface, the pictures and the simulation."""
