"""What it looks like. Everything here reads a world and never changes it."""
