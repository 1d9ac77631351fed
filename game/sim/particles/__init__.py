"""How particles are emitted, and how they move."""
